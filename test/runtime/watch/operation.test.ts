import { describe, expect, test } from 'vitest'
import { createStateStore } from '../../../src/adapters/state-store'
import { watch } from '../../../src/runtime/watch/loop'
import { freshState } from '../../../src/runtime/watch/state'
import { HOUR, MINUTE } from '../../../src/text/duration'
import { manualClock } from '../../fakes/clock'
import { fakeStateStore } from '../../fakes/state'
import { repo } from '../../support/repo'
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
