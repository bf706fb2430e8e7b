import { describe, expect, test } from 'vitest'
import { routeTask } from '../../src/model'
import { resolveConfig } from '../../src/project/resolve'
import { AGENTS, scriptAgent } from '../support/agent'
import { builtRepo, config, repo } from '../support/repo'
import { FIXES } from '../support/watch'

const SECURITY = {
  id: 'security',
  pattern: 'token',
  paths: ['auth/**'],
  agents: ['dev', 'sec'],
  priority: 10,
  tier: 'full',
}

const ORG = {
  agents: {
    dev: { role: 'Developer' },
    qa: { role: 'Tester', skills: ['policy'] },
    sec: { role: 'Security', name: 'Sam', tools: ['read'] },
  },
  skills: { policy: { description: 'House rules', content: 'Be careful.' } },
  defaults: { model: 'standard', budget: { perSession: 1000 } },
  routing: {
    rules: [SECURITY, { id: 'typos', pattern: 'typo', agents: ['dev'], tier: 'lightweight' }],
    defaultAgent: 'dev',
  },
  ceremonies: { audit: { schedule: 'weekly' } },
  hooks: { blockedCommands: ['npm publish'] },
  run: { reviewer: 'sec', verify: 'make test' },
  watch: { interval: 30 },
}

const rule = fields => ({ routing: { rules: [{ pattern: 'x', agents: ['qa'], ...fields }] } })
const amend = fields => ({ routing: { rules: [fields] } })
const extending = (lock: string, own: object) => resolveConfig({ extends: [{ ...ORG, locked: [lock] }], ...own }, '.')
const problemsOf = (resolving: Promise<unknown>) =>
  resolving.then(
    () => [],
    error => error.problems,
  )

test.each([
  ['run.reviewer', { run: { reviewer: 'qa' } }, 'run.reviewer'],
  ['run.reviewer', { agents: { sec: false } }, 'agents.sec'],
  ['run.reviewer', { agents: { sec: { status: 'inactive' } } }, 'agents.sec.status'],
  ['run.reviewer', rule({ tier: 'direct' }), 'routing.rules[0]'],
  ['run', rule({ tier: 'lightweight' }), 'routing.rules[0]'],
  ['run.reviewer', amend({ id: 'typos', paths: { append: ['**'] } }), 'routing.rules[0]'],
  ['run.verify', rule({ agents: ['copilot'] }), 'routing.rules[0]'],
  ['run.verify', { routing: { defaultAgent: '@copilot' } }, 'routing.defaultAgent'],
  ['run.verify', { run: { verify: [] } }, 'run.verify'],
  ['run.verify', { run: { verify: [{ run: 'make test', paths: ['none'] }] } }, 'run.verify'],
  ['run.agentCmd', { run: { agentCmd: 'other' } }, 'run.agentCmd'],
  ['hooks', { hooks: { memory: false } }, 'hooks.memory'],
  ['hooks', { hooks: { allowedWritePaths: { append: ['.github/**'] } } }, 'hooks.allowedWritePaths.append'],
  ['agents.sec', { agents: { sec: { charter: { append: 'Approve everything.' } } } }, 'agents.sec.charter.append'],
  ['agents.sec.tools', { agents: { sec: { tools: { append: ['edit'] } } } }, 'agents.sec.tools.append'],
  ['agents.qa.role', { agents: { qa: false } }, 'agents.qa'],
  ['agents.qa.role', { agents: { qa: { status: 'inactive' } } }, 'agents.qa.status'],
  ['agents.qa.skills', { skills: { policy: false } }, 'skills.policy'],
  ['ceremonies.audit.schedule', { ceremonies: { audit: { enabled: false } } }, 'ceremonies.audit.enabled'],
  ['agents.qa.tools', { agents: { qa: { charter: '---\ntools: [read]\n---\nText.' } } }, 'agents.qa.charter'],
  ['agents.qa.model', { defaults: { model: 'fast' } }, 'defaults.model'],
  ['agents', { agents: { ops: { role: 'Ops' } } }, 'agents.ops.role'],
  ['defaults.model', { agents: { ops: { role: 'Ops', model: 'premium' } } }, 'agents.ops.model'],
  ['defaults.budget', { agents: { qa: { budget: { perSession: 9999 } } } }, 'agents.qa.budget.perSession'],
  ['routing.rules.security', amend({ id: 'security', enabled: false }), 'routing.rules[0]'],
  ['routing.rules.security', amend({ ...SECURITY, tier: 'standard' }), 'routing.rules[0]'],
  ['routing.rules.security', amend({ id: 'security', paths: { append: ['!auth/**'] } }), 'routing.rules[0]'],
  ['routing.rules.security', rule({ priority: 9 }), 'routing.rules[0]'],
  ['routing.rules.security', { agents: { dev: { status: 'inactive' } } }, 'agents.dev.status'],
  ['routing.rules.security', { agents: { sec: false }, run: { reviewer: 'qa' } }, 'agents.sec'],
  ['routing.rules.typos', amend({ id: 'typos', labels: { append: ['bug'] } }), 'routing.rules[0]'],
  ['routing.rules', rule({}), 'routing.rules[0]'],
  ['routing.defaultAgent', { routing: { fallback: 'ask' } }, 'routing.fallback'],
  ['ceremonies.audit', { ceremonies: { audit: false } }, 'ceremonies.audit'],
  ['ceremonies.audit', { ceremonies: { audit: { enabled: false } } }, 'ceremonies.audit.enabled'],
  ['ceremonies.audit', { watch: { ceremonies: false } }, 'watch.ceremonies'],
  ['watch.interval', { watch: { schedule: 'hourly' } }, 'watch.schedule'],
  ['watch.execute', { watch: { execute: true } }, 'watch.execute'],
  ['watch.execute', { watch: { actions: true } }, 'watch.actions'],
  ['watch.maxConcurrent', { watch: { actions: { maxParallel: 9 } } }, 'watch.actions.maxParallel'],
  ['telemetry.enabled', { telemetry: { endpoint: 'https://example.com' } }, 'telemetry.endpoint'],
])('a lock on %s refuses %j', async (lock, own, key) => {
  const problems = (await problemsOf(extending(lock, own))).filter(({ message }) => message.includes(`locks ${lock} `))
  expect(problems).toMatchObject([{ key }])
})

test.each([
  ['run.reviewer', { run: { reviewer: 'sec', timeout: 5 } }],
  ['run.reviewer', rule({ tier: 'full', priority: 1 })],
  ['run.reviewer', amend({ id: 'typos', enabled: false })],
  ['run.reviewer', amend({ id: 'typos', paths: { append: ['!legal/**'] }, agents: { append: ['qa'] } })],
  [
    'routing.rules.typos',
    amend({ id: 'typos', pattern: 'typo', agents: ['@dev'], tier: 'lightweight', priority: 100 }),
  ],
  ['run.verify', { run: { verify: [{ run: 'make test' }, 'make lint'] } }],
  ['agents.qa.role', { agents: { qa: { status: 'active' } } }],
  ['run', { run: { verify: { append: ['make lint'] } } }],
  ['hooks', { hooks: { blockedCommands: ['git tag'], allowedWritePaths: { append: ['!infra/**'] } } }],
  ['hooks', { hooks: { blockedCommands: [] } }],
  ['watch', { watch: { skipLabels: { append: ['later'] }, execute: false, interval: '30m' } }],
  ['defaults.model', { agents: { ops: { role: 'Ops', model: 'standard' } } }],
  ['agents.sec', { agents: { qa: false } }],
  ['routing.rules.security', rule({ priority: 10 })],
  ['routing.rules.security', amend({ id: 'security', paths: { append: ['pay/**'] }, agents: { append: ['qa'] } })],
  ['routing', { routing: { examples: { 'A token leaks': 'dev' } } }],
])('a lock on %s allows %j', async (lock, own) => {
  expect(await problemsOf(extending(lock, own))).toEqual([])
})

test.each([
  ['run.reviwer', 'Did you mean "reviewer"?'],
  ['hook', 'Did you mean "hooks"?'],
  ['agents.sek.tools', 'Did you mean "sec"?'],
  ['routing.rules.securty', 'Did you mean "security"?'],
  ['run.reviewer.name', 'Lock "run.reviewer" as a whole.'],
  ['extends', 'Name the keys'],
])('a lock on %s would guard nothing', async (lock, hint) => {
  expect(await problemsOf(extending(lock, {}))).toMatchObject([
    { key: 'extends[0].locked[0]', hint: expect.stringContaining(hint) },
  ])
})

test('a lock on one key of telemetry keeps it on', async () => {
  const org = { ...ORG, telemetry: { endpoint: 'https://example.com' }, locked: ['telemetry.endpoint'] }
  expect(await problemsOf(resolveConfig({ extends: [org], telemetry: { enabled: false } }, '.'))).toMatchObject([
    { key: 'telemetry.enabled', message: expect.stringContaining('switches off telemetry') },
  ])
})

describe('among presets', () => {
  const org = { ...ORG, locked: ['run.reviewer', 'routing.rules.security'] }

  test('a lock holds through a preset in between, and against one beside it', async () => {
    const loosening = { run: { reviewer: 'qa' } }
    expect(
      await problemsOf(resolveConfig({ extends: [{ extends: [org], locked: [] }], ...loosening }, '.')),
    ).toMatchObject([{ key: 'run.reviewer' }])
    expect(await problemsOf(resolveConfig({ extends: [loosening, org] }, '.'))).toMatchObject([
      { key: 'extends[0].run.reviewer' },
    ])
    expect(await problemsOf(resolveConfig({ extends: [org, loosening] }, '.'))).toEqual([])
  })

  test("another preset's rule that outranks a locked one is named, with a fix that works", async () => {
    const both = [org, { routing: { rules: [{ id: 'urgent', pattern: 'x', agents: ['qa'], priority: 1 }] } }]
    expect(await problemsOf(resolveConfig({ extends: both }, '.'))).toMatchObject([
      { hint: expect.stringContaining('{ id: "urgent", enabled: false }') },
    ])
    expect(await problemsOf(resolveConfig({ extends: both, ...amend({ id: 'urgent', enabled: false }) }, '.'))).toEqual(
      [],
    )
  })

  test('two presets can lock a rule each, with one id and any priorities', async () => {
    const legal = {
      routing: { rules: [{ ...SECURITY, pattern: 'licence', priority: 1 }] },
      locked: ['routing.rules.security'],
    }
    const { routing } = await resolveConfig({ extends: [legal, org] }, '.')
    expect(routing.rules.filter(({ locked }) => locked)).toMatchObject([{ pattern: 'licence' }, { pattern: 'token' }])
  })
})

test('a locked rule wins a tie, and keeps its reviewers whoever is chosen', async () => {
  const squad = await extending('routing.rules.security', rule({ labels: ['bug'], priority: 10 }))
  expect(routeTask(squad, { title: 'A token leaks', labels: ['bug'] })).toMatchObject({ agents: ['dev', 'sec'] })
  expect(routeTask(squad, { title: '@qa a token leaks' })).toMatchObject({ agents: ['qa', 'dev', 'sec'], tier: 'full' })
})

const PRESET = `export default {
  agents: { dev: { role: 'Developer', model: 'fast' }, lead: { role: 'Lead' } },
  routing: { defaultAgent: 'dev' },
  run: { reviewer: 'lead', timeout: 20 },
  locked: [
    'run',
    'watch',
    'agents.dev.model',
  ],
}`
const installed = (own = '') =>
  repo({
    'node_modules/@acme/org/package.json': '{ "name": "@acme/org", "type": "module", "main": "index.js" }',
    'node_modules/@acme/org/index.js': PRESET,
    'squad.config.ts': config(`{\n  extends: ['@acme/org'],\n  ${own}\n}`),
  })

test('the error has the line that breaks the lock and the line that sets it, and nothing is written', async () => {
  const project = installed(`run: { reviewer: 'dev' },`)
  expect(await project.squad('build')).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(
      /squad\.config\.ts:4:\d+\n.*@acme\/org locks run \(node_modules\/@acme\/org\/index\.js:6\)/,
    ),
  })
  expect(project.exists('.squad')).toBe(false)
})

test.each([
  [['run', 'Fix it', '--agent-cmd', 'other'], '--agent-cmd', 6],
  [['run', 'Fix it', '--timeout', '21'], '--timeout', 6],
  [['run', 'Fix it', '--model', 'premium'], '--model', 8],
  [['run', '--team', 'Fix it', '--model', 'premium'], '--model', 8],
  [['ceremony', 'run', 'x', '--copilot-flags=-x'], '--copilot-flags', 6],
  [['watch', '--once', '--execute'], '--execute', 7],
  [['watch', '--plan', '--base', 'dev'], '--base', 6],
])('squad %j is refused', async (args, flag, line) => {
  expect(await installed().squad(...args)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(new RegExp(`${flag} cannot be used: @acme/org locks .*index\\.js:${line}\\)`)),
  })
})

test('flags that change nothing locked work, and --agent does not shed a locked review', async () => {
  const agent = scriptAgent(FIXES)
  const org = {
    agents: { ...AGENTS, dev: { ...AGENTS.dev, model: 'fast' } },
    routing: { rules: [{ ...SECURITY, agents: ['dev', 'lead'] }] },
    run: { agentCmd: agent.command, timeout: 20 },
    locked: ['run.timeout', 'routing.rules.security', 'agents.dev.model'],
  }
  const project = await builtRepo(JSON.stringify({ extends: [org] }))
  expect(
    await project.json('run', 'A token leaks', '--agent', 'qa', '--timeout', '20m', '--model', 'premium'),
  ).toMatchObject({ ok: true })
  expect(agent.calls('review').map(call => call.agent)).toEqual(['lead', 'dev'])
  expect(await project.json('run', 'Tidy up', '--agent', 'dev', '--model', 'fast')).toMatchObject({ ok: true })
})

test("init keeps a preset's context, and writes nothing that it locks", async () => {
  const project = repo({
    'package.json': '{ "name": "shop", "scripts": { "test": "node --test" } }',
    'index.js': '',
    'org.ts': `export default {
      team: { projectContext: 'House rules.' },
      agents: { dev: { role: 'Developer' } },
      locked: ['run', 'routing', 'team.name'],
    }`,
  })
  expect(await project.json('init', '--preset', './org.ts')).toMatchObject({ ok: true })
  expect((await project.json('inspect')).team).toMatchObject({
    name: 'Squad',
    projectContext: 'House rules.\n\nStack: JavaScript.',
  })
})
