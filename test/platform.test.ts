import { delimiter } from 'node:path'
import { expect, test } from 'vitest'
import { childrenOf, forCmd, withoutShim } from '../src/adapters/process/windows'
import { isRunning, repoWithAgent, scriptAgent, teamFor } from './support/agent'
import { builtRepo, folder, isWindows, start } from './support/repo'
import { WAITS } from './support/watch'

// What Windows does differently. Each test runs there too: see .ci/windows.

const WORKS = `write('a.txt', 'a'); reply({ outcome: 'done', summary: 'Done.' })`

/** Starts a server that Node does not take along when it ends, and notes its pid. */
const SERVES = `
  const server = processes.spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { detached: true, stdio: 'ignore' })
  server.unref()
  write(home + '/pid', String(server.pid));`

/** The last lines of what npm and pnpm install as a command. */
const SHIMS = {
  npm: target =>
    `@ECHO off\r\nSET dp0=%~dp0\r\nIF EXIST "%dp0%\\node.exe" (\r\n  SET "_prog=%dp0%\\node.exe"\r\n) ELSE (\r\n  SET "_prog=node"\r\n)\r\n"%_prog%"  "%dp0%\\${target}" %*\r\n`,
  pnpm: target =>
    `@IF EXIST "%~dp0\\node.exe" (\r\n  "%~dp0\\node.exe"  "%~dp0\\${target}" %*\r\n) ELSE (\r\n  node  "%~dp0\\${target}" %*\r\n)\r\n`,
}

test('a verify program that is not installed ends the run after one turn', async () => {
  const { project, agent } = await repoWithAgent(WORKS, { run: { verify: 'no-such-program --all' } })
  expect(await project.json('run', 'Fix it')).toMatchObject({
    outcome: 'failed',
    reason: expect.stringContaining('"no-such-program", which is not installed'),
  })
  expect(agent.calls()).toHaveLength(1)
})

test('a verify that fails goes back to the agent with its own output, even if that names the program', async () => {
  const { project, agent } = await repoWithAgent(
    `write('a.txt', String(turn))`,
    { run: { verify: 'cd . && node check.cjs' } },
    {
      'check.cjs': `if (require('fs').readFileSync('a.txt', 'utf8') === '1') console.log("'cd' says no"), process.exit(1)`,
    },
  )
  const { outcome, gates } = await project.json('run', 'Fix it')
  expect([outcome, gates[0].detail, agent.calls().length]).toEqual(['done', "'cd' says no", 2])
})

test('verify can start a script of the project by its path, and in a folder with a space', async () => {
  const verify = `(cd "my app" && ./tools/check) && (cd "my app" && ./tools/check) && CODE=2 node -e "process.exit(1 && 4/2 - process.env.CODE)"`
  const { project } = await repoWithAgent(WORKS, { run: { verify } }, { 'my app/tools/check.cmd': '@echo checked' })
  project.writeProgram('my app/tools/check', '#!/bin/sh\necho checked')
  project.commit()
  expect(await project.json('run', 'Fix it')).toMatchObject({ outcome: 'done', gates: [{ passed: true }] })
})

test.each([
  [' ./a || ./b | c/d --dir=e/f', ' .\\a || .\\b | c\\d --dir=e/f'],
  ['BUNDLE_FROZEN=true bundle install', 'set "BUNDLE_FROZEN=true" && bundle install'],
  ['set A=1 && npm test -- src/a', 'set A=1 && npm test -- src/a'],
])('cmd.exe is given %s in its own words', (command, expected) => {
  expect(forCmd(command)).toBe(expected)
})

test('an agent that a package manager installed gets its arguments as they are', async () => {
  const agent = scriptAgent(WORKS)
  agent.home.write('helper.cmd', SHIMS.npm('agent.mjs'))
  agent.home.writeProgram('helper', `#!/bin/sh\nexec node "\${0%/*}/agent.mjs" "$@"\n`)
  const flag = 'matcher="^(Bash|Edit)$" 100% %PATH% \\'
  const project = await builtRepo(teamFor({ command: ['helper', flag, '{prompt}'] }))
  project.env.PATH = agent.home.root + delimiter + process.env.PATH
  const task = 'Fix "a" & echo $(b) > c\n\nThe second line'
  expect(await project.json('run', task)).toMatchObject({ outcome: 'done', files: ['a.txt'] })
  expect(agent.calls()[0].args).toEqual([flag, expect.stringContaining(task)])
})

test.each([
  ['npm', SHIMS.npm('lib\\cli.js'), [process.execPath, 'lib/cli.js']],
  ['pnpm', SHIMS.pnpm('lib\\cli.js'), [process.execPath, 'lib/cli.js']],
  ['npm, for a program', '@ECHO off\r\nSET dp0=%~dp0\r\n"%dp0%\\lib\\cli.exe"   %*\r\n', ['lib/cli.exe']],
  ['pnpm, for a program', '@SETLOCAL\r\n@"%~dp0\\lib\\cli.exe"   %*\r\n', ['lib/cli.exe']],
  ['Yarn', '@"%~dp0\\lib\\inner.cmd"   %*\r\n', [process.execPath, 'lib/cli.js']],
  ['nobody: it is the user’s', '@set KEY=1\r\n@node "%~dp0\\lib\\cli.js" %*\r\n', ['tool.CMD']],
])('the batch file of %s', (_, shim, started) => {
  const bin = folder({ 'tool.CMD': shim, 'lib/inner.cmd': SHIMS.pnpm('cli.js') })
  expect(withoutShim([bin.path('tool.CMD'), 'a'])).toEqual([...started.slice(0, -1), bin.path(started.at(-1)), 'a'])
})

test('a batch file is not given text that it would cut at the first line break', () => {
  const bin = folder({ 'tool.bat': '@python agent.py %*' })
  expect(() => withoutShim([bin.path('tool.bat'), 'one\ntwo'])).toThrow(/tool\.bat.*line break/)
})

test('a process with the same id, before or after ours, keeps its children', () => {
  const at = (second: number) => `2026-01-05T10:00:0${second}.1234567+01:00`
  const listing = `0 0 \r\n10 7 ${at(1)}\r\n11 7 ${at(3)}\r\n7 1 ${at(5)}\r\n12 7 ${at(6)}\r\n13 8 ${at(3)}\r\n`
  expect(childrenOf(listing, 7, Date.parse(at(2)))).toEqual([11])
})

test.each([
  ['has finished', WORKS, [], 'done'],
  ['is out of time', 'await hang()', ['--timeout', isWindows ? '30s' : '4s'], 'timed-out'],
])('what an agent started is ended once it %s', async (_, body, flags, outcome) => {
  const { project, agent } = await repoWithAgent(SERVES + body)
  expect(await project.json('run', 'Fix it', ...flags)).toMatchObject({ outcome })
  await expect.poll(() => isRunning(Number(agent.home.read('pid')))).toBe(false)
})

test('a run is done even if a program of the user’s has its worktree open', async () => {
  const { project, agent } = await repoWithAgent(WAITS)
  const { done } = project.start('run', 'Fix it', '--json')
  await expect.poll(() => agent.calls()).toHaveLength(1)
  const editor = start(process.execPath, ['-e', 'console.log(), setInterval(() => {}, 1000)'], {
    cwd: agent.calls()[0].cwd,
  })
  await expect.poll(() => editor.seen.stdout).toBeTruthy()
  agent.home.write('go', '')
  const { stdout, stderr } = await done
  expect([JSON.parse(stdout).outcome, stderr.includes('Cleanup failed')]).toEqual(['done', isWindows])
})

test('what an agent started is ended when squadkit is killed', async () => {
  const { project, agent } = await repoWithAgent(`${SERVES} await hang()`)
  const { child } = project.start('run', 'Fix it')
  await expect.poll(() => agent.home.exists('pid') && agent.home.read('pid')).toBeTruthy()
  const pids = [agent.calls()[0].pid, Number(agent.home.read('pid'))]
  expect(pids.map(isRunning)).toEqual([true, true])
  child.kill('SIGKILL')
  await expect.poll(() => pids.map(isRunning)).toEqual([false, false])
})
