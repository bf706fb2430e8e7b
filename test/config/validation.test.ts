import { describe, expect, test } from 'vitest'
import { loadProject } from '../../src/project/load'
import { config, repo } from '../support/repo'
import { manyAgents, resolve } from '../support/team'

const problemsOf = (files: Record<string, string | Uint8Array>) =>
  loadProject({ cwd: repo(files).root }).then(
    ({ warnings }) => warnings,
    error => error.problems ?? Promise.reject(error),
  )

const dev = { role: 'Developer' }

test('every problem is reported at once, with its place, a frame and a suggestion, and nothing is written', async () => {
  const project = repo({
    'squad/lead.md': 'Lead.',
    'squad.config.ts': config(`{
  agents: {
    lead: { role: 'Lead', charter: './squad/laed.md', modle: 'fast', colour: 'red' },
  },
  routing: { rules: [{ pattern: 'a', agents: ['leed'] }] },
  ceremonies: { standup: { schedule: '0 25 * * *', timezone: 'Europe/Olso' } },
}`),
  })
  const before = project.snapshot()
  const { code, stderr } = await project.squad('build')

  expect(code).toBe(1)
  expect(stderr).toContain(`squad.config.ts:6:47
  routing.rules[0].agents[0]: nobody on the team is called "leed". Did you mean "lead"?
    5 |   },
  > 6 |   routing: { rules: [{ pattern: 'a', agents: ['leed'] }] },
      |                                               ^^^^^^`)
  expect(stderr).toContain('The config has 6 errors.')
  expect(project.snapshot()).toEqual(before)
  expect((await project.json('build')).error.problems).toMatchObject([
    { line: 4, key: 'agents.lead.charter', hint: 'Did you mean "lead.md"?' },
    { line: 4, key: 'agents.lead.modle', hint: 'Did you mean "model"?' },
    { line: 4, key: 'agents.lead.colour' },
    { line: 6 },
    { line: 7, key: 'ceremonies.standup.schedule' },
    { line: 7, hint: 'Did you mean "Europe/Oslo"?' },
  ])
})

test.each([
  [{ agents: {} }, 'a team needs at least one agent'],
  [{ agents: { dev: {} } }, 'agents.dev.role: is missing'],
  [{ agents: { dev, Dev: dev } }, '"Dev" cannot be told from "dev"'],
  [{ agents: { a: { ...dev, name: 'Kim' }, b: { ...dev, name: 'KIM' } } }, '"KIM" cannot be told from "Kim"'],
  [{ agents: { a: { ...dev, name: 'B' }, b: dev } }, 'cannot be told from'],
  [{ agents: { dev }, humans: { dev } }, 'belongs to agents.dev'],
  [{ agents: { dev, Scribe: dev } }, 'belongs to agents.scribe'],
  [
    {
      agents: [
        { name: 'Bo', ...dev },
        { name: 'bo', ...dev },
      ],
    },
    'agents[1].name: gives the id "bo"',
  ],
  [{ agents: [dev] }, 'agents[0].name: must have letters'],
  ...['../x', 'a b', 'a,b', '.git', '-a'].map(id => [{ agents: { [id]: dev } }, 'is not safe as a folder or label']),
  ...['con', 'constructor'].map(id => [{ agents: { dev, [id]: dev } }, 'is reserved']),
  [{ agents: { ['a'.repeat(45)]: dev } }, 'longer than the 44 characters'],
  ...['squad', 'explore', 'Research'].map(id => [{ agents: { [id]: dev } }, 'is taken in Copilot']),
  [{ agents: { dev, coordinator: dev } }, 'top-level `coordinator` key'],
  [{ agents: { dev, scribe: false } }, 'cannot be removed'],
  [{ agents: { dev: { ...dev, tools: [] } } }, 'Leave `tools` out'],
  [{ agents: { dev: { ...dev, tools: ['serach'] } } }, 'Did you mean "search"?'],
  [{ agents: { dev: { ...dev, owns: 'src/**' } } }, 'Write ["src/**"]'],
  [{ agents: { dev: { ...dev, model: 'premum' } } }, 'Did you mean "premium"?'],
  [{ agents: { dev: { ...dev, model: { fallback: 'fast' } } } }, 'model.preferred: is missing'],
  [{ agents: { dev: { ...dev, model: null } } }, 'not null'],
  [{ agents: { dev: { ...dev, status: 'retird' } } }, 'Did you mean "retired"?'],
  [{ agents: { dev: { ...dev, charter: 'squad/dev.md' } } }, 'Start a path with "./"'],
  [{ agents: { dev: { ...dev, charter: new URL('https://example.com/a.md') } } }, 'Nothing is downloaded'],
  [{ agents: { dev, b: { ...dev, renamedFrom: 'dev' } } }, 'is still on the team'],
  [{ agents: { dev: { ...dev, mcpServers: { db: {} } } } }, 'mcpServers.db.command: is missing'],
  [{ agents: { dev: { ...dev, status: 'inactive' } }, routing: { defaultAgent: 'dev' } }, 'is not active'],
  [{ agents: { dev }, routing: { fallback: 'default-agent' } }, 'routing.defaultAgent: is missing'],
  [{ agents: { dev }, routing: { rules: [{ agents: ['dev'] }] } }, 'can match nothing'],
  [{ agents: { dev }, routing: { rules: [{ pattern: '\\bapi\\b', agents: ['dev'] }] } }, 'Write it as a RegExp'],
  [
    { agents: { dev }, routing: { rules: [1, 2].map(() => ({ id: 'a', pattern: 'a', agents: ['dev'] })) } },
    'another rule has the id "a"',
  ],
  [{ agents: { dev }, routing: { examples: { 'Fix it': 'dev' } } }, 'goes to coordinator, not dev'],
  [{ agents: { dev }, skills: { a: { content: 'x' } } }, 'skills.a.description: is missing'],
  [{ agents: { dev }, skills: { a: { content: 'x', description: 'x'.repeat(1025) } } }, '1024 characters'],
  [{ agents: { dev }, casting: { capacity: { Aliens: 1 } } }, 'Did you mean "Alien"?'],
  ...['* * * * * *', '2027-01-01T09:00:00', 'often', '0 9 31 2 *', 'daily at 25:00'].map(schedule => [
    { agents: { dev }, ceremonies: { a: { schedule } } },
    'is not a schedule',
  ]),
  [{ agents: { dev }, ceremonies: { a: { trigger: 'run-faild' } } }, 'Did you mean "run-failed"?'],
  [{ agents: { dev }, humans: { pat: { role: 'Owner' } }, ceremonies: { a: { facilitator: 'pat' } } }, 'cannot sum up'],
  [{ agents: manyAgents(1001) }, 'the limit is 1,000'],
])('refuses %j', (written, message) => {
  expect(resolve(written).errors.join('\n')).toContain(message)
})

test('ids that are also names of object members are ordinary ids', () => {
  const { squad, errors } = resolve({
    agents: { prototype: dev, toString: dev },
    routing: { defaultAgent: 'toString', examples: { valueOf: 'toString' } },
  })
  expect(errors).toEqual([])
  expect(squad.agents.map(({ id }) => id)).toEqual(['prototype', 'toString', 'scribe', 'ralph'])
})

describe('secrets in MCP servers', () => {
  const withServer = server => ({ agents: { dev: { ...dev, mcpServers: { db: server } } } })

  test.each([
    { command: 'db', env: { API_KEY: 'hunter2' } },
    { command: 'db', env: { URL: 'postgres://app:hunter2@db/app' } },
    { command: 'db', env: { DB_PASSWORD_PROD: 'hunter2' } },
    { command: 'db', env: { secretKeyBase: 'hunter2' } },
    { command: 'db', args: ['--token', 'hunter2'] },
    { command: 'db', args: ['--api-key=hunter2'] },
    { url: 'https://example.com/mcp?token=hunter2' },
    { url: 'https://example.com', headers: { Authorization: 'Bearer hunter2' } },
  ])('%j is refused and never shown', async server => {
    const problems = await problemsOf({ 'squad.config.ts': config(JSON.stringify({ ...withServer(server), typo: 1 })) })
    expect(problems.map(({ message }) => message)).toContain('holds a secret, which would be committed.')
    expect(JSON.stringify(problems)).not.toContain('hunter2')
  })

  test.each([
    {
      command: 'db',
      env: { API_KEY: '${KEY}', MAX_TOKENS: '100', TOKEN_FILE: '/run/token', URL: 'postgres://app:${PASSWORD}@db/app' },
    },
    { url: 'https://example.com', headers: { Authorization: 'Bearer ${TOKEN}' } },
  ])('%j is accepted', server => {
    expect(resolve(withServer(server)).errors).toEqual([])
  })
})

describe('places', () => {
  test('follow variables, helpers, spreads, the array form and imports', async () => {
    const problems = await problemsOf({
      'rules.ts': `export const more = [\n  { pattern: 'b', agents: ['nobody'] },\n] as const`,
      'squad.config.ts': `import { defineAgent, defineSquad } from 'squadkit'
import { more } from './rules'
const bo = defineAgent({ name: 'Bo', role: 'Dev', skills: ['none'] })
const team = defineSquad({
  agents: [{ name: 'Al', role: 'Lead' }, bo],
  routing: { rules: [{ pattern: 'a', agents: ['al'] }, ...more] },
})
export default team`,
    })
    expect(problems).toMatchObject([
      { file: 'rules.ts', line: 2 },
      { file: 'squad.config.ts', line: 3, key: 'agents[1].skills[0]' },
    ])
  })

  test('a refused value causes no second problem', async () => {
    const body = `{ agents: { a: { role: 3 }, b: 'x' }, routing: { rules: [7, { pattern: 1, agents: ['a'] }], examples: { x: 'a' } } }`
    expect((await problemsOf({ 'squad.config.ts': config(body) })).map(({ key }) => key)).toEqual([
      'agents.a.role',
      'agents.b',
      'routing.rules[0]',
      'routing.rules[1].pattern',
    ])
  })

  test('a misspelt model id is a warning, and a newer one is not', async () => {
    const body = `{ agents: { a: { role: 'A', model: 'claude-sonnet-4-6' }, b: { role: 'B', model: 'claude-sonnet-7' } } }`
    expect(await problemsOf({ 'squad.config.ts': config(body) })).toMatchObject([
      { severity: 'warning', hint: 'Did you mean "claude-sonnet-4.6"?' },
    ])
  })
})

describe('a config that cannot be evaluated', () => {
  test.each([
    ['does not parse', `const a = 1\nexport default { agents: { ; } }`, 2, 'does not parse'],
    ['throws', `interface Unused {}\nconst a: any = undefined\n\nexport default a.b`, 4, 'threw TypeError'],
    [
      'imports what is not there',
      `\nimport a from 'not-installed'\nexport default a`,
      2,
      'cannot import "not-installed"',
    ],
    [
      'has one key twice',
      `export default { agents: {\n a: { role: 'A' },\n a: { role: 'B' } } }`,
      3,
      'The key "a" is there twice',
    ],
  ])('%s', async (_, text, line, message) => {
    const { code, stderr } = await repo({ 'squad.config.ts': text }).squad('build')
    expect(code).toBe(1)
    expect(stderr).toContain(`squad.config.ts:${line}`)
    expect(stderr).toContain(message)
    expect(stderr).not.toMatch(/^\s+at /m)
  })

  test('has no export, or is too large', async () => {
    expect(await problemsOf({ 'squad.config.ts': 'export const a = 1' })).toMatchObject([
      { message: 'The file exports no config.' },
    ])
    expect(await problemsOf({ 'squad.config.ts': ' '.repeat(3 * 2 ** 20) })).toMatchObject([
      { message: expect.stringContaining('2 MiB') },
    ])
  })

  test('is there twice', async () => {
    const { stderr } = await repo({ 'squad.config.ts': '', 'squad.config.js': '' }).squad('build')
    expect(stderr).toContain('both squad.config.ts and squad.config.js')
  })
})

describe('files as people save them', () => {
  const text = 'Café “rules”\n\n- one\n'
  test.each([
    ['CRLF and a BOM', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['Windows-1252', Buffer.from('Caf\xE9 \x93rules\x94\r\n\r\n- one', 'latin1')],
    ['blank lines around it', `\n\n${text}\n\n`],
  ])('a charter with %s', async (_, content) => {
    const source = config(`{\n agents: { dev: { role: 'Dev', charter: './dev.md' } } }`)
    const { squad } = await loadProject({
      cwd: repo({ 'dev.md': content, 'squad.config.ts': `\uFEFF${source.replaceAll('\n', '\r\n')}` }).root,
    })
    expect(squad.agents[0].charter).toBe(text.trim())
  })

  test('an indented template literal is not a code block', () => {
    expect(
      resolve({ agents: { dev: { ...dev, charter: ' \n      One.\n        - two\n    ' } } }).squad.agents[0].charter,
    ).toBe('One.\n  - two')
  })

  test('a skill file brings its own frontmatter', () => {
    const { squad } = resolve({
      agents: { dev },
      skills: { a: { content: '---\ndescription: From the file\ntriggers: x, y\n---\n\nBody' } },
    })
    expect(squad.skills[0]).toMatchObject({ description: 'From the file', triggers: ['x', 'y'], content: 'Body' })
  })
})
