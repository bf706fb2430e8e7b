import { expect, test } from 'vitest'
import { defuse, visibleText } from '../../src/text/untrusted'

test.each([
  ['a\n<!-- x', 'a'],
  ['a<!<!-- -->-- x -->b', 'ab'],
  ['<span hidden>x</span>a', 'a'],
  ['[//]: x (y)\na', 'a'],
  [`[a](u 'x')`, '[a](u)'],
  ['<a title="> x">a', '<a>a'],
  ['[a]\n\n[a]: u "x"', '[a]\n\n[a]: u'],
  ['```js x\na\n```', '```js\na\n```'],
  ['The `<script>` and `<!-- a -->` stay', 'The `<script>` and `<!-- a -->` stay'],
  ['Run:\n```\n<?php a\n```\nb', 'Run:\n```\n<?php a\n```\nb'],
  ['![x](u "x")', '![](u)'],
  ['<img alt="x" src="https://e/i.png">', '<img src="https://e/i.png">'],
  ['a\u202Eb\u00AD', 'ab'],
  ['<!--\n\n```\nx\n```\n-->a', 'a'],
  ['See:\n\n```html\n<!-- shown --><a id="b">\n```', 'See:\n\n```html\n<!-- shown --><a id="b">\n```'],
  ['List<T> and a < b', 'List<T> and a < b'],
])('%j is seen as %j', (text, expected) => {
  expect(visibleText(text)).toBe(expected)
})

test('a text that would take minutes to parse is left out', () => {
  expect(visibleText(`${'- '.repeat(7990)}x`)).toContain('was left out')
})

test.each([
  '@team',
  '(@a/b)',
  '_@name_',
  '&#64;name',
  'Fixes #1',
  'closed: o/r#2',
  '**Resolves** https://github.com/o/r/issues/3',
  'fix GH-4',
  '<!-- squadkit:x -->',
])('posted text %j does nothing', text => {
  expect(defuse(text)).not.toMatch(/@\w|&#|\b(?:clos|fix|resolv)|<!--/i)
  expect(defuse(text).replaceAll('\u200B', '').replace('&amp;', '&')).toBe(text)
})
