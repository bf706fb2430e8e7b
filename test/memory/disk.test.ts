import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { builtRepo, CLI, start } from '../support/repo'
import { INBOX, LOG } from './logs'

const TEAM = `{ agents: { api: { role: 'Backend' } } }`
const WHY = 'A long reason. '.repeat(6000)

const inShell = (project, prelude: string, args: string[], launcher: string[] = []) => {
  const [program, ...rest] = [...launcher, 'sh', '-c', `${prelude} && exec "$@"`, 'sh', process.execPath, CLI, ...args]
  return start(program, rest, { cwd: project.root }).done
}

test.each([
  [['decide', 'Use queues', '--by', 'api', '--why', WHY], {}],
  [['nap'], { [`${INBOX}/a.md`]: `### Use queues\n${WHY}` }],
])('when the disk takes half of what %# appends, none stays, and the retry adds one entry', async (args, files) => {
  const project = await builtRepo(TEAM, files)
  const before = project.read(LOG)
  const { code, stderr } = await inShell(project, "trap '' XFSZ; ulimit -f 64", args)
  expect([code, stderr, project.read(LOG)]).toEqual([1, expect.stringContaining('EFBIG'), before])
  await project.squad(...args)
  expect([project.read(LOG).match(/Use queues/g).length, project.read(LOG).includes(WHY.trim())]).toEqual([1, true])
})

const canMount = spawnSync('unshare', ['-rm', 'mount', '--bind', '.', '.']).status === 0

test.runIf(canMount)('a read-only disk is named as the cause', async () => {
  const project = await builtRepo(TEAM)
  const readOnly = 'mount --bind "$PWD" "$PWD" && mount -o remount,ro,bind "$PWD" && cd "$PWD"'
  const { stderr } = await inShell(project, readOnly, ['decide', 'Use queues', '--by', 'api'], ['unshare', '-rm'])
  expect(stderr).toContain('The disk is read-only.')
})
