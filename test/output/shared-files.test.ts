import { appendFileSync, symlinkSync } from 'node:fs'
import fc from 'fast-check'
import { format } from 'prettier'
import { parse as parseToml } from 'smol-toml'
import { expect, test } from 'vitest'
import { placePart } from '../../src/output/part'
import { builtRepo, config, isWindows, repo } from '../support/repo'

const ALL = ['claude', 'codex', 'opencode', 'gemini', 'cursor']
const DB = { command: 'db-server', args: ['--name', 'café'] }

const teamFor = (hosts, server: object = DB) =>
  JSON.stringify({
    hosts,
    agents: { dev: { role: 'Developer', mcpServers: { db: server } } },
    skills: { money: { description: 'Amounts', content: 'Use cents.' } },
    hooks: { blockedCommands: ['npm publish'] },
  })

const USERS = {
  'AGENTS.md': '\uFEFF# Ours\r\n\r\nNo newline at the end, café',
  'CLAUDE.md': '# Claude\n',
  'GEMINI.md': 'Old Mac\r',
  '.claude/settings.json':
    '{\r\n\t"model": "opus",\r\n\t"big": 1.50e3,\r\n\t"hooks": {\r\n\t\t"Stop": [ ],\r\n\t\t"PreToolUse": [{ "hooks": [{ "type": "command", "command": "mine \\u00e9" }] }]\r\n\t}\r\n}',
  '.mcp.json': '\uFEFF{"mcpServers":{"mine":{"command":"é"}}}',
  '.codex/config.toml': '# Mine\nmodel = "o"\n\n[mcp_servers.mine]\ncommand = "mine"',
  '.gemini/settings.json': '{\n  // Mine\n  "ui": {}, // too\n}\n',
  '.cursor/hooks.json': '{ }\n',
  '.codex/hooks.json': '',
  '.opencode/opencode.json': '{"hooks": ["scripts/hooks/squad-notify.cjs"]}',
  '.cursor/mcp.json': `{ "mcpServers": { "db": ${JSON.stringify(DB)} } }`,
}

async function rebuilt(project, body, ...flags: string[]) {
  project.write('squad.config.ts', config(body))
  return project.squad('build', ...flags)
}

test("the user's part is kept to the byte, and taking the hosts away leaves what there was", async () => {
  const project = await builtRepo(teamFor(['copilot']), USERS)
  const outsideSquad = () => Object.entries(project.snapshot()).filter(([path]) => !path.startsWith('.squad/scratch'))
  const before = outsideSquad()

  expect((await rebuilt(project, teamFor(['copilot', ...ALL]))).code).toBe(0)
  const settings = JSON.parse(project.read('.claude/settings.json'))
  expect(settings.hooks.PreToolUse.map(({ hooks }) => hooks[0].command)).toEqual([
    'mine é',
    expect.stringContaining('squad-guard.cjs'),
    expect.stringContaining('squad-memory.cjs'),
  ])
  expect(project.read('.claude/settings.json')).not.toMatch(/[^\r]\n/)
  expect(JSON.parse(project.read('.mcp.json').slice(1)).mcpServers).toEqual({ mine: { command: 'é' }, db: DB })
  expect(parseToml(project.read('.codex/config.toml')).mcp_servers).toEqual({ mine: { command: 'mine' }, db: DB })
  expect(JSON.parse(project.read('.cursor/hooks.json')).version).toBe(1)
  expect(project.read('AGENTS.md').startsWith(USERS['AGENTS.md'])).toBe(true)
  project.commit()
  expect((await project.clone().squad('build', '--check')).code).toBe(0)

  expect((await rebuilt(project, teamFor(['copilot', ...ALL], { ...DB, args: [] }))).stderr).toContain(
    '.cursor/mcp.json has an entry of its own',
  )
  expect((await rebuilt(project, teamFor(['copilot']))).code).toBe(0)
  expect(outsideSquad()).toEqual(before)
  expect(['.opencode/agents', '.agents', '.claude/agents'].filter(project.exists)).toEqual([])
})

test('any JSON, in any layout, gains the entries and is given back as it was', () => {
  const hook = { command: 'node .claude/hooks/squad-guard.cjs' }
  const part = JSON.stringify({ hooks: { Stop: [hook], Start: [hook, { ...hook, n: 2 }] }, mcpServers: { db: DB } })
  const inner = (value: fc.Arbitrary<unknown>) =>
    fc.dictionary(fc.constantFrom('Stop', 'a/b', 'é'), value, { noNullPrototype: true })
  const data = fc.record(
    {
      other: fc.jsonValue({ maxDepth: 2 }),
      hooks: inner(fc.array(fc.string(), { maxLength: 2 })),
      mcpServers: inner(fc.string()),
    },
    { requiredKeys: [] },
  )
  fc.assert(
    fc.property(data, fc.constantFrom(0, 2, '\t'), fc.constantFrom('\n', '\r\n'), (value, indent, newline) => {
      const before = Buffer.from(JSON.stringify(value, null, indent).replaceAll('\n', newline)).toString('latin1')
      const { after, entries, author } = placePart('.mcp.json', before, part)
      const read = JSON.parse(Buffer.from(after, 'latin1').toString())
      expect([author, read.mcpServers.db, read.hooks.Stop]).toEqual(['build', DB, [...(value.hooks?.Stop ?? []), hook]])
      expect(placePart('.mcp.json', after, part, [entries])).toMatchObject({ after, entries })
      expect(placePart('.mcp.json', after, undefined, [entries]).after).toBe(before)
    }),
  )
})

test('what a user or a formatter does around our part is no drift, and stays when that part goes', async () => {
  const project = await builtRepo(teamFor(ALL))
  const { hooks } = JSON.parse(project.read('.claude/settings.json'))
  const mine = { hooks: [{ type: 'command', command: 'mine' }] }
  const reordered = hooks.PreToolUse.map(({ matcher, hooks: commands }) => ({ hooks: commands, matcher }))
  project.write(
    '.claude/settings.json',
    JSON.stringify({ a: 1, hooks: { ...hooks, PreToolUse: [...reordered, mine] }, z: 2 }),
  )
  project.write(
    'AGENTS.md',
    await format(`Above\n\n${project.read('AGENTS.md')}Below\n`.replaceAll('\n- ', '\n* '), { parser: 'markdown' }),
  )
  project.edit('.cursor/hooks.json', '"hooks": {', '"hooks": { "stop": [{ "command": "mine" }],')
  expect((await project.squad('build', '--check')).code).toBe(0)

  await rebuilt(project, teamFor(['copilot']))
  expect(JSON.parse(project.read('.claude/settings.json'))).toEqual({ a: 1, hooks: { PreToolUse: [mine] }, z: 2 })
  expect(JSON.parse(project.read('.cursor/hooks.json'))).toEqual({ version: 1, hooks: { stop: [{ command: 'mine' }] } })
  expect(project.read('AGENTS.md')).toBe('Above\n\nBelow\n')
})

test.each([
  [
    '.claude/settings.json',
    '"timeout": 30',
    '"timeout": 99',
    "squadkit's entries in .claude/settings.json were edited",
  ],
  ['.mcp.json', 'db-server', 'other', "squadkit's entries in .mcp.json were edited"],
  ['AGENTS.md', 'has a team', 'has no team', "squadkit's block in AGENTS.md was edited"],
  ['.codex/config.toml', 'db-server', 'other', "squadkit's block in .codex/config.toml was edited"],
])(
  'an edit of our part of %s is refused, also when its host goes, and --force keeps a copy',
  async (path, from, to, words) => {
    const project = await builtRepo(teamFor(['claude', 'codex']))
    project.edit(path, from, to)
    const edited = project.read(path)
    for (const hosts of [['claude', 'codex'], ['copilot']])
      expect((await rebuilt(project, teamFor(hosts))).stderr).toContain(words)
    expect(project.read(path)).toBe(edited)
    await project.squad('build', '--force')
    expect([project.exists(path), project.read(`.squad/backup/${project.list('.squad/backup')[0]}/${path}`)]).toEqual([
      false,
      edited,
    ])
  },
)

test.each([
  ['.claude/settings.json', '{\n// No\n}', 'is not valid JSON at line 2'],
  ['.claude/settings.json', '{"hooks": []}', '"hooks" in .claude/settings.json has to be an object'],
  ['.codex/hooks.json', '{"hooks": {"Stop": 1}}', '"hooks.Stop" in .codex/hooks.json has to be a list'],
  ['.mcp.json', '[]', '.mcp.json has to be an object'],
  ['.mcp.json', '{"mcpServers": {"db": {"command": "mine"}}}', 'has an entry of its own where the team needs one'],
  ['.codex/config.toml', '[mcp_servers.db]\ncommand = "mine"\n', 'If it has a server of the same name'],
  ['AGENTS.md', Buffer.from('\uFEFFOurs', 'utf16le'), 'Save it as UTF-8'],
  ['.mcp.json', '{"mcpServers": {"db": ["x"]}}', '"mcpServers.db" in .mcp.json has to be an object'],
  ['.mcp.json', '<<<<<<< a\n{}\n=======\n{ }\n>>>>>>> b\n', 'has a merge conflict'],
  ['AGENTS.md', '<!-- >>> squadkit -->\n', 'only one of the two lines'],
])('%s that has no room for our part is refused, and nothing is written: %s', async (path, content, words) => {
  const project = repo({ 'squad.config.ts': config(teamFor(['claude', 'codex'])), [path]: content })
  const before = project.snapshot()
  expect(await project.squad('build')).toMatchObject({ code: 1, stderr: expect.stringContaining(words) })
  expect(project.snapshot()).toEqual(before)
})

test.skipIf(isWindows)('AGENTS.md can be the project context, and GEMINI.md a link to it', async () => {
  const body = hosts =>
    JSON.stringify({ hosts, team: { projectContext: './AGENTS.md' }, agents: { dev: { role: 'Developer' } } })
  const project = repo({ 'AGENTS.md': 'Ours.\n' })
  symlinkSync('AGENTS.md', project.path('GEMINI.md'))
  for (const hosts of [['codex', 'gemini'], ['gemini'], ['codex']]) {
    await rebuilt(project, body(hosts))
    expect((await project.squad('build', '--check')).code).toBe(0)
    expect(project.read('GEMINI.md').match(/guides\/\w+/g)).toEqual(hosts.map(host => `guides/${host}`))
  }
  await rebuilt(project, body(['copilot']))
  expect(project.read('GEMINI.md')).toBe('Ours.\n')
})

test.skipIf(isWindows)(
  'a skill in a folder that two hosts share by a link stays for the one that is left',
  async () => {
    const project = repo({ '.agents/skills/.keep': '', '.claude/.keep': '', '.mcp.json': '{}', '.cursor/.keep': '' })
    symlinkSync('../.agents/skills', project.path('.claude/skills'))
    symlinkSync('../.mcp.json', project.path('.cursor/mcp.json'))
    for (const hosts of [['claude', 'codex'], ['claude'], ['codex']]) {
      await rebuilt(project, teamFor(hosts))
      expect([project.exists('.agents/skills/money/SKILL.md'), (await project.squad('build', '--check')).code]).toEqual(
        [true, 0],
      )
    }
    const { stderr } = await rebuilt(project, teamFor(['claude', 'cursor'], { ...DB, env: { KEY: '${KEY}' } }))
    expect(stderr).toContain('.cursor/mcp.json and .mcp.json are one file')
  },
)

test("a user's TOML that reaches into our table is refused before it can stop Codex", async () => {
  const project = await builtRepo(teamFor(['codex']))
  appendFileSync(project.path('.codex/config.toml'), '\n# Mine\nmodel = "o"\n')
  expect((await project.squad('build')).stderr).toContain("has a key right below squadkit's block")
  project.edit('.codex/config.toml', 'model = "o"', '[mcp_servers.db.tools.look]\napproval_mode = "approve"')
  expect((await project.squad('build')).code).toBe(0)
  expect((await rebuilt(project, teamFor(['copilot']))).stderr).toContain('has a table of yours below [mcp_servers.db]')
})

test("entries that git has blended are build's to write again", async () => {
  const server = (first, last) => teamFor(['claude'], { command: first, args: ['a', 'b', 'c', last] })
  const project = await builtRepo(server('one', 'x'))
  project.git('switch', '--create', 'side')
  await rebuilt(project, server('two', 'x'))
  project.commit()
  project.git('switch', 'main')
  await rebuilt(project, server('one', 'y'))
  project.commit()
  expect(() => project.git('merge', 'side')).toThrow('merge')
  expect((await rebuilt(project, server('three', 'z'))).code).toBe(0)
  expect(JSON.parse(project.read('.mcp.json')).mcpServers.db.command).toBe('three')
})

test("an import in place of a team takes that team's parts out", async () => {
  const other = await builtRepo(teamFor(['copilot']))
  await other.squad('export')
  const project = await builtRepo(teamFor(ALL), { 'AGENTS.md': 'Ours.\n' })
  expect((await project.squad('import', other.path('squad-export.json'), '--force')).code).toBe(0)
  expect([
    project.read('AGENTS.md'),
    ...['.claude', '.codex', '.mcp.json', 'GEMINI.md'].filter(project.exists),
  ]).toEqual(['Ours.\n'])
})

test.each([{}, { semi: false }])("Prettier with %j may format every host's files", async options => {
  const project = await builtRepo(teamFor(ALL))
  for (const path of Object.keys(project.snapshot()).filter(name => /^(?!\.squad\/).*\.(?:md|json|c?js)$/.test(name)))
    project.write(path, await format(project.read(path), { ...options, filepath: path }))
  expect((await project.squad('build', '--check')).code).toBe(0)
})
