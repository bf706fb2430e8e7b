import { describe, expect, test } from 'vitest'
import { repoWithAgent, scriptAgent, teamFor } from '../../support/agent'
import { COPILOT, report, scriptModel } from '../../support/copilot'
import { builtRepo } from '../../support/repo'
import { FIXES, onGitHub, watcherIn } from '../../support/watch'
import { meets, seats } from './agent'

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
  const model = await scriptModel(project, ({ prompt }) => {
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
    const learnings = prompt.includes('fixture db missing') ? ['Seed the fixture db first.'] : []
    return report({ summary: 'I forgot.', learnings })
  })
  const worker = scriptAgent(FIXES)
  const run = (task: string) => project.json('run', task, '--agent-cmd', worker.command.join(' '))
  expect((await run('Add a column')).outcome).toBe('failed')
  const held = await project.json('ceremony', 'run', 'retro')

  expect(held).toMatchObject({ ok: true, tokens: 2200 })
  expect(
    model.requests.flatMap(({ tools }) => tools).filter(tool => ['bash', 'create', 'edit'].includes(tool)),
  ).toEqual([])
  expect(project.read(held.path)).toMatch(/One cause\.[^]*I forgot\.[^]*dev, failed: Add a column/)
  expect(project.read('.squad/agents/dev/history.md')).toContain('Seed the fixture db first.')
  expect(project.read('.squad/decisions.md')).toContain('Tests seed their own data')

  project.edit('squad.config.ts', 'exit 1', 'exit 0')
  await run('Write a migration')
  for (const text of ['Seed the fixture db first.', 'Tests seed their own data', 'Run the seed script.'])
    expect(worker.calls().at(-1).brief).toContain(text)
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

  test('a skill comes with the agenda, and not with the evidence', async () => {
    const skill = (word: string) => ({ description: word, triggers: [word], content: `All about the ${word}.` })
    const { project } = await repoWithAgent(meets(), {
      ceremonies: { sync: { agenda: 'Name one risk.' } },
      skills: { risks: skill('risk'), releases: skill('release') },
    })
    project.write('notes.txt', 'v2')
    project.commit('Prepare the release')
    const { stdout } = await project.squad('ceremony', 'run', 'sync', '--dry-run')
    expect(stdout).toMatch(/All about the risk[^]*Prepare the release/)
    expect(stdout).not.toContain('All about the release')
  })

  test('participants answer in parallel, up to maxConcurrent', async () => {
    const { project, agent } = await repoWithAgent(
      `write(home + '/in/' + agent, ''); while (fs.readdirSync(home + '/in').length < 2) await new Promise(resolve => setTimeout(resolve, 10))\n${meets()}`,
      { ceremonies: { sync: { agenda: 'Name one risk.' } }, watch: { maxConcurrent: 2 }, run: { timeout: '30s' } },
    )
    expect((await project.json('ceremony', 'run', 'sync')).minutes).not.toContain('No answer')
    expect(agent.calls()[0].brief).toContain('Name one risk.')
  })

  test('when nobody answers it fails, and leaves no minutes', async () => {
    const { project, agent } = await repoWithAgent('process.exit(1)', {
      ceremonies: { sync: { participants: ['dev'] } },
    })
    expect((await project.squad('ceremony', 'run', 'sync')).code).toBe(1)
    expect([seats(agent), project.git('status', '--short')]).toEqual([['dev'], ''])
  })

  test.each([
    ['open', 1, 'no remote called origin'],
    ['snyc', 2, 'Did you mean "sync"?'],
  ])('%s does not begin: %i, %s', async (id, code, message) => {
    const { project, agent } = await repoWithAgent('', { ceremonies: { sync: {}, open: { publish: 'issue' } } })
    expect(await project.squad('ceremony', 'run', id)).toMatchObject({ code, stderr: expect.stringContaining(message) })
    expect([seats(agent), project.git('status', '--short')]).toEqual([[], ''])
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
