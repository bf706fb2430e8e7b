import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { completionsIn, hoverIn, typeErrors } from '../support/editor'
import { PACKAGE_ROOT } from '../support/repo'
import { configFields } from '../support/surface'

const IMPORTS = `import { type AgentConfig, type Appendable, type Preset, type SquadConfig, defineAgent, defineCeremony, definePreset, defineRouting, defineSkill, defineSquad, defineTeam } from 'squadkit'
import webApp from 'squadkit/presets/web-app'
`

const errors = (code: string) => typeErrors(IMPORTS + code)
const completions = (code: string) => completionsIn(IMPORTS + code)

const AGENTS = `extends: [webApp], agents: { billing: { role: 'Backend' } }, humans: { owner: { role: 'Owner' } }`

test.each([
  ['a rule', `routing: { rules: [{ pattern: 'a', agents: ['‸'] }] }`],
  ['the default agent', `routing: { defaultAgent: '‸' }`],
  ['an example', `routing: { examples: { task: '‸' } }`],
  ['a facilitator', `ceremonies: { retro: { facilitator: '‸' } }`],
  ['the roster', `team: { members: ['‸'] }`],
])('%s completes own, inherited and built-in members', (_, section) => {
  expect(completions(`defineSquad({ ${AGENTS}, ${section} })`)).toEqual(
    expect.arrayContaining(['billing', 'owner', 'frontend', 'scribe']),
  )
})

test.each([
  ['universes', `casting: { allowlistUniverses: ['‸'] }`, ['Alien', 'The Wire']],
  ['tools', `agents: { a: { tools: ['‸'] } }`, ['read', 'execute']],
  ['models', `agents: { a: { model: '‸' } }`, ['claude-haiku-4.5', 'premium', 'auto']],
  ['agent fields', `agents: { a: { ‸ } }`, ['role', 'charter']],
  [
    'skills',
    `extends: [definePreset({ skills: { inherited: {} } })], skills: { own: {} }, agents: { a: { skills: ['‸'] } }`,
    ['own', 'inherited'],
  ],
])('%s complete', (_, body, expected) => {
  expect(completions(`defineSquad({ ${body} })`)).toEqual(expect.arrayContaining(expected))
})

test.each([
  [`${AGENTS}, routing: { rules: [{ pattern: 'a', agents: ['biling'] }] }`, `'biling'`, 'billing'],
  [`${AGENTS}, routing: { rules: [{ pattern: 'a', agents: ['lead', 'frontnd'] }] }`, `'frontnd'`, 'frontend'],
  [`${AGENTS}, routing: { defaultAgent: '@testr' }`, 'defaultAgent', '@tester'],
  [`${AGENTS}, ceremonies: { retro: { participants: ['backnd'] } }`, `'backnd'`, 'backend'],
  [`skills: { migrations: {}, style: {} }, agents: { a: { skills: ['migration'] } }`, `'migration'`, 'migrations'],
  [`agents: { a: { role: 'A', chartr: 'x' } }`, 'chartr', 'charter'],
  [`agents: [{ name: 'billing', role: 'A' }], routing: { rules: [{ agents: ['biling'] }] }`, `'biling'`, 'billing'],
  [`agents: {}, routng: {}`, 'routng', 'routing'],
])('a typo is an error on the typo: %s', (body, at, meant) => {
  expect(errors(`defineSquad({ ${body} })`)).toEqual([
    { at, message: expect.stringMatching(new RegExp(`Did you mean.*${meant}`)) },
  ])
})

test("a repository's own skill is named plainly, or beside declared ones by its folder", () => {
  expect(errors(`defineSquad({ extends: [webApp], agents: { lead: { skills: ['release'] } } })`)).toEqual([])
  expect(errors(`defineSquad({ skills: { own: {} }, agents: { a: { skills: ['.github/skills/release'] } } })`)).toEqual(
    [],
  )
})

test('names pass through nested presets and presets that take options', () => {
  const presets = `
    const withOps = (role = 'Ops') => definePreset({ extends: [webApp], agents: { ops: { role } } })
    const outer = definePreset({ root: import.meta.url, extends: [withOps('SRE')] })
  `
  expect(
    errors(`${presets}; defineSquad({ extends: [outer, withOps], routing: { rules: [{ agents: ['ops', 'lead'] }] } })`),
  ).toEqual([])
  expect(
    errors(`${presets}; defineSquad({ extends: [outer], routing: { rules: [{ agents: ['opps'] }] } })`),
  ).toMatchObject([{ at: `'opps'` }])
})

test('a preset given as a string allows any name, and still completes the known ones', () => {
  const body = (name: string) =>
    `defineSquad({ extends: ['some-preset'], agents: { own: {} }, routing: { defaultAgent: '${name}' } })`
  expect(errors(body('unknown'))).toEqual([])
  expect(completions(body('‸'))).toContain('own')
})

test('hoisted rules and the helpers keep their references checked', () => {
  const hoisted = (name: string) => `
    const rules = [{ pattern: 'a', agents: ['${name}'] }] as const
    defineSquad({ agents: { api: {} }, routing: { rules } })`
  const helpers = (name: string) => `
    defineSquad({
      team: defineTeam({ name: 'T', members: ['@ada-l'] }),
      agents: [defineAgent({ name: 'Ada L', role: 'Lead', skills: ['ship'] }), defineAgent({ name: 'bo', role: 'Dev' })],
      skills: [defineSkill({ name: 'ship', content: 'x' })],
      ceremonies: [defineCeremony({ name: 'Retro', participants: ['bo'] })],
      routing: defineRouting({ rules: [{ pattern: 'a', agents: ['${name}'] }] }),
    })`
  expect(errors(hoisted('api'))).toEqual([])
  expect(errors(hoisted('apii'))).toHaveLength(1)
  expect(errors(helpers('@bo'))).toEqual([])
  expect(errors(helpers('@boo'))).toHaveLength(1)
})

test.each(['squad.config.ts', 'playground/project/squad.config.ts'])('%s type-checks', file => {
  const text = readFileSync(join(PACKAGE_ROOT, file), 'utf8')
  expect(typeErrors(text)).toEqual([])
})

test('every config field has a doc comment that gives its default, or says that it is required', () => {
  expect(
    configFields()
      .filter(({ comment }) => !/@default|Required/.test(comment))
      .map(({ name }) => name),
  ).toEqual([])
})

test('prose and lists take { append }, with their references checked, and other values do not', () => {
  const appending = (name: string) => `
    defineSquad({
      extends: [webApp],
      team: { projectContext: { append: './more.md' }, members: { append: ['lead'] } },
      agents: { backend: { charter: { append: 'More.' }, owns: { append: ['api/**'] }, mcpServers: { db: { args: { append: ['-v'] } } } } },
      routing: { rules: [{ id: 'security', agents: { append: ['${name}'] } }] },
      ceremonies: [{ name: 'Retro', agenda: { append: 'And?' } }],
      models: { tiers: { fast: { append: ['small'] } } },
      run: { verify: { append: [{ run: 'make', paths: ['c/**'] }] }, copilotFlags: { append: '-v' } },
      watch: { actions: { steps: { append: [{ run: 'make' }] } } },
    })`
  expect(errors(appending('tester'))).toEqual([])
  expect(errors(appending('testr'))).toMatchObject([{ message: expect.stringMatching(/Did you mean.*tester/) }])
  expect(errors(`defineSquad({ run: { setup: { append: 'make' } } })`)).toMatchObject([{ at: 'setup' }])
  expect(errors(`defineSquad({ agents: { a: { owns: { append: 'a/**' } } } })`)).toHaveLength(1)
  expect(errors(`({ run: { copy: { append: ['.env'] } } }) satisfies Appendable<SquadConfig>`)).toEqual([])
})

test('code that reads a list from a typed part of a config compiles', () => {
  const code = `
    const base = defineAgent({ role: 'Dev', owns: ['src/**'] })
    const more = defineAgent({ owns: { append: [...(base.owns ?? [])] } })
    const whole: SquadConfig = { agents: { base, more }, run: { copy: ['.env'] } }
    whole.run?.copy?.map(glob => glob.length)
    defineSquad(whole)`
  expect(errors(code)).toEqual([])
})

test("a misspelt override of an imported preset's agent is an error on its id", () => {
  for (const define of ['defineSquad', 'definePreset'])
    expect(errors(`${define}({ extends: [webApp], agents: { frontnd: { model: 'premium' }, docs: false } })`)).toEqual([
      { at: 'frontnd', message: expect.stringContaining("Property 'role' is missing") },
    ])
  const fine = `
    const typed: AgentConfig<never> = { role: 'Ops' }
    const many: Record<string, AgentConfig<never>> = {}
    defineSquad({ extends: [webApp], agents: { frontend: {}, scribe: {}, ops: typed, dba: defineAgent({ role: 'DBA' }) } })
    defineSquad({ extends: [webApp], agents: many })
    defineSquad({ extends: [webApp, 'some-preset'], agents: { theirs: { model: 'fast' } } })
    defineSquad({ extends: [webApp], agents: Object.fromEntries(['docs'].map(id => [id, { model: 'fast' } as const])) })
    export const adding = <B extends object>(base: B) => definePreset({ extends: [base], agents: { ops: { role: 'Ops' } } })
    export const changing = <B extends Preset<'lead'>>(base: B) => definePreset({ extends: [base], agents: { lead: { model: 'fast' } } })
    definePreset({ agents: { overlay: { model: 'fast' } } })`
  expect(errors(fine)).toEqual([])
})

test('locked keys complete, and a misspelt one is an error', () => {
  const preset = (key: string) =>
    `definePreset({ extends: [webApp], ceremonies: { audit: {} }, routing: { rules: [{ id: 'legal', agents: ['lead'] }] }, locked: ['${key}'] })`
  const keys = [
    'hooks',
    'run.reviewer',
    'defaults.budget.perSession',
    'watch.actions.steps',
    'agents.lead.tools',
    'ceremonies.audit',
    'routing.rules.legal',
  ]
  expect(completions(preset('‸'))).toEqual(expect.arrayContaining(keys))
  expect(errors(preset('routing.rules.security'))).toEqual([])
  expect(errors(preset('run.reviwer'))).toMatchObject([
    { message: expect.stringMatching(/Did you mean.*run\.reviewer/) },
  ])
})

test.each([
  `‸locked: []`,
  `‸extends: []`,
  `run: { ‸verify: 'make' }`,
  `team: { projectContext: { ‸append: 'More.' } }`,
  `agents: { a: { budget: { ‸warnAt: 1 } } }`,
  `routing: { rules: [{ ‸tier: 'full' }] }`,
  `models: { tiers: { ‸fast: ['small'] } }`,
  `watch: { actions: { steps: [{ ‸run: 'make' }] } }`,
])('a key shows its meaning and default on hover: %s', body => {
  expect(hoverIn(`${IMPORTS}definePreset({ ${body} })`)).toMatch(/\w+ \w+.*(?:@default|Required)/s)
})
