import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'
import { PACKAGE_ROOT } from '../support/repo'

// The file lies inside the package, so `squadkit` resolves to the built declarations, as it does for a user.
const FILE = join(PACKAGE_ROOT, 'virtual.config.ts')
let current = { text: '', version: 0 }

const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getScriptFileNames: () => [FILE],
  getScriptVersion: file => (file === FILE ? String(current.version) : '0'),
  getScriptSnapshot: file => ts.ScriptSnapshot.fromString(file === FILE ? current.text : (ts.sys.readFile(file) ?? '')),
  getCurrentDirectory: () => PACKAGE_ROOT,
  getCompilationSettings: () => ({ strict: true, target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.NodeNext, types: [], skipLibCheck: true }),
  getDefaultLibFileName: ts.getDefaultLibFilePath,
})

const IMPORTS = `import { defineAgent, defineCeremony, definePreset, defineRouting, defineSkill, defineSquad, defineTeam } from 'squadkit'
import webApp from 'squadkit/presets/web-app'
`

function open(text: string) {
  current = { text: text.replace('‸', ''), version: current.version + 1 }
  return text.indexOf('‸')
}

function errors(code: string, imports = IMPORTS) {
  open(imports + code)
  return [...service.getSyntacticDiagnostics(FILE), ...service.getSemanticDiagnostics(FILE)].map(({ start = 0, length = 0, messageText }) => ({
    at: current.text.slice(start, start + length),
    message: ts.flattenDiagnosticMessageText(messageText, '\n'),
  }))
}

function completions(code: string) {
  const position = open(IMPORTS + code)
  return service.getCompletionsAtPosition(FILE, position, {})?.entries.map(({ name }) => name)
}

const AGENTS = `extends: [webApp], agents: { billing: { role: 'Backend' } }, humans: { owner: { role: 'Owner' } }`

test.each([
  ['a rule', `routing: { rules: [{ pattern: 'a', agents: ['‸'] }] }`],
  ['the default agent', `routing: { defaultAgent: '‸' }`],
  ['an example', `routing: { examples: { task: '‸' } }`],
  ['a facilitator', `ceremonies: { retro: { facilitator: '‸' } }`],
  ['the roster', `team: { members: ['‸'] }`],
])('%s completes own, inherited and built-in members', (_, section) => {
  expect(completions(`defineSquad({ ${AGENTS}, ${section} })`)).toEqual(expect.arrayContaining(['billing', 'owner', 'frontend', 'scribe']))
})

test.each([
  ['universes', `casting: { allowlistUniverses: ['‸'] }`, ['Alien', 'The Wire']],
  ['tools', `agents: { a: { tools: ['‸'] } }`, ['read', 'execute']],
  ['models', `agents: { a: { model: '‸' } }`, ['claude-haiku-4.5', 'premium', 'auto']],
  ['agent fields', `agents: { a: { ‸ } }`, ['role', 'charter']],
  ['skills', `extends: [definePreset({ skills: { inherited: {} } })], skills: { own: {} }, agents: { a: { skills: ['‸'] } }`, ['own', 'inherited']],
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
  expect(errors(`defineSquad({ ${body} })`)).toEqual([{ at, message: expect.stringMatching(new RegExp(`Did you mean.*${meant}`)) }])
})

test('names pass through nested presets and presets that take options', () => {
  const presets = `
    const withOps = (role = 'Ops') => definePreset({ extends: [webApp], agents: { ops: { role } } })
    const outer = definePreset({ root: import.meta.url, extends: [withOps('SRE')] })
  `
  expect(errors(`${presets}; defineSquad({ extends: [outer, withOps], routing: { rules: [{ agents: ['ops', 'lead'] }] } })`)).toEqual([])
  expect(errors(`${presets}; defineSquad({ extends: [outer], routing: { rules: [{ agents: ['opps'] }] } })`)).toMatchObject([{ at: `'opps'` }])
})

test('a preset given as a string allows any name, and still completes the known ones', () => {
  const body = (name: string) => `defineSquad({ extends: ['some-preset'], agents: { own: {} }, routing: { defaultAgent: '${name}' } })`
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
  expect(errors(text, '')).toEqual([])
})

test('every config field has a doc comment that gives its default, or says that it is required', () => {
  const undocumented = readdirSync(join(PACKAGE_ROOT, 'src/config')).filter(name => /types|define/.test(name)).flatMap(name => {
    const source = ts.createSourceFile(name, readFileSync(join(PACKAGE_ROOT, 'src/config', name), 'utf8'), ts.ScriptTarget.Latest, true)
    const members = source.statements.filter(ts.isInterfaceDeclaration).filter(({ name: type }) => type.text !== 'Preset').flatMap(type => [...type.members])
    return members.filter(member => !/@default|Required/.test(member.getFullText())).map(member => member.getText())
  })
  expect(undocumented).toEqual([])
})
