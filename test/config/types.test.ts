import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { completionsIn, typeErrors } from '../support/editor'
import { PACKAGE_ROOT } from '../support/repo'
import { configFields } from '../support/surface'

const IMPORTS = `import { defineAgent, defineCeremony, definePreset, defineRouting, defineSkill, defineSquad, defineTeam } from 'squadkit'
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
  expect(errors(`defineSquad({ extends: [webApp], agents: { a: { skills: ['release'] } } })`)).toEqual([])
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
  const text = readFileSync(join(PACKAGE_ROOT, file), 'utf8').replace('../preset/', './playground/preset/')
  expect(typeErrors(text)).toEqual([])
})

test('every config field has a doc comment that gives its default, or says that it is required', () => {
  expect(
    configFields()
      .filter(({ comment }) => !/@default|Required/.test(comment))
      .map(({ name }) => name),
  ).toEqual([])
})
