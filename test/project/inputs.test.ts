import { utimesSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { trackInputs } from '../../src/project/inputs'
import { folder } from '../support/repo'

const NOW = Date.parse('2026-01-05T10:00:00Z')

test.each([
  ['before the config was read', -2000, false],
  ['while it was read', -500, true],
  ['in the last moment, by a clock that is a little ahead', 15, true],
  ['by a clock that is wrong', 3_600_000, false],
])('a file that was saved %s', (_, offset, isChanged) => {
  const file = folder({ 'charter.md': 'New' }).path('charter.md')
  utimesSync(file, new Date(NOW + offset), new Date(NOW + offset))
  const clock = vi.spyOn(Date, 'now').mockReturnValue(NOW)
  onTestFinished(() => clock.mockRestore())
  expect(trackInputs([file], NOW - 1000, () => false).changed()).toBe(isChanged)
})
