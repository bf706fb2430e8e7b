import { expect, test } from 'vitest'
import { LIST_FIELDS } from '../../src/config/load/append'
import { asConfig } from '../../src/config/view'
import { fromLeaves, parseKey } from '../../src/config/keys'
import { valueAt } from '../../src/config/problems'
import { DEFAULT_AGENDAS, MODEL_TIERS } from '../../src/model'
import { DEFAULT_TIERS } from '../../src/hosts/copilot/facts'
import { config, repo } from '../support/repo'
import { configFields } from '../support/surface'
import { resolve, team } from '../support/team'

const BASE = {
  agents: { a: { role: 'A', mcpServers: { db: { command: 'db' } } }, b: { role: 'B' }, c: { role: 'C' } },
  skills: Object.fromEntries(['s', 't', 'u'].map(id => [id, { description: 'D', content: 'Text.' }])),
  ceremonies: { retro: {} },
}

const setting = (key: string, value: unknown) => fromLeaves([{ path: parseKey(key), value }])
const resultOf = (key: string, ...values: unknown[]) =>
  valueAt(asConfig(team([...values.map(value => setting(key, value)).reverse(), BASE])), parseKey(key))

test.each([
  'team.projectContext',
  'coordinator.instructions',
  'routing.notes',
  'agents.a.charter',
  'skills.s.content',
  'ceremonies.retro.agenda',
])('%s is added to through every layer', key => {
  expect(resultOf(key, 'One.', { append: 'Two.' }, { append: '' }, { append: 'Three.' })).toBe('One.\n\nTwo.\n\nThree.')
  expect(resultOf(key, 'One.', 'Two.', { append: 'Three.' })).toBe('Two.\n\nThree.')
})

test.each([
  ['agents.a.owns'],
  ['agents.a.expertise'],
  ['agents.a.renamedFrom'],
  ['agents.a.skills', ['s', 't', 'u']],
  ['agents.a.tools', ['read', 'edit', 'web']],
  ['agents.a.mcpServers.db.args'],
  ['agents.a.mcpServers.db.tools'],
  ['casting.allowlistUniverses', ['Alien', 'Lost', 'Firefly']],
  ['skills.s.triggers'],
  ['skills.s.roles'],
  ['ceremonies.retro.participants', ['c', 'a', 'b']],
  ['models.tiers.fast'],
  ['hooks.allowedWritePaths'],
  ['hooks.blockedCommands'],
  ['run.agentCmd'],
  ['run.copilotFlags'],
  ['run.copy'],
  ['run.verify'],
  ['watch.labels'],
  ['watch.actions.runsOn'],
  ['watch.actions.steps', [{ run: 'x' }, { run: 'y' }, { run: 'z' }]],
])('%s is added to through every layer', (key, [x, y, z] = ['x', 'y', 'z']) => {
  expect(resultOf(key, [x], { append: [y] }, { append: [] }, { append: [z] })).toEqual([x, y, z])
})

test('every key that takes a list can be appended to, but for those inside an item', () => {
  const lists = configFields().filter(({ comment }) => /\w\??: [^]*readonly [^]*\[\]/.test(comment.split('*/').at(-1)))
  const known = new Set([...LIST_FIELDS.flatMap(field => field.split('.')), ...MODEL_TIERS])
  expect(lists.map(({ name }) => name).filter(name => !known.has(name))).toEqual(['extends', 'locked'])
})

test.each([
  ['run.verify', ['make', { append: [{ run: 'lint', paths: ['a'] }] }], ['make', { run: 'lint', paths: ['a'] }]],
  ['run.copilotFlags', ['--deny "a b"', { append: '--deny c' }], ['--deny', 'a b', '--deny', 'c']],
  ['agents.a.owns', [['x'], { append: ['x', 'y'] }], ['x', 'y']],
  ['agents.a.owns', [{ append: ['x'] }], ['x']],
  ['team.projectContext', [{ append: 'Ours.' }], 'Ours.'],
  ['agents.a.tools', [{ append: ['db/query'] }], ['*', 'db/query']],
  ['hooks.allowedWritePaths', [{ append: ['!infra/**'] }], ['**', '!infra/**']],
  ['watch.labels', [{ append: ['ai'] }], ['squad', 'ai']],
  ['watch.actions.runsOn', [{ append: ['gpu'] }], ['ubuntu-latest', 'gpu']],
  ['models.tiers.fast', [{ append: ['tiny-1'] }], [...DEFAULT_TIERS.fast, 'tiny-1']],
  ['skills.s.triggers', [{ append: ['x'] }], ['s', 'x']],
  ['ceremonies.retro.agenda', [{ append: 'More.' }], `${DEFAULT_AGENDAS.retrospective}\n\nMore.`],
])('%s from %j', (key, values, expected) => {
  expect(resultOf(key, ...values)).toEqual(expected)
})

test("tools are added to those of the charter's frontmatter, and a removed agent starts afresh", () => {
  const base = {
    agents: { a: { role: 'A', owns: ['old'], charter: '---\ntools: [read]\n---\nText.' }, b: { role: 'B' } },
  }
  expect(team([{ agents: { a: { tools: { append: ['web'] } } } }, base]).agents[0].tools).toEqual(['read', 'web'])
  const again = team([{ agents: { a: { role: 'A', owns: { append: ['new'] } } } }, { agents: { a: false } }, base])
  expect(again.agents.find(({ id }) => id === 'a').owns).toEqual(['new'])
})

test('"append" is still an id like any other', () => {
  const { agents, routing } = team({
    agents: { append: { role: 'A' } },
    routing: { defaultAgent: 'append', examples: { append: 'append' } },
  })
  expect([agents[0].id, routing.examples]).toEqual(['append', { append: 'append' }])
})

test('a rule that appends amends the inherited one in its place, and appended rules come last', () => {
  const base = {
    ...BASE,
    routing: {
      rules: [
        { pattern: 'first', agents: ['c'] },
        { id: 'x', pattern: 'x', paths: ['a'], agents: ['a'], tier: 'full' },
      ],
    },
  }
  const rules = {
    append: [
      { pattern: 'last', agents: ['c'] },
      { id: 'x', paths: { append: ['b'] }, agents: { append: ['b'] }, priority: 5 },
    ],
  }
  expect(team([{ routing: { rules } }, base]).routing.rules).toMatchObject([
    { pattern: 'first' },
    { pattern: 'x', paths: ['a', 'b'], agents: ['a', 'b'], tier: 'full', priority: 5 },
    { pattern: 'last' },
  ])
})

test.each([
  ['run.setup', { append: 'make' }, 'run.setup: must be text, not `{ append }`, which only prose and lists take.'],
  ['run.copy', { append: '.env' }, 'run.copy.append: must be a list, not ".env". Write [".env"].'],
  ['run.agentCmd', { append: ['-v'] }, 'no preset has a command to add to'],
  ['routing.rules', [{ id: 'x', paths: { append: ['a'] } }], 'no preset has a rule "x", so there is nothing to add to'],
])('%s cannot be %j', (key, value, message) => {
  expect(resolve([setting(key, value), BASE]).errors[0]).toContain(message)
})

const layered = (own: string) =>
  repo({
    'org/index.ts': `export default {
      team: { projectContext: './context.md', description: 'Theirs' },
      agents: { dev: { role: 'Dev', tools: ['read'] }, docs: { role: 'Writer' } },
      skills: { ship: { content: './ship/SKILL.md' } },
      routing: { rules: [{ id: 'a', pattern: 'a', agents: ['dev'] }, { id: 'b', pattern: 'b', agents: ['dev'] }] },
      locked: ['run.reviewer'],
    }`,
    'org/context.md': '\uFEFFOrg.\r\n',
    'org/ship/SKILL.md': '---\ndescription: Ship\n---\nRun ship.sh.',
    'org/ship/ship.sh': 'true',
    'team/index.ts': `export default { extends: ['../org'], team: { projectContext: { append: './context.md' } } }`,
    'team/context.md': 'Team.\n',
    'squad.config.ts': config(`{ extends: ['./team'], ${own} }`),
  })

test("each layer's path starts from its own folder, and a skill keeps the files beside it", async () => {
  const project = layered(
    `team: { projectContext: { append: 'Ours.' } }, skills: { ship: { content: { append: 'Twice.' } } }`,
  )
  await project.squad('build')
  expect(project.read('.github/agents/dev.agent.md')).toContain('Org.\n\nTeam.\n\nOurs.')
  expect(project.read('.github/skills/ship/SKILL.md')).toContain('Run ship.sh.\n\nTwice.')
  expect(project.exists('.github/skills/ship/ship.sh')).toBe(true)
})

test('a fault in an appended item is shown where it was written', async () => {
  const { error } = await layered(`agents: { dev: { tools: { append: [\n'edit',\n'serch'] } } }`).json('build')
  expect(error.problems).toMatchObject([{ file: 'squad.config.ts', line: 4, key: 'agents.dev.tools.append[1]' }])
})

test('inspect shows what is appended, hidden and locked', async () => {
  const project = layered(`
    team: { projectContext: { append: 'Ours.' }, description: 'Ours' },
    agents: { dev: { role: 'Dev' }, docs: false },
    routing: { rules: [{ id: 'a', pattern: 'x', agents: ['dev'] }, { id: 'b', enabled: false }] }`)
  const { appended, hidden, locked, sources } = await project.json('inspect')
  const org = ['org/index.ts']
  expect({ appended, hidden, locked }).toEqual({
    appended: { 'team.projectContext': ['org/index.ts', 'team/index.ts', 'squad.config.ts'] },
    hidden: { 'team.description': org, 'agents.docs': org, 'routing.rules[0]': org, 'routing.rules.b': org },
    locked: { 'run.reviewer': 'org/index.ts' },
  })
  expect(sources['team.projectContext']).toBe('squad.config.ts')
  expect((await project.squad('inspect')).stdout).toMatch(
    /projectContext +\+ 'Ours\.'[^]*description +'Ours'\n +hides the value of org\/index\.ts[^]*\+ 'Team\.'[^]*'Org\.'[^]*locked +run\.reviewer/,
  )
})

test('the frontmatter of an appended charter or skill counts, and stays out of the text', () => {
  const more = { append: '---\ntools: [read]\n---\n\nTwo.' }
  const agentOf = (charter: string) =>
    team([setting('agents.a.charter', more), setting('agents.a.charter', charter), BASE]).agents[0]
  expect(agentOf('One.')).toMatchObject({ charter: 'One.\n\nTwo.', tools: ['read'] })
  expect(agentOf('---\ndescription: Reads\n---\nOne.')).toMatchObject({
    charter: 'One.\n\nTwo.',
    description: 'Reads',
    tools: ['read'],
  })
  expect(resultOf('skills.s.content', 'One.', more)).toBe('One.\n\nTwo.')
})
