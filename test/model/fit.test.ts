import { describe, expect, test } from 'vitest'
import { assignTask, routeTask, summarizeAgent } from '../../src/model'
import library from '../../src/presets/library'
import webApp from '../../src/presets/web-app'
import { config, repo } from '../support/repo'
import { resolve, team } from '../support/team'

const agents = {
  lead: { role: 'Lead' },
  web: { role: 'Frontend developer', charter: 'Own the checkout.\nDo not touch refunds or refund emails.' },
  api: { role: 'Backend developer' },
  money: { role: 'Billing specialist', description: 'Invoices, refunds and Stripe.' },
  qa: { role: 'Tester' },
}
const fitting = (routing = {}, others = {}) =>
  team({ agents: { ...agents, ...others }, routing: { fallback: 'best-fit', ...routing } })
const outcome = (squad, title: string, more = {}) => {
  const route = routeTask(squad, { title, ...more })
  return `${route.agents.join()}${route.sure ? '' : '?'}`
}

describe('best-fit', () => {
  test.each([
    ['A refund is booked twice', 'money'],
    ['The tooltip hides the sidebar', 'web'],
    ['Cache the slow query', 'api'],
    ['The flaky fixture again', 'qa'],
    ['Draft the roadmap and its scope', 'lead'],
    ['Cache the tooltip', 'web?'],
    ['Make it better', 'web?'],
    ['Add a CSV export with unit tests', 'web?'],
    ['', 'web?'],
    ['🎉 constructor __proto__', 'web?'],
  ])('"%s" goes to %s', (title, expected) => {
    expect(outcome(fitting(), title)).toBe(expected)
  })

  test('a rule, a label and an address come first', () => {
    const squad = fitting({ rules: [{ pattern: 'twice', agents: ['qa'] }] })
    expect(outcome(squad, 'A refund is booked twice')).toBe('qa')
    expect(outcome(squad, 'A refund', { labels: ['squad:api'] })).toBe('api')
    expect(outcome(squad, '@lead a refund')).toBe('lead')
  })

  test('labels and the body count, and no body outweighs a clear title', () => {
    const body = 'ui css layout button modal theme menu icon card chart banner badge footer header '.repeat(5000)
    expect(outcome(fitting(), 'It is wrong', { labels: ['invoices'] })).toBe('money')
    expect(outcome(fitting(), 'It is wrong', { body })).toBe('web')
    expect(outcome(fitting(), 'Database schema migration for the API cache', { body })).toBe('api')
  })

  test('only an active member who can edit is chosen; with one that is settled, and with none the coordinator has it', () => {
    const title = 'A refund is booked twice'
    expect(outcome(fitting({}, { money: { ...agents.money, status: 'retired' } }), title)).toBe('web?')
    expect(outcome(fitting({}, { money: { ...agents.money, tools: ['read'] } }), title)).toBe('web?')
    const alone = fields => team({ agents: { qa: { role: 'Tester', ...fields } }, routing: { fallback: 'best-fit' } })
    expect([outcome(alone({}), title), outcome(alone({ tools: ['read'] }), title)]).toEqual(['qa', 'coordinator?'])
  })

  test('the default agent gets what no word ties to anyone', () => {
    const squad = fitting({ defaultAgent: 'lead' })
    expect([outcome(squad, 'Make it better'), outcome(squad, 'A refund')]).toEqual(['lead?', 'money'])
    expect(outcome(fitting({ defaultAgent: 'copilot' }), 'Make it better')).toBe('copilot')
    expect(outcome(fitting({ defaultAgent: 'coordinator' }), 'Make it better')).toBe('coordinator?')
    const oneDeveloper = { lead: { role: 'Lead' }, dev: { role: 'Developer' } }
    const small = team({ agents: oneDeveloper, routing: { fallback: 'best-fit', defaultAgent: 'dev' } })
    expect(outcome(small, 'Make it better')).toBe('dev')
  })

  test('what a member says it does not do is no claim, and the rest of its line is', () => {
    const squad = team({
      agents: {
        pay: { role: 'Backend', description: 'Payments. Does not touch search.' },
        find: { role: 'Backend', charter: 'You own search ranking. Never reindex at noon.' },
      },
      routing: { fallback: 'best-fit' },
    })
    expect(outcome(squad, 'Search ranking is wrong')).toBe('find')
  })

  test('one stock word is too little to take work from the developers', () => {
    const squad = team({
      agents: { lead: { role: 'Lead' }, api: { role: 'Backend' } },
      routing: { fallback: 'best-fit' },
    })
    expect(['Audit log loses entries', 'Audit the roadmap'].map(title => outcome(squad, title))).toEqual([
      'lead?',
      'lead',
    ])
  })

  test.each([
    ['# Kit\n\n> Hates slow pages.\n\n- **Expertise:** Canvas, shaders', 'Canvas, shaders'],
    ['# Kit\n\n> Hates slow pages.\n\nMore.', 'Hates slow pages.'],
  ])('a member with only the charter %j is offered for "%s"', (charter, purpose) => {
    expect(summarizeAgent(team({ agents: { kit: { role: 'Dev', charter } } }).agents[0])).toBe(`kit (Dev) ${purpose}`)
  })

  test('the other fallbacks do not look at fit', () => {
    const routed = routing => outcome(team({ agents, routing }), 'A refund is booked twice')
    expect([{}, { defaultAgent: 'qa' }, { fallback: 'ask' }].map(routed)).toEqual(['coordinator?', 'qa', '?'])
  })

  test('examples are checked against it', () => {
    const errorsFor = id => resolve({ agents, routing: { fallback: 'best-fit', examples: { 'A refund': id } } }).errors
    expect(errorsFor('money')).toEqual([])
    expect(errorsFor('qa')).toEqual([expect.stringContaining('money fits best, by "refund"')])
  })

  test('route reads histories, archives and the inbox, and shows why; build reads none of them', async () => {
    const title = 'Kafka consumer offsets drift'
    const routing = { fallback: 'best-fit', examples: { [title]: 'web' } }
    const project = repo({
      'squad.config.ts': config(JSON.stringify({ agents, routing })),
      '.squad/agents/api/archive/old.md': '### 2024-01-01: Kafka\nThe consumer lags when Kafka rebalances.\n',
      '.squad/decisions/inbox/a.md': '<!-- history: api -->\nCommit offsets by hand; offsets are not atomic.\n',
      '.squad/agents/web/history.md': '📌 Team update: Kafka consumer offsets drift, says the API.\n'.repeat(9),
      '.squad/agents/qa/history.md': 'Clocks drift in CI.\n',
    })
    expect((await project.squad('build')).code).toBe(0)
    const routed = await project.json('route', title)
    expect(routed).toMatchObject({ agents: ['api'], sure: true })
    expect(routed.fits[0].words.toSorted()).toEqual(['consumer', 'kafka', 'offsets'])
    expect((await project.squad('route', title)).stdout).toMatch(/Runners-up.*qa \(drift\)/)
    expect((await project.squad('route', 'Make it better')).stdout).toMatch(/Unsure +the coordinator picks/)
  })

  test.each([
    ['minimal', '', 'best-fit'],
    ['./base.ts', '{}', 'best-fit'],
    ['./base.ts', "{ defaultAgent: 'a' }", 'default-agent'],
    ['./base.ts', "{ fallback: 'coordinator' }", 'coordinator'],
  ])('init with %s %s gives the fallback %s', async (preset, routing, fallback) => {
    const project = repo({ 'base.ts': `export default { agents: { a: { role: 'A' } }, routing: ${routing || '{}'} }` })
    await project.squad('init', '--preset', preset)
    expect((await project.json('inspect')).routing.fallback).toBe(fallback)
  })
})

describe('the presets', () => {
  const assigned = (preset, title: string) => {
    const { agents: ids, tier, model } = assignTask(team(preset), { title })
    return `${ids[0]} ${tier} ${/(\w+) tier|set to (\w+)/.exec(model.reason).slice(1).join('')}`
  }

  test.each([
    ['Add an endpoint and tests', 'backend standard standard'],
    ['Add an endpoint, with e2e tests', 'backend standard standard'],
    ['Add an endpoint and update the README', 'backend standard standard'],
    ['New settings page + docs', 'frontend standard standard'],
    ['Add tests for the users endpoint', 'tester standard standard'],
    ['Fix the login and signup tests', 'tester standard standard'],
    ...[
      'Improve unit and integration tests',
      'Problem with the tests',
      'Fix lint and test failures in CI',
      'In checkout, tests are slow',
    ].map(title => [title, 'tester standard standard']),
    ...['Something is wrong with the README', 'Help with documentation', 'Review and update the README'].map(title => [
      title,
      'docs lightweight fast',
    ]),
    ...[
      'Add an endpoint and a few tests',
      'Add an endpoint and corresponding tests',
      'Add an endpoint along with new tests',
      'Add an endpoint and document it in the README',
      'Fix SQL timeout in the endpoint; update docs',
      'Add an endpoint - [ ] Tests pass',
      'The endpoint is wrong. See the docs',
    ].map(title => [title, 'backend standard standard']),
    ['api_test.go is FLAKY', 'tester standard standard'],
    ['Update the README and docs', 'docs lightweight fast'],
    ['Release notes for the API', 'docs lightweight fast'],
    ['The latest docker page', 'frontend standard standard'],
    ['XSS in the README preview', 'backend full standard'],
  ])('"%s" is for %s', (title, expected) => {
    expect(assigned(webApp, title)).toBe(expected)
  })

  test("a library's feature is not docs work for having a changelog entry", () => {
    expect(assigned(library, 'Add retries and a changelog entry')).toBe('core standard standard')
  })
})
