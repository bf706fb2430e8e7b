import { symlinkSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { exportProject } from '../../src/migrate/archive/export'
import { importProject } from '../../src/migrate/archive/import'
import { buildProject } from '../../src/project/build'
import { builtRepo, config, folder, repo } from '../support/repo'
import { CHARTER, notesOf, ROSTER, ROUTING } from './teams'

/** Generated files and memory: everything but the sources. */
const teamOf = project =>
  Object.fromEntries(
    Object.entries(project.snapshot()).filter(([path]) => path.startsWith('.') && !path.startsWith('.squad/backup/')),
  )

const archive = (changes = {}) =>
  JSON.stringify({
    format: 'squadkit-export',
    version: 1,
    config: { agents: { a: { role: 'A' } } },
    registry: { agents: {} },
    files: {},
    ...changes,
  })

test('export, then import into an empty repository, gives the same generated files and memory', async () => {
  const awkward = fc.constantFrom(
    "'",
    '"',
    '`${x}`',
    '\\',
    '|',
    '\n',
    '\r\n',
    '\n    ',
    '---\n',
    '# ',
    '\u2028',
    '\0',
    './a.md',
    '*/',
  )
  const text = fc
    .array(fc.oneof(awkward, fc.string({ unit: 'grapheme', maxLength: 6 })), { maxLength: 6 })
    .map(parts => `${parts.join('')} text`)
    .filter(value => !value.startsWith('./'))
  const agent = fc.record(
    {
      role: text,
      description: text,
      charter: text,
      model: fc.constantFrom('premium', 'gpt-5.4'),
      status: fc.constantFrom('active', 'retired'),
    },
    { requiredKeys: ['role'] },
  )
  const memoryPath = fc.constantFrom(
    '.squad/decisions.md',
    '.squad/decisions/inbox/a b.md',
    '.squad/decisions/archive/2026.md',
    '.squad/agents/lead/history.md',
    '.squad/agents/gone/charter.md',
    '.squad/skills/learned/SKILL.md',
    '.squad/ceremonies/retro.md',
    '.squad/日誌.bin',
    '.github/skills/mine/SKILL.md',
    '.claude/skills/other/run.sh',
  )
  const team = fc.record({
    agents: fc.dictionary(fc.constantFrom('api', 'Web', 'q_a', '7', 'prototype', 'scribe'), agent, {
      noNullPrototype: true,
    }),
    prose: fc.tuple(text, text, text, text),
    memory: fc.dictionary(
      memoryPath,
      fc.oneof(
        fc.uint8Array(),
        text.map(value => `\uFEFF${value}`),
      ),
    ),
  })

  await fc.assert(
    fc.asyncProperty(team, async ({ agents, prose, memory }) => {
      const [context, notes, content, agenda] = prose.map(value => JSON.stringify(value))
      const body = (extra: string) =>
        config(`{
      extends: ['squadkit/presets/minimal'],
      team: { projectContext: ${context} },
      agents: { ...${JSON.stringify(agents)}, ${extra} },
      routing: { rules: [{ pattern: /a\\/b|'/iu, agents: ['lead'] }], notes: ${notes} },
      skills: { tides: { description: 'Tides', content: ${content} } },
      ceremonies: { retro: {}, review: { agenda: ${agenda} } },
      run: { verify: 'npm test' },
    }`)
      // Someone has left, so the cast depends on the registry and not on the config alone.
      const source = folder({ 'squad.config.ts': body("early: { role: 'Tester' }"), ...memory })
      await buildProject({ cwd: source.root })
      source.write('squad.config.ts', body("late: { role: 'Tester' }"))
      await buildProject({ cwd: source.root })

      const { file } = await exportProject({ cwd: source.root })
      const target = folder()
      await importProject({ cwd: target.root, file })
      expect(teamOf(target)).toEqual(teamOf(source))
    }),
    { numRuns: 20 },
  )
})

test('import refuses to replace a team; with --force it backs that up and leaves nothing of it', async () => {
  const [source, target] = await Promise.all([
    builtRepo("{ agents: { api: { role: 'Backend' } } }", {
      '.squad/decisions.md': 'New.',
      '.squad/log/today.md': 'Runtime.',
    }),
    builtRepo("{ agents: { old: { role: 'Tester' } } }", { '.squad/agents/old/history.md': 'Old.' }),
  ])
  const { file, files } = await source.json('export', '--out', 'out/team.json')
  expect(files).toEqual(['.squad/agents/api/history.md', '.squad/decisions/inbox/.gitkeep', '.squad/decisions.md'])
  const before = target.snapshot()
  const refusal = await target.squad('import', file)
  expect([refusal.code, refusal.stderr.includes('--force'), target.snapshot()]).toEqual([1, true, before])

  const { backup } = await target.json('import', file, '--force')
  source.remove('.squad/log')
  expect(teamOf(target)).toEqual(teamOf(source))
  expect([target.read(`${backup}/.squad/agents/old/history.md`), target.read(`${backup}/squad.config.ts`)]).toEqual([
    'Old.',
    before['squad.config.ts'],
  ])
})

test("settings and archives come over, without the watcher's log, and what ties them to another place is shown", async () => {
  const source = await builtRepo(
    `{
    agents: { api: { role: 'Backend' } },
    watch: { repo: 'harbour/tides', authUser: 'mal', logFile: '.squad/watch.log', overnight: { start: '18:00', end: '07:00' } },
    hooks: { blockedCommands: ['rm -rf'], maxAskUser: 0 },
    memory: { nap: { historyBytes: 0, historyEntries: 1 } },
    ceremonies: { retro: { publish: 'issue' } },
  }`,
    {
      '.squad/watch.log': 'Runtime.',
      '.squad/agents/api/history.md': '### 2020-01-01: Old\nA\n\n### 2020-01-02: New\nB\n',
    },
  )
  await source.squad('nap')
  const { file, files, squad } = await exportProject({ cwd: source.root })
  expect(files).toContainEqual(expect.stringContaining('.squad/agents/api/archive/'))
  const target = folder()
  const imported = await importProject({ cwd: target.root, file })
  for (const key of ['watch', 'hooks', 'memory', 'ceremonies']) expect(imported.squad[key]).toEqual(squad[key])
  expect([files.map(target.read), target.exists('.squad/watch.log')]).toEqual([files.map(source.read), false])
  expect(imported.notes.map(({ about }) => about)).toEqual(['watch.repo', 'watch.authUser', 'watch.logFile'])
})

test("import over a team of the original's points to migrate; with --force it names the memory that goes", async () => {
  const project = folder({
    'team.json': archive(),
    '.squad/team.md': ROSTER,
    '.squad/decisions/inbox/units.md': 'Metres.',
    '.github/workflows/squad-triage.yml': 'on: issues',
  })
  await expect(importProject({ cwd: project.root, file: 'team.json' })).rejects.toMatchObject({
    hint: expect.stringContaining('`squad migrate`'),
  })
  expect(notesOf(await importProject({ cwd: project.root, file: 'team.json', force: true }))).toMatch(
    /inbox\/units\.md: replaced or removed[^]*squad-triage\.yml/,
  )
})

test('export follows no link, replaces no other file, and says what may be a secret', async () => {
  const project = folder({
    'squad.config.ts': config("{ agents: { a: { role: 'A' } } }"),
    '.squad/notes.md': `ghp_${'a'.repeat(30)}`,
    'private.txt': 'Not for export.',
  })
  symlinkSync('../private.txt', project.path('.squad/linked.md'))
  await expect(exportProject({ cwd: project.root, out: 'private.txt' })).rejects.toThrow('is there already')
  const exported = await exportProject({ cwd: project.root })
  expect(exported.files).toEqual(['.squad/notes.md'])
  expect(notesOf(exported)).toMatch(/linked\.md: It is a link[^]*notes\.md: may hold a secret/)
})

describe('an archive is data', () => {
  test('its commands are shown and not run, and its text stays text', async () => {
    const attack = "'}); require('node:fs').writeFileSync('ran', ''); ({'"
    const config = {
      agents: {
        a: { role: attack, charter: './private.txt', mcpServers: { db: { command: 'start-db' } } },
        setup: { role: 'Setup' },
      },
      run: { setup: 'touch ran', verify: 'make check', agentCmd: ['my-agent'] },
    }
    const project = repo({ 'team.json': archive({ config }), 'private.txt': 'Private.' })
    const report = await project.json('import', 'team.json')
    expect(report.notes.map(({ about }) => about)).toEqual([
      'agents.a.mcpServers.db',
      'run.setup',
      'run.verify',
      'run.agentCmd',
    ])
    expect(notesOf(report)).toMatch(/start-db[^]*touch ran[^]*make check[^]*my-agent/)
    expect((await project.json('inspect')).agents.a).toMatchObject({ role: attack, charter: './private.txt' })
    expect(project.exists('ran')).toBe(false)
  })

  const withFile = (path: string) => archive({ files: { [path]: { text: 'x' } } })

  test.each([
    ['is not a safe path', withFile('.squad/../../x')],
    ['is not a safe path', withFile('/x')],
    ['is not a safe path', withFile('.squad/..\\..\\x')],
    ['is not a safe path', withFile('.squad/.GIT/config')],
    ['lies outside', withFile('.github/workflows/x.yml')],
    ['is a runtime file', withFile('.squad/state/x')],
    ['which its config generates', withFile('.squad/team.md')],
    ['inside another', archive({ files: { '.squad/a': { text: '' }, '.squad/a/b': { text: '' } } })],
    ['valid "base64"', archive({ files: { '.squad/a': { base64: '?' } } })],
    ['names presets', archive({ config: { extends: ['./x.js'] } })],
    ['is not safe as a folder', archive({ config: { agents: { '../x': { role: 'A' } } } })],
    ['agents.a.role: is missing', archive({ config: { agents: { a: {} } } })],
    ['format version 2', archive({ version: 2 })],
    ['not valid JSON', archive().slice(0, 40)],
    ['not an exported team', '[]'],
    ['would replace .github/agents/mine.agent.md', archive({ config: { agents: { mine: { role: 'A' } } } })],
    ['is not an agent', JSON.stringify({ version: '1.0', agents: { '../x': { charter: '# X' } } })],
  ])('one that fails with "%s" writes nothing', async (words, text) => {
    const project = folder({ 'team.json': text, '.github/agents/mine.agent.md': 'Mine.' })
    const before = project.snapshot()
    await expect(importProject({ cwd: project.root, file: 'team.json' })).rejects.toThrow(words)
    expect(project.snapshot()).toEqual(before)
  })

  test('it is not written through a link that leaves the project', async () => {
    const [project, outside] = [folder({ 'team.json': withFile('.claude/skills/a/SKILL.md') }), folder()]
    symlinkSync(outside.root, project.path('.claude'))
    await expect(importProject({ cwd: project.root, file: 'team.json' })).rejects.toThrow('leads out of the project')
    expect([outside.list('.'), project.list('.')]).toEqual([[], ['.claude', 'team.json']])
  })
})

test("import reads the original's export, also in the place of a team of ours", async () => {
  const skill = '---\r\nname: "Slow Imports"\r\ndescription: "a "bad" quote"\r\n---\r\nBatch them.'
  const project = folder({
    'squad-export.json': `\uFEFF${JSON.stringify({
      version: '1.0',
      casting: {
        registry: { agents: { mal: { persistent_name: 'Mal', universe: 'Firefly' } } },
        policy: { allowlist_universes: ['Alien'] },
      },
      agents: { kaylee: { charter: CHARTER, history: 'Learned.\r\n' }, mal: {} },
      skills: [skill, 'No name.', '# Skill: Retries'],
      team_md: ROSTER,
      routing_md: ROUTING,
      decisions_md: 'Decided.',
    })}`,
  })
  project.write('squad.config.ts', config("{ agents: { old: { role: 'Tester' } } }"))
  await buildProject({ cwd: project.root })
  const { squad } = await importProject({ cwd: project.root, file: 'squad-export.json', force: true })
  expect(squad.agents.map(({ name }) => name)).toEqual(['Mal', 'Kaylee', 'River Tam', 'Scribe', 'Ralph'])
  expect([squad.casting.universes.map(({ name }) => name), squad.routing.rules[0].agents]).toEqual([
    ['Firefly', 'Alien'],
    ['kaylee'],
  ])
  const paths = [
    'squad/charters/kaylee.md',
    '.squad/agents/kaylee/history.md',
    '.squad/decisions.md',
    '.squad/skills/slow-imports/SKILL.md',
    '.squad/skills/skill/SKILL.md',
    '.squad/skills/retries/SKILL.md',
  ]
  expect(paths.map(project.read)).toEqual([CHARTER, 'Learned.\r\n', 'Decided.', skill, 'No name.', '# Skill: Retries'])
})
