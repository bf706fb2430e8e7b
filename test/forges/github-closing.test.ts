import { expect, test } from 'vitest'
import { closedBy } from '../../src/forges/github/references'
import { defuse } from '../../src/text/untrusted'

const read = (text: string) => closedBy(text, { owner: 'Owner', repo: 'repo' }, 'https://git.corp/Owner/repo/pull/9')

test.each([
  ...['close', 'Closes', 'CLOSED', 'fix', 'Fixes', 'fixed', 'resolve', 'Resolves', 'resolved'].map(
    word => `${word} #1`,
  ),
  'Fixes: #1.',
  'Why.\r\n\r\n- **Fixes** #1',
  'Closes GH-1',
  'Closes owner/Repo#1',
  'Resolves https://github.com/owner/repo/issues/1',
  'Resolves <https://git.corp/owner/repo/issues/1#issuecomment-7>',
  'Fixes [#1](https://github.com/owner/repo/issues/1)',
  'See #2, which `a` broke. Fixes #1, and maybe #3',
  '<!-- Say: fixes #2 -->\nFixes #1',
])('%j closes issue 1', text => {
  expect(read(text)).toEqual([1])
})

test.each([
  'See #1',
  'Fixes the crash in #1',
  'Prefixes #1',
  'Fixes #1a2b3c',
  'Fixes other/repo#1',
  'Fixes owner/repo-two#1',
  'Fixes https://github.com/other/repo/issues/1',
  'Fixes https://example.com/owner/repo/issues/1',
  'Write `Fixes #1` there',
  'Fixes `this` #1',
  '```\nFixes #1\n```',
  '<!-- Fixes #1',
  defuse('This also fixes #1'),
])('%j closes nothing', text => {
  expect(read(text)).toEqual([])
})

test('each reference has a keyword of its own', () => {
  expect(read('Fixes #12, closes #3')).toEqual([12, 3])
})
