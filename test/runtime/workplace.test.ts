import { readFileSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { layTeam } from '../../src/runtime/agent/workplace'
import { folder } from '../support/repo'

test("a worktree gets a skill's files to the byte, and a hook without its byte order mark", () => {
  const worktree = folder({ 'hook.json': '\uFEFF{}\n' })
  const copy = { bytes: Buffer.from([0x25, 0, 0xff]), isExecutable: true }
  const files = [
    { path: 'hook.json', kind: 'generated', content: '{}\n' },
    { path: 'skill/tool', kind: 'generated', content: 'Binary file\n', copy },
  ]
  const lay = () => layTeam({ team: { files } } as never, worktree as never)

  expect([lay(), lay()]).toEqual([true, false])
  expect(readFileSync(worktree.path('skill/tool'))).toEqual(copy.bytes)
  expect(statSync(worktree.path('skill/tool')).mode & 0o100).toBe(0o100)
  expect(readFileSync(worktree.path('hook.json'), 'utf8')).toBe('{}\n')
})
