import { readFileSync, symlinkSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { migrateProject } from '../../src/migrate/legacy/migrate'
import { routeTask } from '../../src/model/routing'
import { buildProject } from '../../src/project/build'
import { copilot, scriptModel } from '../support/copilot'
import { config, repo } from '../support/repo'
import {
  CHARTER,
  markdownTeam,
  MEMORY,
  notesOf,
  NOTICE,
  OLD_CONFIG,
  ORIGINAL_COORDINATOR,
  ROSTER,
  sdkConfig,
} from './teams'

async function migrated(files) {
  const project = repo(files)
  const outcome = await migrateProject({ cwd: project.root })
  return {
    project,
    ...outcome,
    agents: Object.fromEntries(outcome.squad.agents.map(agent => [agent.id, agent])),
    said: notesOf(outcome),
  }
}

describe('squad migrate', () => {
  const FILES = {
    ...markdownTeam(),
    'squad.config.ts': OLD_CONFIG,
    '.gitignore': 'dist\r\n.squad/decisions/inbox/\r\n',
    '.github/agents/squad.agent.md': ORIGINAL_COORDINATOR,
    '.github/workflows/squad-triage.yml': 'on: issues\n',
    '.git/hooks/pre-push': '# --- squad-sync-hook ---\n',
  }

  test('brings over the whole team, backs up what it replaces, and says what needs a look', async () => {
    const project = repo(FILES)
    const before = project.snapshot()
    const report = await project.json('migrate')
    const team = await project.json('inspect')

    expect(team.team).toMatchObject({
      name: 'Lighthouse',
      description: 'Tide tables for small harbours',
      projectContext: '- **Stack:** Go, SQLite',
    })
    expect(Object.entries(team.agents).map(([id, { name, role, status }]) => [id, name, role, status].join())).toEqual([
      'mal,Mal,Lead,active',
      'kaylee,Kaylee,Backend,active',
      'river-tam,River Tam,Analyst,inactive',
      'Wash,Wash,Release Pilot,active',
      'scribe,Scribe,Session logger,active',
      'ralph,Ralph,Work monitor,active',
    ])
    expect(team.agents.kaylee).toMatchObject({
      model: { preferred: 'claude-sonnet-4.6', fallback: ['gpt-5.4'] },
      owns: ['cmd/import/**'],
    })
    expect(team.agents.mal.model.preferred).toBe('auto')
    expect(team.agents.scribe.tools).toEqual(['read', 'edit', 'execute'])
    expect(team.humans['harbour-master']).toMatchObject({ role: 'Product owner', github: 'harbour-master' })
    expect(team.ceremonies['outage-review']).toMatchObject({
      trigger: 'after an outage',
      facilitator: 'mal',
      participants: ['kaylee', 'mal'],
      enabled: false,
      agenda: '1. Find the cause.\n\n- **Time budget:** ten minutes',
    })
    expect(team.routing.notes).toMatch(/\| Legal \| Badger \| Contracts \|[^]*Never ship on a spring tide/)
    expect(JSON.parse(project.read('.squad/casting/registry.json')).agents).toMatchObject({
      mal: { universe: 'Firefly', created_at: '2026-01-05' },
      book: { status: 'retired' },
    })

    expect(project.read('squad/charters/kaylee.md')).toBe(CHARTER)
    expect(project.read('.squad/agents/kaylee/charter.md').replace(/^<!--.*\n\n/, '')).toBe(
      `${CHARTER}\n## Profile\n\n- **Owns:** \`cmd/import/**\`\n`,
    )
    for (const [name, bytes] of Object.entries(MEMORY))
      expect(readFileSync(project.path(`.squad/${name}`))).toEqual(bytes)
    const after = project.snapshot()
    const replaced = Object.keys(before).filter(path => after[path] !== before[path])
    expect(project.snapshot(report.backup)).toEqual(Object.fromEntries(replaced.map(path => [path, before[path]])))
    expect(project.git('status', '--porcelain', '--untracked-files=all')).toContain(
      '.squad/decisions/inbox/mal-units.md',
    )
    expect(project.read('.gitignore')).toMatch(/^dist\r\n/)

    for (const words of [
      'Wash: not on the roster',
      '{domain}',
      '"Badger"',
      'dropped: testing',
      'claude-sonnet-1',
      'Moby-Dick',
      'squad-triage.yml',
      'pre-push',
      'squad.agent.md',
    ]) {
      expect(notesOf(report)).toContain(words)
    }
    expect((await project.squad('build', '--check')).code).toBe(0)
    expect((await project.squad('migrate')).stdout).toContain('nothing to migrate')
    expect(project.snapshot()).toEqual(after)
  })

  test('routes as the tables said', async () => {
    const { squad } = await migrated(FILES)
    const tasks = [
      'SQLite is locked',
      'Cut the scope',
      'New pricing',
      'Plan the release',
      'Fix cmd/main.go',
      'Fix cmd/import/csv.go',
    ]
    expect(tasks.map(title => routeTask(squad, { title }).agents.join())).toEqual([
      'kaylee',
      'mal,kaylee',
      'harbour-master',
      'Wash',
      'mal',
      'kaylee,mal',
    ])
    expect([routeTask(squad, { title: 'More testing' }).by, squad.routing.fallback]).toEqual(['fallback', 'best-fit'])
  })

  test('routes the words that people use, and tells rows apart that begin alike', async () => {
    const rows = ['Code review — API | Mal', 'Code review — UI | Kaylee', 'Testing | Kaylee', 'Documentation | Mal']
      .map(row => `| ${row} |\n`)
      .join('')
    const { squad } = await migrated(
      markdownTeam('.squad', { 'routing.md': `| Work Type | Route To |\n|---|---|\n${rows}` }),
    )
    const tasks = ['Code review of the UI', 'Code review of the API', 'Add a test for login', 'Update the docs']
    expect(tasks.map(title => routeTask(squad, { title }).agents.join())).toEqual(['kaylee', 'mal', 'kaylee', 'mal'])
  })

  test('makes no rules of tables that say who plays a role, or where a charter is', async () => {
    const tables =
      '| Role ID | Cast Name |\n|---|---|\n| lead | Mal |\n\n| Duty | Charter |\n|---|---|\n| Blocks on a (red) finding | `.squad/agents/mal/charter.md` |\n'
    const { squad } = await migrated(markdownTeam('.squad', { 'routing.md': tables }))
    expect([squad.routing.rules, squad.routing.notes]).toEqual([
      [],
      expect.stringMatching(/\| lead \| Mal \|[^]*\(red\)/),
    ])
  })

  test('names the team for its project, not for the folder that it was cloned to', async () => {
    const { squad } = await migrated({
      '.squad/team.md': '# Squad Team\n\n> tide-tables\n\n## Members\n\n| Name | Role |\n|---|---|\n| Mal | Lead |\n',
    })
    expect([squad.team.name, squad.team.description]).toEqual(['tide-tables', undefined])
  })

  test('--dry-run names the same changes, and writes nothing', async () => {
    const project = repo(FILES)
    const before = project.snapshot()
    const planned = await project.json('migrate', '--dry-run')
    expect([planned.written, project.snapshot()]).toEqual([false, before])
    expect((await migrateProject({ cwd: project.root })).changes).toEqual(planned.changes)
  })

  test('moves .ai-team, and the folders whose names cannot be ids', async () => {
    const { project, agents, squad, backup } = await migrated(
      markdownTeam('.ai-team', {
        'agents/Zoë W/Charter.md': '# Zoë W — Mate\n\nRead .ai-team/decisions.md.',
        'agents/Zoë W/History.md': 'Learned.',
        'agents/Ralph/history.md': 'Watched.',
      }),
    )
    expect(project.exists('.ai-team')).toBe(false)
    for (const [name, bytes] of Object.entries(MEMORY))
      expect([`.squad/${name}`, `${backup}/.ai-team/${name}`].map(path => readFileSync(project.path(path)))).toEqual([
        bytes,
        bytes,
      ])
    expect([
      agents['zoe-w'].name,
      project.read('.squad/agents/zoe-w/history.md'),
      project.read('.squad/agents/ralph/history.md'),
    ]).toEqual(['Zoë W', 'Learned.', 'Watched.'])
    expect(squad.team.projectContext).toContain('wherever a charter says `.ai-team/`')
  })

  test('drops nobody where a defineSquad config and the Markdown disagree', async () => {
    const { agents, squad, said } = await migrated({
      ...markdownTeam('.squad', {
        'agents/mal/charter.md': `${NOTICE}# Mal — Lead\n\n> Has the last word.\n\nAdded by hand.\n`,
      }),
      'squad.config.ts': sdkConfig(`{
        agents: [{ name: 'mal', role: 'Captain', description: 'Has the last word.', charter: 'Keep flying.' }, { name: 'inara', role: 'Docs' }, { name: 'jayne', role: 'Security' }],
        routing: { rules: [{ pattern: /guide/i, agents: ['@inara', '@river tam'], priority: 1 }] },
        skills: [{ name: 'retries', description: 'Retrying', content: 'Three times.' }],
        hooks: { blockedCommands: ['rm -rf'] },
      }`),
    })
    expect(agents.mal).toMatchObject({
      role: 'Lead',
      charter: '# Mal — Lead\n\n> Has the last word.\n\nAdded by hand.\n\nKeep flying.',
    })
    expect([agents.inara.status, agents.jayne.status, agents.kaylee.status]).toEqual(['active', 'retired', 'active'])
    expect(squad.routing.rules).toContainEqual(
      expect.objectContaining({ pattern: /guide/i, agents: ['inara', 'river-tam'], priority: 1 }),
    )
    expect([squad.skills.map(({ id }) => id), squad.hooks.blockedCommands]).toEqual([['retries-config'], ['rm -rf']])
    expect(said).toMatch(
      /Inara: not on the roster, but in the old config[^]*Kaylee, River Tam: on the roster but not in the old config/,
    )
  })

  test('knows an agent of the old config by the name that casting gave it', async () => {
    const { squad } = await migrated({
      ...markdownTeam('.squad', {
        'casting/registry.json': '{"agents":{"engineer":{"persistent_name":"Kaylee","universe":"Firefly"}}}',
      }),
      'squad.config.ts': sdkConfig(
        "{ agents: [{ name: 'engineer' }], routing: { defaultAgent: '@engineer' }, ceremonies: [{ name: 'Sync', participants: ['@engineer'] }] }",
      ),
    })
    expect(squad.cast.map(({ id }) => id)).toEqual(['mal', 'kaylee', 'river-tam', 'Wash'])
    expect([squad.routing.defaultAgent, squad.ceremonies.at(-1).participants]).toEqual(['kaylee', ['kaylee']])
  })

  test('takes a team that build took over first', async () => {
    const project = repo({
      'squad.config.ts': sdkConfig("{ agents: [{ name: 'api', role: 'Backend', charter: 'Guard the ledger.' }] }"),
    })
    await buildProject({ cwd: project.root })
    const { squad } = await migrateProject({ cwd: project.root })
    expect(squad.agents[0]).toMatchObject({ copilotName: 'api', charter: 'Guard the ledger.' })
    expect([project.read('squad.config.ts').includes('bradygaster'), squad.routing.notes]).toEqual([false, undefined])
  })

  test("an agent's file of the user's keeps its name, whatever the case of its ending", async () => {
    const { agents } = await migrated({
      ...markdownTeam('.squad'),
      '.github/agents/mal.AGENT.md': '---\ndescription: Mine\n---\nMine.',
    })
    expect(agents.mal.copilotName).toBe('squad-mal')
  })

  test('replaces no file that it did not convert, and the real Copilot loads every agent', async () => {
    const mine = {
      '.github/agents/mal.agent.md': '---\ndescription: Mine\n---\nMine.',
      'squad/charters/kaylee.md': 'Mine too.',
    }
    const { project } = await migrated({
      ...markdownTeam('.squad', {
        'agents/research/charter.md': '# Research — Scout',
        'manifest.json': '{"name":"tides"}',
      }),
      ...mine,
    })
    expect([...Object.keys(mine), '.squad/manifest.original.json'].map(project.read)).toEqual([
      ...Object.values(mine),
      '{"name":"tides"}',
    ])

    const model = await scriptModel(project, () => 'Hello.')
    await copilot(project, 'Hello', '--agent', 'squad')
    const loaded = model.requests[0].body.tools.find(tool => tool.function?.name === 'task').function.parameters
      .properties.agent_type.enum
    expect(loaded).toEqual(
      expect.arrayContaining(['mal', 'squad-mal', 'kaylee', 'Wash', 'research-agent', 'scribe', 'ralph']),
    )
  })

  test.each([
    ['ts', "import 'dotenv/config'", 'dotenv/config, which is not installed, so it was read', ['npm publish']],
    ['mjs', "import dotenv from 'dotenv'\nimport { z } from 'zod'\ndotenv.config()", 'dotenv, zod', ['npm publish']],
    [
      'ts',
      "import { org } from '@acme/team'\nconsole.assert(`${org}`)",
      '@acme/team, which is not installed, and fails',
      [],
    ],
  ])('reads what it can of a .%s config with %j', async (extension, imports, words, blocked) => {
    const { agents, squad, said } = await migrated({
      ...markdownTeam(),
      [`squad.config.${extension}`]: `${imports}\n${sdkConfig("{ hooks: { blockedCommands: ['npm publish'] } }")}`,
    })
    expect([agents.mal.role, squad.hooks.blockedCommands]).toEqual(['Lead', blocked])
    expect(said).toContain(words)
  })

  test('carries or explains every file and key of a 2.0 tree', async () => {
    const managed = '<!-- Generated by Squad. Managed file: do not edit. -->\n'
    const left = {
      '.squad/squad.mjs': '// Generated by Squad. Managed file',
      '.squad/governance/lockouts.json':
        '{"subjects":[{"subject":"tides","state":"locked"},{"subject":"old","state":"cleared"}]}',
      '.kiro/agents/squad.json': '{}',
      '.codex/config.toml': '[mcp_servers.squad_state]',
      '.cursor/rules/squad.mdc': managed,
      'opencode.jsonc': '{"mcp":{"squad_state":{}}}',
      'GEMINI.md': 'Ours.\n<!-- squad:begin:antigravity -->\nIts.\n<!-- squad:end:antigravity -->\n',
      '.mcp.json': '{"mcpServers":{"squad_state":{"args":[".squad/squad.mjs"]}}}',
    }
    const carried = {
      '.claude/agents/mal.md': managed,
      '.claude/skills/reflect/SKILL.md': managed,
      '.claude/.squad-permissions.json': '{}',
      '.codex/agents/squad.toml': '# Generated by Squad. Managed file',
      '.claude/settings.json': '{"agent":"squad:squad"}',
      'AGENTS.md': 'Ours.\n<!-- squad:begin:codex -->\nIts.\n<!-- squad:end:codex -->\n',
      'CLAUDE.md': '<!-- squad:begin -->\nIts.\n<!-- squad:end -->\n',
    }
    const { project, agents, said } = await migrated({
      ...markdownTeam('.squad', {
        'team.md': `${ROSTER}\n## Built-in Support Agents\n\n| Name | Role |\n|-|-|\n| Ralph | Work Monitor |\n| Fact Checker | Verifier |\n`,
        'config.json': JSON.stringify({
          clients: ['claude', 'kiro', 'codex'],
          claudePlugin: true,
          defaultReasoningEffort: 'high',
          agentReasoningEffortOverrides: { Mal: 'low', nobody: 'low' },
          invented: 1,
        }),
        'casting/registry.json': JSON.stringify({
          schema: 'squad-agent-provenance/v1',
          agents: { wash: { display_name: 'Hoban', role: 'Pilot', universe: 'cli-cast' } },
        }),
        'casting/registry-history.commit.json': '{}',
        'templates/charter.md': '',
      }),
      ...left,
      ...carried,
      '.claude/agents/mine.md': 'Mine.',
      '.claude/agents/kaylee.md': 'Mine too.',
    })
    expect([agents.Wash.name, project.read('squad.config.ts')]).toEqual([
      'Hoban',
      expect.not.stringContaining('cli-cast'),
    ])
    expect(['mal', 'fact-checker'].map(id => agents[id].reasoningEffort)).toEqual(['low', 'high'])
    expect(project.exists('.squad/casting/registry-history.commit.json')).toBe(false)
    expect(Object.keys(left).map(project.read)).toEqual(Object.values(left))
    const keys = [...Object.keys(carried), 'the client kiro', 'claudePlugin', 'Overrides.nobody', 'invented', 'schema']
    const rest = ['registry-history.commit.json', 'templates/', 'identity/', 'Fact Checker: built', 'in force: tides.']
    expect([...Object.keys(left), ...keys, ...rest].filter(words => !said.includes(words))).toEqual([])
    expect(said).not.toContain('mine.md')

    expect(project.read('squad.config.ts')).toContain("hosts: ['claude', 'codex']")
    const [backup] = project.list('.squad/backup')
    expect(project.snapshot(`.squad/backup/${backup}`)).toMatchObject(carried)
    expect(Object.keys(carried).filter(project.exists)).toEqual([
      '.claude/agents/mal.md',
      '.claude/settings.json',
      'AGENTS.md',
    ])
    expect(project.read('.claude/agents/mal.md')).toContain('Generated by squadkit')
    expect(project.read('AGENTS.md')).toMatch(/^Ours\.\n\n<!-- >>> squadkit/)
    expect(['kaylee', 'squad-kaylee'].map(name => project.read(`.claude/agents/${name}.md`))).toEqual([
      'Mine too.',
      expect.stringContaining('You are Kaylee'),
    ])
  })

  test('tells of a model in the config that the charter does not name', async () => {
    const { project } = await migrated(
      markdownTeam('.squad', { 'config.json': '{"agentModelOverrides":{"Kaylee":"gpt-5.5"}}' }),
    )
    expect(project.read('.squad/agents/kaylee/charter.md')).toMatch(
      /claude-sonnet-4\.6[^]*## Model in effect[^]*gpt-5\.5/,
    )
  })
})

describe('a migration that cannot be done leaves the tree as it was', () => {
  test.each(
    Object.entries({
      'is not valid JSON': markdownTeam('.squad', { 'casting/registry.json': '{"agents":' }),
      'has a merge conflict': markdownTeam('.squad', { 'routing.md': '<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n' }),
      'There is no agent': { '.squad/team.md': '# Team\n\nTo be decided.' },
      'There is no team': { 'README.md': '' },
      'cannot import "./gone"': { ...markdownTeam(), 'squad.config.ts': `import './gone'\n${OLD_CONFIG}` },
      'move the config away': { ...markdownTeam(), 'squad.config.ts': config("{ agents: { a: { role: 'A' } } }") },
      'has to be a folder': { ...markdownTeam(), '.github/agents': '' },
      // This one is found only when the config is read back, after everything was written.
      'larger than the limit': markdownTeam('.ai-team', { 'agents/mal/charter.md': `    ${'é'.repeat(1_100_000)}` }),
    }),
  )('%s', async (words, files) => {
    const project = repo(files)
    const before = [project.snapshot(), project.list('.')]
    const error = await migrateProject({ cwd: project.root }).catch(thrown => thrown)
    expect(`${error.message} ${error.hint}`).toContain(words)
    expect([project.snapshot(), project.list('.')]).toEqual(before)
  })

  test('export, which would leave the Markdown out', async () => {
    const project = repo({ ...markdownTeam(), 'squad.config.ts': sdkConfig("{ agents: [{ name: 'mal' }] }") })
    const { code, stderr } = await project.squad('export')
    expect([code, stderr.includes('`squad migrate`'), project.exists('squad-export.json')]).toEqual([1, true, false])
  })

  test('a charter that is a link', async () => {
    const project = repo({ ...markdownTeam(), 'docs/mal.md': '# Mal' })
    project.remove('.squad/agents/mal/charter.md')
    symlinkSync('../../../docs/mal.md', project.path('.squad/agents/mal/charter.md'))
    await expect(migrateProject({ cwd: project.root })).rejects.toThrow('is a link')
    expect(project.read('docs/mal.md')).toBe('# Mal')
  })
})
