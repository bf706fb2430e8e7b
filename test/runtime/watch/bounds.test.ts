import { existsSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { claimIssue } from '../../../src/runtime/ledger/issue-record'
import { LEASE_MS } from '../../../src/runtime/ledger/lease'
import { startDueCeremonies } from '../../../src/runtime/watch/ceremonies'
import { watch } from '../../../src/runtime/watch/loop'
import { freshState } from '../../../src/runtime/watch/state'
import { DAY, HOUR, MINUTE } from '../../../src/text/duration'
import { manualClock } from '../../fakes/clock'
import { fakeStateStore } from '../../fakes/state'
import { fixes, onFakes } from '../../support/fake-watch'
import { onGitHub, watcherIn } from '../../support/watch'

const YEAR = 365 * DAY

describe('a wrong clock', () => {
  /** Runs the loop for a quarter of an hour of ticks, sets the clock back after the second, and counts the rounds since. */
  async function roundsAfter(back: number, state = {}, settings = {}) {
    const world = onFakes(fixes, { watch: settings })
    const { runtime, controller } = world.start()
    const store = fakeStateStore()
    await store.save({ ...freshState(), savedAt: world.clock.time, ...state })
    let ticks = 0
    world.clock.onSleep = () => {
      world.clock.time += MINUTE
      if (++ticks === 2) world.clock.time -= back
      if (ticks === 2) world.calls.length = 0
      if (ticks === 17) controller.abort()
    }
    await watch(runtime, { cancel: controller.signal, store })
    return world.calls.filter(name => name === 'poll').length
  }

  test.each([HOUR, YEAR])(
    'set back by %i ms, it delays no round, on an interval or a schedule, and prolongs no pause',
    async back => {
      expect(await roundsAfter(back)).toBe(2)
      expect(await roundsAfter(back, {}, { schedule: '*/5 * * * *' })).toBeGreaterThan(1)
      expect(await roundsAfter(back, { pausedUntil: Date.now() + 30 * MINUTE })).toBe(2)
    },
  )

  test('a pause that was stored a year ahead is over, and one that was stored now holds', async () => {
    const paused = (at: number) => ({ savedAt: at, pausedUntil: at + 30 * MINUTE })
    expect([await roundsAfter(0, paused(Date.now() + YEAR)), await roundsAfter(0, paused(Date.now()))]).toEqual([1, 0])
  })

  test.each([
    [YEAR, 1],
    [HOUR, 0],
  ])("a dead machine's claim from %i ms ahead lasts no longer than any other", async (ahead, atOnce) => {
    const world = onFakes()
    world.forge.file('Claimed')
    const lease = { owner: { id: 'a', pid: 1, machine: 'gone' }, expires: world.clock.time + ahead + LEASE_MS }
    world.git.ledger.set('issues/1', { version: '1', value: { lease } })
    const { round } = world.start()
    expect((await round()).results).toHaveLength(atOnce)
    world.clock.time += LEASE_MS
    await round()
    expect(world.forge.pulls).toHaveLength(1)
  })

  test('a live claim is not taken by a watcher that is an hour behind, and is renewed when its own clock goes back', async () => {
    const world = onFakes()
    world.forge.file('Claimed')
    const claim = await claimIssue(world.start().runtime, 1)
    expect((await world.start(undefined, manualClock(world.clock.time - HOUR)).round()).results).toEqual([])
    await claim.save()
    world.clock.time -= YEAR
    await expect.poll(() => world.git.ledger.get('issues/1').value.lease.expires).toBe(world.clock.time + LEASE_MS)
    await claim.release()
  })

  test('after one round a year ahead, a ceremony is held on every machine as before, with its news; after an hour back, not twice', async () => {
    const world = onFakes(turn => (turn.purpose === 'work' ? fixes(turn) : { summary: 'Said.' }), {
      ceremonies: { standup: { schedule: '0 9 * * *', timezone: 'UTC', participants: ['dev'] } },
    })
    const watchers = [world.start(), world.start()]
    const heldAt = async (time: string, { watcher, settle }) => {
      world.clock.time = Date.parse(time)
      startDueCeremonies(watcher)
      await settle()
      return watcher.ceremoniesHeld.splice(0).length
    }
    for (const one of watchers) await heldAt('2027-01-04T08:00Z', one)
    expect(await heldAt('2028-01-04T08:10Z', watchers[0])).toBe(1)
    await watchers[0].round()
    world.forge.merge(1)

    await heldAt('2027-01-04T08:20Z', watchers[0])
    world.forge.file('News')
    await watchers[0].round()
    expect(await heldAt('2027-01-04T09:00Z', watchers[1])).toBe(1)
    expect(world.turns.at(-1).prompt).toContain('#1 News')
    expect([await heldAt('2027-01-04T08:05Z', watchers[0]), await heldAt('2027-01-04T09:00Z', watchers[0])]).toEqual([
      0, 0,
    ])
    expect(await heldAt('2027-01-05T09:00Z', watchers[0])).toBe(1)
  })
})

describe('the ledger', () => {
  const finished = (touchedAt: number, more = {}) => ({ version: 1, attempts: 0, runs: [], touchedAt, ...more })

  test('an idle round reads none of it, and work that died elsewhere is found within the hour', async () => {
    const world = onFakes()
    world.forge.file('Not labelled', { labels: [] })
    const { round } = world.start()
    await round()
    world.git.ledger.set('issues/1', { version: '1', value: { findings: 'It is the cache.' } })
    world.calls.length = 0
    await round()
    expect(world.calls).toEqual(['poll'])
    world.clock.time += HOUR
    expect((await round()).results).toMatchObject([{ status: 'researched' }])
  })

  test("it keeps 200 finished issues, and those that the day's budget, an open pull request or the backlog needs", async () => {
    const world = onFakes(fixes, { watch: { dailyBudget: 1000 } })
    const { forge, git, clock } = world
    forge.file('Delivered')
    forge.file('Waiting', { labels: ['squad', 'blocked'] })
    const { round } = world.start()
    await round()
    forge.issues[0].labels = []
    forge.label(1, 'bug')
    clock.time += 2 * DAY
    const today = { runs: [{ outcome: 'done', failedGates: [], tokens: 5, endedAt: clock.time }] }
    for (let number = 2; number <= 2000; number++)
      git.ledger.set(`issues/${number}`, {
        version: '1',
        value: finished(clock.time - 2000 + number, number === 3 && today),
      })
    await round()
    const kept = [...git.ledger.keys()].flatMap(key => Number(key.split('/')[1]) || [])
    expect([kept.length, ...kept.slice(0, 4)]).toEqual([203, 1, 2, 3, 1801])
  })

  test('old records go in one push, but not one that has changed; and an issue without its record is not worked on twice', async () => {
    const hub = await onGitHub()
    await hub.file('Delivered')
    const { round, runtime, clock } = await watcherIn(hub.project)
    await round()
    const versions = []
    for (const number of [7, 8, 9]) versions.push(await runtime.ledger.swap(`issues/${number}`, undefined, finished(0)))
    await runtime.ledger.swap('issues/8', versions[1], finished(clock.time + 100 * DAY))
    hub.origin.writeProgram('hooks/pre-receive', '#!/bin/sh\necho >> pushes')
    await Promise.all(versions.map((version, index) => runtime.ledger.remove(`issues/${index + 7}`, version)))
    const refs = () => hub.origin.git('for-each-ref', '--format=%(refname:lstrip=3)', 'refs/squad/issues')
    expect([refs(), hub.origin.read('pushes')]).toEqual(['1\n8', '\n'])

    await hub.github.api('PATCH', '/pulls/2', { state: 'closed' })
    await hub.github.api('PATCH', '/issues/1', { state: 'closed' })
    clock.time += 100 * DAY
    await round()
    await hub.github.api('PATCH', '/issues/1', { state: 'open' })
    await round()
    expect([refs(), hub.worked()]).toEqual(['8', [1]])
  })
})

describe('requests', () => {
  test('when every check fails, a round gives up after three, and the next goes on with others', async () => {
    const world = onFakes()
    for (let count = 0; count < 50; count++) world.forge.file('Waiting', { labels: ['squad', 'squad:dev'] })
    const { round, runtime } = world.start()
    const { from } = runtime.forge.pulls
    runtime.forge.pulls.from = branch => (/-[1-4]$/.test(branch) ? Promise.reject(new Error('502')) : from(branch))
    const rounds = [await round(), await round(), await round()]
    expect(rounds[0].error).toBe('3 issues could not be checked.')
    expect(rounds.flatMap(({ results }) => results)).toMatchObject([{ issue: 5, status: 'delivered' }])
  })

  test('an open issue whose pull request was closed is not asked about at every change', async () => {
    const world = onFakes()
    world.forge.file('Turned down')
    const { round } = world.start()
    await round()
    world.forge.closePull(1)
    await round()
    world.forge.file('Unrelated', { labels: [] })
    world.calls.length = 0
    await round()
    expect(world.calls).not.toContain('from')
  })
})

test("a run that another machine overtook leaves its decision and no litter, but a person's branch stays", async () => {
  const world = onFakes(
    turn => {
      const count = world.turns.length
      if (count === 1) return { ...fixes(turn), outcome: 'failed' }
      return { ...fixes(turn), decisions: [{ title: `Decision ${count}` }] }
    },
    { run: { verify: 'test' } },
  )
  world.forge.file('Contested')
  const [first, second] = [world.start(), world.start()]
  first.runtime.shell = { run: async () => ({ ok: false, output: '', missing: 'test' }) }
  second.runtime.shell = { run: async () => ({ ok: true, output: '' }) }
  const [failed, cutShort] = [(await first.round()).results[0].run, (await first.round()).results[0].run]
  first.machine.branches.set(failed.branch, world.git.main())
  await second.round()
  await first.round()

  expect(existsSync(world.turns[1].cwd)).toBe(false)
  expect([failed, cutShort].map(({ branch }) => first.machine.branches.get(branch))).toEqual([
    world.git.main(),
    undefined,
  ])
  expect(world.git.treeOf(world.git.branches.get('squad/memory'))['.squad/decisions.md']).toContain('Decision 2')
})
