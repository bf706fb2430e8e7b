import { expect, test } from 'vitest'
import { isRunning, repoWithAgent } from '../support/agent'
import { CLI, onTerminal, putOnPath } from '../support/repo'
import { onGitHub } from '../support/watch'

const CTRL_C = '\u0003'
const STOPPED_IN_ORDER = { outcome: 'cancelled', claimed: false, agentRuns: false }

/** A watcher on a terminal, once its agent is at work on an issue. */
async function atWork(launcher?: string[]) {
  const hub = await onGitHub(`write(join(home, 'working'), ''); await hang()`)
  await hub.file('Slow')
  hub.project.write('package.json', JSON.stringify({ scripts: { watch: `'${process.execPath}' '${CLI}' watch` } }))
  const terminal = onTerminal(hub.project.root, ['watch'], [], hub.project.env, launcher)
  await expect.poll(() => hub.agent.home.exists('working')).toBe(true)
  const left = async () => ({
    outcome: (await hub.project.json('sessions')).sessions[0].outcome,
    claimed: 'lease' in hub.record('issues/1'),
    agentRuns: isRunning(hub.agent.calls()[0].pid),
  })
  return { hub, terminal, left }
}

test('one Ctrl+C stops in order, though npm passes it on a second time', async () => {
  // bash hands its process over to the script, so npm's signal reaches the CLI.
  const { terminal, left } = await atWork(['npm', '--offline', '--no-update-notifier', '--script-shell=bash', 'run'])
  terminal.child.stdin.write(CTRL_C)
  expect((await terminal.done).stdout).toContain('Ralph has stopped.')
  expect(await left()).toEqual(STOPPED_IN_ORDER)
})

test('a closed terminal stops it in order', async () => {
  const { terminal, left } = await atWork()
  terminal.child.kill('SIGKILL')
  await expect.poll(left).toEqual(STOPPED_IN_ORDER)
})

test('a later signal ends a stop that hangs', async () => {
  const { hub, terminal } = await atWork()
  // Freeing the claim is a push, which this hook holds up for as long as the watcher lives.
  const { pid } = hub.record('issues/1').lease.owner
  hub.origin.writeProgram('hooks/pre-receive', `#!/bin/sh\nwhile kill -0 ${pid}; do sleep 0.1; done\nexit 1\n`)
  const presses = setInterval(() => isRunning(pid) && process.kill(pid, 'SIGINT'), 200)
  const { code, stdout } = await terminal.done.finally(() => clearInterval(presses))
  expect([code, stdout.includes('Stopping the runs'), stdout.includes('Ralph has stopped.')]).toEqual([1, true, false])
})

/** As a terminal does, sends SIGINT to the CLI and to git at once: at the first git command that matches the pattern. */
function interruptGit(project, pattern: string) {
  return putOnPath(
    project,
    'git',
    `#!/bin/sh
      PATH='${process.env.PATH}'
      case "$*" in *${pattern}*) mkdir "$0.pressed" 2>/dev/null && kill -INT $PPID $$;; esac
      exec git "$@"`,
  )
}

test.each([
  ['worktree add', 'cancelled'],
  ['write-tree', 'cancelled'],
  ['update-ref', 'done'],
])('a Ctrl+C that also reaches `git %s` is no failure of the run', async (step, outcome) => {
  const { project } = await repoWithAgent(`write('a.txt', 'new')`)
  const bin = interruptGit(project, step.replace(' ', '?'))
  const run = JSON.parse((await project.spawn('run', 'Do it', '--json')).stdout)
  expect([bin.exists('git.pressed'), run.outcome]).toEqual([true, outcome])
})

test('a call to the remote that Ctrl+C has ended is not started again, and costs no attempt', async () => {
  const hub = await onGitHub()
  await hub.file('Waiting')
  interruptGit(hub.project, 'ls-remote*refs/heads/main')
  expect((await hub.project.spawn('watch', '--once')).output).toContain('git ls-remote failed')
  expect(hub.worked()).toEqual([])
  expect([hub.record('issues/1').attempts, hub.record('issues/1').lease]).toEqual([0, undefined])
})
