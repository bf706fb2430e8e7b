import { describe, expect, test } from 'vitest'
import { nextOccurrence } from '../../../src/model/schedule'
import { startDueCeremonies } from '../../../src/runtime/watch/ceremonies'
import { HOUR, MINUTE } from '../../../src/text/duration'
import { manualClock } from '../../fakes/clock'
import { repoWithAgent, teamFor } from '../../support/agent'
import { bash, COPILOT, report, scriptModel } from '../../support/copilot'
import { builtRepo } from '../../support/repo'
import { FIXES, onGitHub, watcherIn } from '../../support/watch'

/** An agent that answers in ceremonies, sums up with `conclusions`, and otherwise does `work`. */
const meets = (conclusions = {}, work = FIXES) => `
  if (task === 'ceremony') return reply(brief.includes('You facilitate') ? { summary: 'Summed up.', ...${JSON.stringify(conclusions)} } : { summary: 'Answer of ' + agent, learnings: ['Lesson of ' + agent] })
  ${work}`
const seats = agent => agent.calls('ceremony').map(call => call.agent)

test('with the real Copilot CLI, a retrospective sees a failed run and writes a learning, which the next brief holds', async () => {
  const project = await builtRepo(
    teamFor(
      { command: [COPILOT] },
      {
        run: { verify: 'echo "fixture db missing"; exit 1' },
        ceremonies: { retro: { kind: 'retrospective', facilitator: 'lead', participants: 'all-involved' } },
      },
    ),
  )
  const model = await scriptModel(project, ({ prompt, results }) => {
    if (prompt.includes('You facilitate')) {
      const skills = [
        {
          name: 'Seed First',
          description: 'Before database tests',
          triggers: ['migration'],
          content: 'Run the seed script.',
        },
      ]
      return report({
        summary: 'One cause.',
        decisions: [{ title: 'Tests seed their own data', why: 'It failed thrice.' }],
        skills,
      })
    }
    if (prompt.includes('Answer the agenda'))
      return report({
        summary: 'I forgot.',
        learnings: prompt.includes('fixture db missing') ? ['Seed the fixture db first.'] : [],
      })
    return results.length > 0 ? 'Done.' : bash('date +%N > a.txt')
  })
  expect((await project.json('run', 'Add a column')).outcome).toBe('failed')
  model.requests.length = 0
  const held = await project.json('ceremony', 'run', 'retro')

  expect(held).toMatchObject({ ok: true, tokens: 2200 })
  expect(
    model.requests.flatMap(({ tools }) => tools).filter(tool => ['bash', 'create', 'edit'].includes(tool)),
  ).toEqual([])
  expect(project.read(held.path)).toMatch(/One cause\.[^]*I forgot\.[^]*dev, failed: Add a column/)
  expect(project.read('.squad/agents/dev/history.md')).toContain('Seed the fixture db first.')
  expect(project.read('.squad/decisions.md')).toContain('Tests seed their own data')

  model.requests.length = 0
  project.edit('squad.config.ts', 'exit 1', 'exit 0')
  await project.squad('run', 'Write a migration')
  for (const text of ['Seed the fixture db first.', 'Tests seed their own data', 'Run the seed script.'])
    expect(model.requests[0].prompt).toContain(text)
})

describe('by hand', () => {
  test('a stand-up goes on without a participant who fails, and the next has nothing to report and calls no model', async () => {
    const { project, agent } = await repoWithAgent(
      `if (agent === 'qa') process.exit(1)\n${meets({ decisions: [{ title: 'Meet *less*' }] })}`,
      { ceremonies: { standup: {} } },
    )
    const before = project.snapshot()
    expect((await project.json('ceremony', 'run', 'standup', '--dry-run')).calls.map(call => call.agent)).toEqual([
      'lead',
      'dev',
      'qa',
      'coordinator',
    ])
    expect([project.snapshot(), agent.calls()]).toEqual([before, []])

    const { code, stdout } = await project.squad('ceremony', 'run', 'Standup')
    expect([code, seats(agent)]).toEqual([0, ['lead', 'dev', 'qa', 'coordinator']])
    expect(stdout).toMatch(
      /^# Standup, \d{4}[^]*> Summed up\.[^]*> Answer of dev[^]*\*\*Quinn\*\*.*\n\nNo answer \(failed\)[^]*Commits:/,
    )
    expect(agent.calls()[1].brief).toContain('Small diffs.')
    expect(agent.calls()[1].brief).not.toContain('Answer of lead')

    project.commit('Keep the minutes')
    expect(await project.json('ceremony', 'run', 'standup')).toMatchObject({ ok: true, quiet: true })
    expect(agent.calls()).toHaveLength(4)
  })

  test('participants answer in parallel, up to maxConcurrent', async () => {
    const { project, agent } = await repoWithAgent(
      `write(home + '/in/' + agent, ''); while (fs.readdirSync(home + '/in').length < 2) await new Promise(resolve => setTimeout(resolve, 10))\n${meets()}`,
      { ceremonies: { sync: { agenda: 'Name one risk.' } }, watch: { maxConcurrent: 2 }, run: { timeout: '30s' } },
    )
    expect((await project.json('ceremony', 'run', 'sync')).minutes).not.toContain('No answer')
    expect(agent.calls()[0].brief).toContain('Name one risk.')
  })

  test('when nobody answers it fails and leaves no minutes; when it cannot be published it does not begin', async () => {
    const { project, agent } = await repoWithAgent('process.exit(1)', {
      ceremonies: { sync: { participants: ['dev'] }, open: { publish: 'issue' } },
    })
    expect((await project.squad('ceremony', 'run', 'sync')).code).toBe(1)
    expect((await project.squad('ceremony', 'run', 'open')).stderr).toContain('no remote called origin')
    expect([seats(agent), project.git('status', '--short')]).toEqual([['dev'], ''])
    expect(await project.squad('ceremony', 'run', 'snyc')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean "sync"?'),
    })
  })

  test('list gives the last and next run, and says that a trigger in prose is for the coordinator', async () => {
    const project = await builtRepo(
      teamFor(undefined, {
        ceremonies: {
          standup: { schedule: 'weekdays at 09:00', timezone: 'Asia/Tokyo' },
          review: { trigger: 'when an interface changes' },
        },
      }),
      { '.squad/ceremonies/2026-03-02-000000-standup.md': '' },
    )
    expect((await project.squad('ceremony', 'list')).stdout).toMatch(
      /Last +2026-03-02 09:00\n +Next +\S+ 09:00[^]*only the coordinator notices, in interactive use\n +Last +never/,
    )
    expect((await project.json('ceremony')).ceremonies).toMatchObject([
      { lastRun: '2026-03-02T00:00:00.000Z' },
      { interactiveTrigger: true, nextRun: null },
    ])
  })
})

describe('triggers', () => {
  const ceremonies = Object.fromEntries(
    ['run-failed', 'review-rejected', 'before-multi-agent'].map(trigger => [
      trigger,
      { trigger, participants: 'all-involved' },
    ]),
  )

  test.each([
    ['run-failed', 'process.exit(1)', {}, ['dev', 'coordinator']],
    [
      'review-rejected',
      `write('a', 'turn ' + turn); reply({ outcome: task === 'work' ? 'done' : turn > 1 ? 'approved' : 'rejected' })`,
      { run: { reviewer: 'lead' } },
      ['lead', 'dev', 'coordinator'],
    ],
    [
      'before-multi-agent',
      `write('a', String(brief.includes('Summed up.')))`,
      { routing: { rules: [{ pattern: 'it', agents: ['dev', 'qa'] }] } },
      ['dev', 'qa', 'coordinator'],
    ],
  ])(
    "%s holds its ceremony alone, and the results go on the run's branch",
    async (trigger, work, settings, expected) => {
      const { project, agent } = await repoWithAgent(meets({}, work), { ceremonies, ...settings })
      const { branch } = await project.json('run', 'Do it')
      expect(seats(agent)).toEqual(expected)
      expect(project.git('ls-tree', '-r', '--name-only', branch, '.squad/ceremonies')).toMatch(
        new RegExp(`^\\S+-${trigger}\\.md$`),
      )
      expect(agent.calls('work')[0].brief.includes('Summed up.')).toBe(trigger === 'before-multi-agent')
      expect(project.git('status', '--short')).toBe('')
    },
  )

  test.each([true, false])(
    'under watch they are held once for an issue, and go on the memory pull request, if watch.ceremonies is %s',
    async enabled => {
      const hub = await onGitHub(meets({}, 'process.exit(1)'), { ceremonies, watch: { ceremonies: enabled } })
      await hub.file('Fails')
      const { round } = await watcherIn(hub.project)
      for (let attempt = 0; attempt < 3; attempt++) await round()
      expect(hub.worked()).toEqual([1, 1])
      expect((await hub.pulls()).map(({ head }) => head.ref)).toEqual(enabled ? ['squad/memory'] : [])
      expect(hub.agent.calls('ceremony')).toHaveLength(enabled ? 2 : 0)
    },
  )
})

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
