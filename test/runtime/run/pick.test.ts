import { describe, expect, test } from 'vitest'
import { formatState, parseState } from '../../../src/runtime/watch/state'
import { HOUR } from '../../../src/text/duration'
import { AGENTS, filesOf, repoWithAgent } from '../../support/agent'
import { fixes, onFakes } from '../../support/fake-watch'

const agents = {
  ...AGENTS,
  qa: { ...AGENTS.qa, description: 'Hunts gremlins.', charter: 'Trust nothing.', model: 'premium' },
  reader: { role: 'Analyst', tools: ['read'] },
}
const callsOf = agent => agent.calls().map(({ task, agent: id }) => `${task} ${id}`)

describe('a task with no clear owner', () => {
  const selecting = (answer: string, fallback = 'coordinator') =>
    repoWithAgent(`if (task === 'select') { ${answer}; return }\nwrite('a.txt', agent)`, {
      agents,
      routing: { fallback, defaultAgent: undefined },
    })

  test('goes to the member that the coordinator picks, with its own charter and model', async () => {
    const { project, agent } = await selecting(`write('stray.txt', ''); reply({ agent: '@Quinn' })`)
    await project.json('decide', 'Oddities go to Quinn', '--rule', '--by', 'lead')
    const run = await project.json('run', 'Something is off')
    const [selection, work] = agent.calls()

    expect([run.ok, run.agent, filesOf(project, run)]).toEqual([true, 'qa', ['a.txt']])
    expect(callsOf(agent)).toEqual(['select coordinator', 'work qa'])
    expect(selection.brief).toMatch(/Something is off[^]*qa \(Tester\) Hunts gremlins[^]*Oddities go to Quinn/)
    expect(selection.brief).not.toContain('reader')
    expect(selection.brief.length).toBeLessThan(750)
    expect(work.brief).toContain('Trust nothing.')
    expect([selection.env.SQUAD_MODEL, work.env.SQUAD_MODEL].join()).toMatch(/haiku.*,.*opus/)
  })

  test.each([
    ['coordinator', 'process.exit(1)', 'coordinator'],
    ['best-fit', `reply({ agent: 'reader' })`, 'dev'],
  ])('under %s, after %s, stays with %s', async (fallback, answer, owner) => {
    const { project, agent } = await selecting(answer, fallback)
    const { code, stderr } = await project.squad('run', 'Something is off')
    expect([code, callsOf(agent)]).toEqual([0, ['select coordinator', `work ${owner}`]])
    expect(stderr).toContain(`named no member who can do it, so ${owner} takes it`)
  })

  test.each(['Sure: {"agent":"qa"}', 'qa'])('takes %s for an answer', async answer => {
    const { project } = await selecting(`console.log(${JSON.stringify(answer)})`)
    expect((await project.json('run', 'Something is off')).agent).toBe('qa')
  })

  test('costs no pick if the fit is clear or a person has chosen', async () => {
    const { project, agent } = await selecting(`reply({ agent: 'lead' })`, 'best-fit')
    await project.squad('run', 'Gremlins in the flaky fixture')
    await project.squad('run', 'Something is off', '--agent', 'coordinator')
    expect(callsOf(agent)).toEqual(['work qa', 'work coordinator'])
  })
})

describe('an issue with no clear owner', () => {
  const world = (select, routing: object = { fallback: 'best-fit' }, watch = {}, work = fixes) => {
    const made = onFakes(turn => (turn.purpose === 'select' ? select(turn) : work(turn)), { agents, routing, watch })
    return { ...made, calls: () => made.turns.map(({ purpose, agent }) => `${purpose} ${agent.id}`) }
  }

  test('gets no label from triage, which calls no model and says so once', async () => {
    const { forge, start, calls } = world(() => ({}), undefined, { execute: false })
    forge.file('Something is off')
    forge.file('Gremlins in the flaky fixture')
    const { round, log } = start()
    await round()
    await round()
    expect([forge.issues.map(({ labels }) => labels), calls()]).toEqual([[['squad'], ['squad', 'squad:qa']], []])
    expect(log.filter(line => line.includes('close call'))).toHaveLength(1)
  })

  test.each([
    ['best-fit', ['squad', 'squad:qa']],
    ['coordinator', ['squad', 'squad:coordinator', 'squad:qa']],
  ])('under %s is picked for once, through an outage and a second attempt', async (fallback, labels) => {
    const failures = [
      { kind: 'outage', message: 'Down' },
      { kind: 'error', message: 'Broke' },
    ]
    const { forge, start, calls } = world(
      () => ({ agent: 'qa' }),
      { fallback },
      {},
      turn => failures.shift() ?? fixes(turn),
    )
    forge.file('Something is off')
    const { round } = start()
    for (let turn = 0; turn < 6; turn++) await round()
    expect(calls()).toEqual(['select coordinator', 'work qa', 'work qa', 'work qa'])
    expect([forge.issues[0].labels, forge.pulls.length]).toEqual([labels, 1])
  })

  test('is asked about again after an outage, and a guess is never a label', async () => {
    const answers = [{ kind: 'outage', message: 'Down' }, { agent: 'nobody' }]
    const { forge, start, calls } = world(() => answers.shift())
    forge.file('Something is off')
    const { round } = start()
    await round()
    await round()
    expect(calls()).toEqual(['select coordinator', 'select coordinator', 'work dev'])
    expect(forge.issues[0].labels).toEqual(['squad'])
  })

  test("follows a person's label that comes during the run", async () => {
    const relabels = turn =>
      turn.agent.id === 'qa'
        ? (made.forge.label(1, 'squad:lead', 'mate'), { kind: 'outage', message: 'Down' })
        : fixes(turn)
    const made = world(() => ({ agent: 'qa' }), undefined, {}, relabels)
    made.forge.file('Something is off')
    const { round } = made.start()
    await round()
    await round()
    expect([made.worked(), made.forge.issues[0].labels]).toEqual([
      ['1 qa', '1 lead'],
      ['squad', 'squad:lead'],
    ])
  })

  test('is picked for in the selection, which cannot move an issue that has an owner', async () => {
    const take = [1, 2].map(issue => ({ issue, agent: 'lead' }))
    const { forge, start, calls, turns } = world(() => ({ take }), undefined, { selection: 'coordinator' })
    forge.file('Something is off')
    forge.file('Gremlins in the flaky fixture')
    const { round } = start()
    await round()
    await round()
    expect(calls()).toEqual(['select coordinator', 'work lead', 'work qa'])
    expect(turns[0].prompt).toMatch(/#1, with no owner[^]*#2, for qa[^]*Hunts gremlins[^]*"agent"/)
    expect(forge.issues[0].labels).toEqual(['squad', 'squad:lead'])
  })

  test.each([
    ['another issue closes', ({ forge }) => forge.merge(1)],
    ['its text changes', ({ forge }) => (forge.edit(2, 'More.'), forge.label(2, 'squad', 'mate'))],
    ['hours have passed', ({ clock }) => clock.sleep(7 * HOUR)],
  ])('that the selection has wait costs nothing until %s', async (_, change) => {
    const answers = [{ take: [1], wait: [{ issue: 2, reason: 'It builds on #1.' }] }, { take: [2] }]
    const made = world(() => answers.shift(), { defaultAgent: 'dev' }, { selection: 'coordinator' })
    made.forge.file('One')
    made.forge.file('Two')
    const { log, ...first } = made.start()
    await first.round()
    // As under cron, where only the stored state is left.
    const { round, watcher } = made.start(first.machine)
    watcher.state = parseState(formatState(first.watcher.state), 'state')
    for (let turn = 0; turn < 2; turn++) await round()
    expect([made.calls(), made.forge.issues[1].comments]).toEqual([['select coordinator', 'work dev'], []])
    expect(log.join('\n')).toContain('It builds on #1.')

    change(made)
    await round()
    expect([made.calls().slice(2), made.worked()]).toEqual([
      ['select coordinator', 'work dev'],
      ['1 dev', '2 dev'],
    ])
  })
})
