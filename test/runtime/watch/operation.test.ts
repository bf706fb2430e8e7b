import { utimesSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { createStateStore } from '../../../src/adapters/state-store'
import { watch } from '../../../src/runtime/watch/loop'
import { freshState } from '../../../src/runtime/watch/state'
import { HOUR, MINUTE } from '../../../src/text/duration'
import { manualClock } from '../../fakes/clock'
import { fakeStateStore } from '../../fakes/state'
import { onTerminal, putOnPath, repo } from '../../support/repo'
import { FIXES, logTo, onGitHub, watcherIn } from '../../support/watch'

/** Runs the real loop on an injected clock, a minute to each tick, and returns when it polled. */
async function pollTimes(hub, from: string, hours: number) {
  const clock = manualClock(Date.parse(from))
  const { runtime, controller, log } = await watcherIn(hub.project, clock)
  const times = []
  clock.onSleep = () => {
    clock.time = Math.ceil(clock.time / MINUTE) * MINUTE
    if (clock.time >= Date.parse(from) + hours * HOUR) controller.abort()
  }
  const emit = event => {
    if (event.health?.activity === 'polling') times.push(new Date(clock.time).toISOString().slice(11, 16))
    runtime.emit(event)
  }
  await watch({ ...runtime, emit }, { cancel: controller.signal, store: fakeStateStore() })
  return { times, log: log.join('\n') }
}

describe('time', () => {
  test('the overnight pause holds across midnight and the start of summer time', async () => {
    const hub = await onGitHub(FIXES, {
      watch: { execute: false, interval: '1h', timezone: 'Europe/Oslo', overnight: { start: '18:00', end: '8:00' } },
    })
    const { times, log } = await pollTimes(hub, '2027-03-27T15:30:00Z', 16)
    expect(times).toEqual(['15:30', '16:30', '06:00', '07:00'])
    expect(log).toContain('Overnight pause until 2027-03-28 08:00')
  })

  test('a schedule takes the place of the interval', async () => {
    const hub = await onGitHub(FIXES, { watch: { execute: false, schedule: '15 9,11 * * *', timezone: 'UTC' } })
    expect((await pollTimes(hub, '2027-01-04T08:00:00Z', 5)).times).toEqual(['09:15', '11:15'])
  })

  test.each([
    [429, { 'retry-after': '1500' }, '08:25'],
    [
      403,
      {
        'x-ratelimit-remaining': '0',
        'x-ratelimit-reset': String(Date.parse('2027-01-04T08:39:59Z') / 1000),
        date: 'Mon, 04 Jan 2027 08:00:00 GMT',
      },
      '08:40',
    ],
  ])('a %i while listing is a wait, not an empty queue', async (status, headers, resumed) => {
    const hub = await onGitHub(FIXES, { watch: { execute: false } })
    await hub.file('Waiting')
    hub.github.intercept = ({ path }) =>
      path === '/issues'
        ? ((hub.github.intercept = undefined), { status, headers, body: { message: 'Slow down' } })
        : undefined
    const { times, log } = await pollTimes(hub, '2027-01-04T08:00:00Z', 0.75)
    expect(times.slice(0, 2)).toEqual(['08:00', resumed])
    expect(log).not.toMatch(/0 issues|Recovery/)
    expect(await hub.labels(1)).toContain('squad:dev')
  })
})

describe('recovery', () => {
  async function behind() {
    const hub = await onGitHub(FIXES, { watch: { execute: false } })
    const other = hub.checkout()
    other.write('new.txt', '')
    other.commit()
    other.git('push')
    return { hub, ...(await watcherIn(hub.project)) }
  }

  test('the four tiers come in order: clear, probe the sign-in, pull, pause; success resets them', async () => {
    const { hub, round, watcher, clock } = await behind()
    hub.github.intercept = ({ path }) => (path === '/issues' ? { status: 401, body: {} } : undefined)
    watcher.verdicts.set(1, { updatedAt: 0 })
    expect((await round()).error).toContain('refused the token')
    expect(watcher.verdicts.size).toBe(0)

    hub.project.env.GH_TOKEN = 'mate-token'
    await round()
    expect(hub.github.requests.at(-1)).toMatchObject({ path: '/user', user: 'mate' })
    expect(hub.project.exists('new.txt')).toBe(false)
    await round()
    expect([hub.project.exists('new.txt'), watcher.state.pausedUntil]).toEqual([true, undefined])
    await round()
    expect(watcher.state.pausedUntil).toBe(clock.time + 30 * MINUTE)

    hub.github.intercept = undefined
    await round()
    expect(watcher.state.failures).toBe(0)
  })

  test('a checkout with changes is neither pulled nor stashed, and an idle round does not forgive failing runs', async () => {
    const { hub, round, watcher, log } = await behind()
    hub.project.write('.gitignore', 'mine')
    Object.assign(watcher.state, { failures: 2, failedIn: 'run' })
    await round()
    hub.github.intercept = () => ({ status: 404, body: {} })
    await round()
    expect(log.at(-1)).toContain('Recovery 3 of 4: did not pull')
    expect([hub.project.exists('new.txt'), hub.project.read('.gitignore'), hub.project.git('stash', 'list')]).toEqual([
      false,
      'mine',
      '',
    ])
  })
})

describe('state backends', () => {
  const state = { ...freshState(), round: 7, signals: ['#1 failed'], savedAt: 5 }
  const open = (project, backend, log = []) => createStateStore(project.root, () => backend, logTo(log))

  test.each([
    ['memory', false, false],
    ['local', true, false],
    ['external', false, false],
    ['orphan', false, true],
    ['orphan-branch', false, true],
    ['two-layer', true, true],
    ['git-notes', true, true],
  ])(
    '%s: a file in the checkout %s, a branch %s; and the state moves to another backend',
    async (backend, hasFile, hasBranch) => {
      const project = repo()
      await open(project, backend).save(state)
      expect([
        project.exists('.squad/state/watch.json'),
        project.git('branch', '--list', 'squad-state') !== '',
        project.git('status', '--short'),
      ]).toEqual([hasFile, hasBranch, ''])
      for (const next of [backend, 'local', 'external'])
        expect(await open(project, next).load()).toEqual(backend === 'memory' ? undefined : state)
    },
  )

  test("the original's data on squad-state is left intact", async () => {
    const project = repo({ 'decisions.md': 'Theirs' })
    project.commit()
    project.git('branch', 'squad-state')
    await open(project, 'orphan').save(state)
    expect(project.git('diff', '--name-status', 'main', 'squad-state')).toBe('A\tsquadkit/watch.json')
  })

  test('damaged state is set aside and reported; newer state is refused', async () => {
    const [project, log] = [repo(), []]
    await open(project, 'two-layer').save(state)
    project.write('.squad/state/watch.json', '{ "round": ')
    expect(await open(project, 'two-layer', log).load()).toEqual(state)
    expect(project.read(/\.squad\S+damaged\S+json/.exec(log[0])[0])).toBe('{ "round": ')
    project.write('.squad/state/watch.json', '{ "version": 2 }')
    await expect(open(project, 'local').load()).rejects.toThrow('format version 2')
  })
})

describe('the command', () => {
  test('--health tells the truth; the stop file ends a sleeping watcher; the config reloads and keeps its last good state', async () => {
    const hub = await onGitHub(FIXES, { watch: { execute: false } })
    const { project } = hub
    const health = () => project.json('watch', '--health')
    project.write('.squad/ralph-stop', '')
    const { child, seen, done } = project.start('watch', '--interval', '60', '--state-backend', 'local')
    await expect.poll(health).toMatchObject({ running: true, pid: child.pid, round: 1, activity: 'waiting' })
    expect(Date.parse((await health()).nextPoll) - Date.now()).toBeGreaterThan(50 * MINUTE)

    project.edit('squad.config.ts', '"defaultAgent":"dev"', '"defaultAgent":"nobody"')
    await expect.poll(() => seen.stderr).toContain('the last good one stays')
    project.write('.squad/ralph-stop', '')
    expect((await done).code).toBe(0)
    expect([project.exists('.squad/ralph-stop'), (await health()).running]).toEqual([false, false])

    project.edit('squad.config.ts', '"nobody"', '"dev"')
    const second = project.start('watch', '--interval', '1s', '--state-backend', 'orphan')
    await expect.poll(() => second.seen.stdout).toContain('Ralph checks')
    project.edit('squad.config.ts', '"defaultAgent":"dev"', '"defaultAgent":"qa"')
    await expect.poll(() => second.seen.stdout).toContain('reloaded')
    await hub.file('After the reload')
    await expect.poll(() => hub.labels(1)).toContain('squad:qa')
    second.child.kill('SIGKILL')
    await second.done
    expect(await health()).toMatchObject({ running: false, activity: 'dead', nextPoll: null })
    expect(JSON.parse(project.git('show', 'squad-state:squadkit/watch.json')).round).toBeGreaterThanOrEqual(1)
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
    expect(project.read('logs/watch.log')).toMatch(
      /^\d{4}-\S+Z error #2 failed\. It took longer than the timeout of 2s/m,
    )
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
})
