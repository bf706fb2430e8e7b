import { utimesSync } from 'node:fs'
import { expect, test } from 'vitest'
import { MINUTE } from '../../../src/text/duration'
import { onTerminal, putOnPath } from '../../support/repo'
import { FIXES, onGitHub } from '../../support/watch'

test('--health tells of a sleeping watcher, and the stop file ends it', async () => {
  const { project } = await onGitHub(FIXES, { watch: { execute: false } })
  const health = () => project.json('watch', '--health')
  project.write('.squad/ralph-stop', '')
  const { child, done } = project.start('watch', '--interval', '60', '--state-backend', 'local')
  await expect.poll(health).toMatchObject({ running: true, pid: child.pid, round: 1, activity: 'waiting' })
  expect(Date.parse((await health()).nextPoll) - Date.now()).toBeGreaterThan(50 * MINUTE)
  project.write('.squad/ralph-stop', '')
  expect((await done).code).toBe(0)
  expect([project.exists('.squad/ralph-stop'), (await health()).running]).toEqual([false, false])
})

test('--health tells of a watcher that was killed, whose state is kept', async () => {
  const { project } = await onGitHub(FIXES, { watch: { execute: false } })
  const health = () => project.json('watch', '--health')
  const { child, done } = project.start('watch', '--interval', '60', '--state-backend', 'orphan')
  await expect.poll(health).toMatchObject({ round: 1, activity: 'waiting' })
  child.kill('SIGKILL')
  await done
  expect(await health()).toMatchObject({ running: false, activity: 'dead', nextPoll: null })
  expect(JSON.parse(project.git('show', 'squad-state:squadkit/watch.json')).savedAt).toBeGreaterThan(0)
})

test('a changed config is taken up, and a broken one leaves the last good one in force', async () => {
  const hub = await onGitHub(FIXES, { watch: { execute: false } })
  const { project } = hub
  const { seen } = project.start('watch', '--interval', '1s')
  await expect.poll(() => seen.stdout).toContain('Ralph checks')
  project.edit('squad.config.ts', '"defaultAgent":"dev"', '"defaultAgent":"nobody"')
  await expect.poll(() => seen.stderr).toContain('the last good one stays')
  project.edit('squad.config.ts', '"nobody"', '"qa"')
  await expect.poll(() => seen.stdout).toContain('reloaded')
  await hub.file('After the reload')
  await expect.poll(() => hub.labels(1)).toContain('squad:qa')
})

test('a watcher carries on from the state that another backend has', async () => {
  const { project } = await onGitHub(FIXES, { watch: { execute: false } })
  for (const backend of ['local', 'orphan']) await project.squad('watch', '--once', '--state-backend', backend)
  expect(JSON.parse(project.git('show', 'squad-state:squadkit/watch.json')).round).toBe(2)
})

test('each flag acts as its key does, and beats it', async () => {
  const hub = await onGitHub(`await hang()`, {
    watch: { execute: false, notifyLevel: 'all', overnight: { start: '00:00', end: '00:01' }, timezone: 'UTC' },
  })
  const { project } = hub
  const hour = (new Date().getUTCHours() + 23) % 24
  expect(
    await project.json(
      'watch',
      '--once',
      '--overnight-start',
      `${hour}:00`,
      '--overnight-end',
      `${(hour + 3) % 24}:00`,
    ),
  ).toMatchObject({ paused: true })

  await hub.file('One')
  await hub.file('Two')
  project.write('.squad/scratch/old.txt', '')
  utimesSync(project.path('.squad/scratch/old.txt'), 0, 0)
  const awake = ['--overnight-start', `${(hour + 5) % 24}:00`, '--overnight-end', `${(hour + 6) % 24}:00`]
  const { code, stdout } = await project.squad(
    'loop',
    '--once',
    ...awake,
    '--execute',
    '--max-concurrent',
    '2',
    '--timeout',
    '2s',
    '--copilot-flags',
    '--yolo',
    '--notify-level',
    'none',
    '--log-file',
    'logs/watch.log',
  )
  expect([code, stdout, project.exists('.squad/scratch/old.txt')]).toEqual([1, '', false])
  expect(project.read('logs/watch.log')).toMatch(/^\d{4}-\S+Z error #2 failed\. It took longer than the timeout of 2s/m)
  expect(hub.agent.calls().map(({ args }) => args[0])).toEqual(['--yolo', '--yolo'])
  expect((await project.squad('watch', '--once', ...awake, '--verbose')).stdout).toContain('Signed in to')
})

test('watch.stateBackend, logFile and verbose act without their flags', async () => {
  const { project } = await onGitHub(FIXES, {
    watch: { execute: false, stateBackend: 'local', logFile: 'watch.log', verbose: true },
  })
  expect((await project.squad('watch', '--once')).stdout).toContain('Signed in to')
  expect(project.read('watch.log')).toContain('Signed in to')
  expect(JSON.parse(project.read('.squad/state/watch.json')).round).toBe(1)
})

test("--auth-user takes that account's token from gh, though another account is stale", async () => {
  const hub = await onGitHub(FIXES, { watch: { execute: false } })
  putOnPath(
    hub.project,
    'gh',
    '#!/bin/sh\ncase "$*" in "auth token "*"--user mate") echo mate-token;; *) exit 1;; esac',
  )
  expect((await hub.project.squad('watch', '--once', '--auth-user', 'mate')).code).toBe(0)
  expect(new Set(hub.github.requests.map(({ user }) => user))).toEqual(new Set(['mate']))
  expect((await hub.project.squad('watch', '--once', '--auth-user', 'stale')).stderr).toContain(
    'gh has no token for stale',
  )
})

test('whatever is missing is found before the first round', async () => {
  const hub = await onGitHub(FIXES, { watch: { execute: false } })
  putOnPath(hub.project, 'gh', '#!/bin/sh\nexit 1')
  const refusal = async (env, ...flags) => {
    Object.assign(hub.project.env, env)
    const { code, stderr } = await hub.project.squad('watch', ...flags)
    return `${code} ${stderr}`
  }
  expect(await refusal({}, '--execute', '--agent-cmd', 'no-copilot')).toMatch(/^1 .*"no-copilot" was not found/)
  expect(await refusal({}, '--overnight-start', '18:00')).toMatch(/^2 .*go together/)
  expect(await refusal({}, '--max-concurrent', '0')).toMatch(/^2 /)
  expect(await refusal({ GH_TOKEN: 'wrong' })).toMatch(/^1 .*refused the token/)
  expect(await refusal({ GH_TOKEN: undefined })).toMatch(/^1 .*There is no GitHub token/)
  hub.project.edit('squad.config.ts', 'owner/repo', 'owner/other')
  expect(await refusal({ GH_TOKEN: 'owner-token' })).toMatch(/^1 .*has no repository owner\/other/)
})

test('on a terminal it shows a live status, and Ctrl+C stops it', async () => {
  const { project } = await onGitHub(FIXES, { watch: { execute: false } })
  const { code, stdout } = await onTerminal(
    project.root,
    ['watch'],
    [['round 1 · 0 issues · next round in', '\u0003']],
    project.env,
  ).done
  expect([code, stdout.includes('Ralph has stopped.')]).toEqual([0, true])
})
