import fc from 'fast-check'
import picomatch from 'picomatch'
import { expect, test } from 'vitest'
import { pathMatcher } from '../../src/text'

test('a name with many stars is matched without trying each way to split it', () => {
  const matches = pathMatcher(['**/*-*-*-*-*-*-*-*-*-*.sql', '*[-_]*[a-z]*[-_]*?*[-_]*[-_]*.csv'])
  const name = `a/${'a-'.repeat(120)}a`
  expect([matches(name), matches(`${name}.sql`), matches('a/a-a.sql')]).toEqual([false, true, false])
})

test('that changes no answer', () => {
  const text = (parts: string[]) => fc.array(fc.constantFrom(...parts), { maxLength: 9 }).map(list => list.join(''))
  const globs = text([
    '*a',
    '*-',
    '*',
    'ab',
    '.b',
    '?',
    '/a',
    '/**/a',
    '[ab]',
    '[!a]',
    '[-a-b]',
    '{a,*b*}',
    '+',
    '@(*a*|b)',
    '!(*a*b)',
  ])
  fc.assert(
    fc.property(globs, fc.array(text(['a', 'b', 'ab', '-', '.b', '+', '/a']), { minLength: 30 }), (tail, paths) => {
      const glob = `d/*${tail}`
      const plain = [glob, `${glob}/**`].map(one => picomatch.makeRe(one, { dot: true }))
      const inFolder = paths.map(path => `d/${path}`)
      expect(inFolder.filter(pathMatcher([glob]))).toEqual(inFolder.filter(path => plain.some(one => one.test(path))))
    }),
    { seed: 1, numRuns: 500 },
  )
})
