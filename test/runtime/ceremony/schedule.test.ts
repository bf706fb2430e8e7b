import { describe, expect, test } from 'vitest'
import { nextOccurrence } from '../../../src/model/schedule'
import { startDueCeremonies } from '../../../src/runtime/watch/ceremonies'
import { HOUR, MINUTE } from '../../../src/text/duration'
import { manualClock } from '../../fakes/clock'
import { onGitHub, watcherIn } from '../../support/watch'
import { meets, seats } from './agent'

describe('on a schedule', () => {
  const tick = async ({ watcher, settle }) => {
    startDueCeremonies(watcher)
    await settle()
    return watcher.ceremoniesHeld.splice(0)
  }

  test('with two watchers and a restart, a week of `0 9 * * 1-5` gives five stand-ups, and missed ones collapse into one', async () => {
    const hub = await onGitHub(meets(), {
      ceremonies: { standup: { schedule: '0 9 * * 1-5', timezone: 'Europe/Oslo' } },
      watch: { execute: false },
    })
    // Summer time ends on the Sunday.
    const clock = manualClock(Date.parse('2027-10-28T00:00:00Z'))
    const watchers = [await watcherIn(hub.project, clock), await watcherIn(hub.checkout(), clock)]
    const held = []
    for (let step = 0; step < 7 * 48; step++, clock.time += 30 * MINUTE) {
      if (step === 63) watchers[0] = await watcherIn(hub.project, clock)
      for (const { outcome } of (await Promise.all(watchers.map(tick))).flat())
        held.push(`${new Date(clock.time).toISOString().slice(5, 16)} ${outcome}`)
    }
    expect(held).toEqual([
      '10-28T07:00 done',
      '10-29T07:00 done',
      '11-01T08:00 done',
      '11-02T08:00 done',
      '11-03T08:00 done',
    ])

    clock.time += 6 * 24 * HOUR
    expect([...(await tick(watchers[0])), ...(await tick(watchers[1])), ...(await tick(watchers[0]))]).toHaveLength(1)
    await watchers[1].round()
    expect(hub.origin.git('ls-tree', '--name-only', 'squad/memory:.squad/ceremonies').split('\n')).toHaveLength(6)
    expect(await hub.pulls()).toHaveLength(1)
  })

  test('a meeting that fails leaves its period to the next, a refused publish holds up nothing, and an unchanged backlog is not planned again', async () => {
    const hub = await onGitHub(`if (turn === 1) process.exit(1)\n${meets()}`, {
      ceremonies: { planning: { schedule: 'daily', participants: ['dev'], publish: 'issue' } },
      watch: { execute: false },
    })
    await hub.file('Waiting')
    hub.github.intercept = ({ method, path }) => (method === 'POST' && path === '/issues' ? { status: 403 } : undefined)
    const watcher = await watcherIn(hub.project)
    await tick(watcher)
    const outcomes = []
    for (let day = 0; day < 3; day++) {
      watcher.clock.time += 24 * HOUR
      outcomes.push((await tick(watcher)).at(-1).outcome)
    }
    expect([outcomes, seats(hub.agent)]).toEqual([
      ['failed', 'done', 'done'],
      ['dev', 'dev', 'coordinator'],
    ])
    expect(hub.agent.calls()[1].brief).toContain('Commits:')
    expect(watcher.log.join('\n')).toContain('is not published')
  })

  test.each([
    ['2027-10-30T12:00:00Z', ['2027-10-31', '2027-11-01']],
    ['2027-03-27T12:00:00Z', ['2027-03-28', '2027-03-29']],
  ])('02:30 comes once on the day after %s, when the clocks change', (from, days) => {
    const seen = []
    for (let through = Date.parse(from), now = through; now < Date.parse(from) + 48 * HOUR; now += 5 * MINUTE) {
      if (nextOccurrence('30 2 * * *', 'Europe/Oslo', new Date(through)).getTime() <= now)
        seen.push(new Date((through = now)).toISOString().slice(0, 10))
    }
    expect(seen).toEqual(days)
  })

  test("watch lists and holds it without --execute, seeing another machine's runs; it is published, and its plan reaches the next snapshot", async () => {
    const conclusions = {
      plan: [{ issue: 3, reason: 'It unblocks the rest' }, { issue: 99 }],
      actions: [{ title: 'Ask @mate about the cache', owner: 'dev' }],
    }
    const hub = await onGitHub(
      meets(
        conclusions,
        `if (task === 'select') return reply({ take: [3] }); reply({ outcome: 'blocked', summary: 'Needs a key.' })`,
      ),
      {
        ceremonies: { planning: { schedule: '* * * * *', participants: ['lead'], publish: 'issue' } },
        watch: { execute: false, selection: 'coordinator' },
      },
    )
    for (const title of ['Stuck', 'Second', 'Third']) await hub.file(title)
    await hub.checkout().squad('run', '--issue', '1')
    const { code, stdout } = await hub.project.squad('watch', '--once')

    expect([code, hub.project.git('status', '--short')]).toEqual([0, ''])
    expect(stdout).toMatch(/Planning is held on "\* \* \* \* \*", next at[^]*was held/)
    expect(hub.agent.calls('ceremony')[0].brief).toMatch(
      /dev, blocked: #1 Stuck — Needs a key\.[^]*Blocked issues:\n- #1[^]*Backlog.*\n- #2 Second/,
    )
    expect(hub.origin.git('show', 'squad/memory:.squad/agents/lead/history.md')).toContain('Lesson of lead')
    const [minutes, action] = await Promise.all([4, 5].map(number => hub.github.api('GET', `/issues/${number}`)))
    expect(minutes).toMatchObject({ labels: [], body: expect.stringContaining('1. #3 It unblocks the rest\n\n') })
    expect(action).toMatchObject({ labels: [], title: 'Ask @\u200Bmate about the cache' })

    // Ralph filed it with the owner's token, so a label from someone who cannot write must not start it.
    await hub.github.api('POST', '/issues/5/labels', { labels: ['squad'] }, 'outsider')
    hub.project.edit('squad.config.ts', '"execute":false', '"execute":true,"ceremonies":false')
    await hub.project.squad('watch', '--once')
    expect(hub.agent.calls('select')[0].brief).toContain('#3 It unblocks the rest')
    expect(hub.agent.calls('select')[0].brief).not.toContain('#5')
  })
})
