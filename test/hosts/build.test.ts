import { execFileSync } from 'node:child_process'
import { mkdirSync, symlinkSync } from 'node:fs'
import yaml from 'js-yaml'
import { parse as parseToml } from 'smol-toml'
import { describe, expect, test } from 'vitest'
import { readFrontmatter } from '../../src/text'
import { repoWithAgent } from '../support/agent'
import { builtRepo, config, program, putOnPath, repo } from '../support/repo'
import { compiled, resolve } from '../support/team'
import { onGitHub } from '../support/watch'

const ALL = ['copilot', 'claude', 'codex', 'opencode', 'gemini', 'cursor']
const DEV = { role: 'Developer' }
const fieldsOf = (files, path) => (path.endsWith('.toml') ? parseToml(files[path]) : readFrontmatter(files[path]).data)

async function warningsOf(settings) {
  const { warnings } = await repo({
    'squad.config.ts': config(JSON.stringify({ agents: { dev: DEV }, ...settings })),
  }).json('build')
  return warnings.map(({ key, message }) => `${key}: ${message}`)
}

describe('files', () => {
  test("a host has only its own, and another beside it leaves Copilot's agents as they are", () => {
    const foldersOf = hosts => [
      ...new Set(Object.keys(compiled({ hosts, agents: { dev: DEV } })).map(path => path.split('/')[0])),
    ]
    expect(foldersOf(undefined)).toEqual(['.gitattributes', '.github', '.gitignore', '.squad'])
    expect(foldersOf(['claude'])).toEqual(['.claude', '.gitattributes', '.gitignore', '.squad'])
    const ofCopilot = hosts =>
      Object.entries(compiled({ hosts, agents: { dev: DEV } })).filter(([path]) => path.startsWith('.github'))
    expect(ofCopilot(ALL)).toEqual(ofCopilot(undefined))
  })

  test.each([
    [ALL, ['.agents', '.claude', '.github']],
    [['opencode', 'cursor', 'claude'], ['.claude']],
    [['opencode', 'gemini', 'codex'], ['.agents']],
  ])('a skill is in as few folders as serve %j', (hosts, folders) => {
    const files = compiled({
      hosts,
      agents: { dev: DEV },
      skills: { money: { description: 'Amounts', content: 'Cents.' } },
    })
    expect(Object.keys(files).filter(path => /^(?!\.squad).*SKILL/.test(path))).toEqual(
      folders.map(top => `${top}/skills/money/SKILL.md`),
    )
  })

  test('tools are in the words of each host, with no key that would have the agent dropped', () => {
    const db = { url: 'https://example.com/mcp', headers: { Authorization: 'Bearer ${DB_TOKEN}' }, tools: ['look'] }
    const files = compiled({
      hosts: ALL,
      agents: { dev: { ...DEV, tools: ['view', 'search'], mcpServers: { db } }, qa: DEV },
    })
    expect(fieldsOf(files, '.claude/agents/dev.md')).toMatchObject({
      tools: ['Read', 'Skill', 'Grep', 'Glob', 'mcp__db__look'],
      'user-invocable': false,
    })
    expect(fieldsOf(files, '.claude/agents/qa.md').disallowedTools).toEqual(['mcp__db'])
    expect(Object.keys(fieldsOf(files, '.codex/agents/dev.toml'))).toEqual([
      'name',
      'description',
      'developer_instructions',
    ])
    expect(fieldsOf(files, '.opencode/agents/dev.md').permission).toMatchObject({
      edit: 'deny',
      bash: 'deny',
      'db_*': 'deny',
      db_look: 'allow',
    })
    expect(fieldsOf(files, '.gemini/agents/dev.md')).toEqual({
      name: 'dev',
      description: expect.any(String),
      tools: ['read_file', 'list_directory', 'grep_search', 'glob', 'mcp_db_look'],
    })
    expect(['dev', 'qa'].map(id => fieldsOf(files, `.cursor/agents/${id}.md`).readonly)).toEqual([true, undefined])

    expect(parseToml(files['.codex/config.toml']).mcp_servers.db).toEqual({
      url: db.url,
      bearer_token_env_var: 'DB_TOKEN',
      enabled_tools: ['look'],
    })
    expect(
      ['.mcp.json', '.opencode/opencode.json', '.gemini/settings.json', '.cursor/mcp.json'].map(
        path => /Bearer [^"]+/.exec(files[path])[0],
      ),
    ).toEqual(['Bearer ${DB_TOKEN}', 'Bearer {env:DB_TOKEN}', 'Bearer ${DB_TOKEN}', 'Bearer ${env:DB_TOKEN}'])
  })

  test("a user's text stays text", () => {
    const text = 'A "b" \\n """"" \'\'\' \\\n---\n[table]\u007F ${line}\t😀 ends in "'
    const files = compiled({ hosts: ALL, agents: { dev: { ...DEV, description: text, charter: text } } })
    expect(fieldsOf(files, '.codex/agents/dev.toml')).toMatchObject({
      description: text,
      developer_instructions: expect.stringContaining(text),
    })
    for (const host of ['claude', 'opencode', 'gemini', 'cursor'])
      expect(fieldsOf(files, `.${host}/agents/dev.md`).description).toBe(text)
    expect(readFrontmatter(files['.gemini/agents/dev.md']).body, 'Gemini CLI would take it for an input').not.toContain(
      '${line}',
    )
  })
})

describe('models', () => {
  const modelsOf = (model, settings = {}) => {
    const files = compiled({ hosts: ALL, agents: { dev: { ...DEV, model } }, ...settings })
    const paths = [
      '.github/agents/dev.agent.md',
      '.claude/agents/dev.md',
      '.codex/agents/dev.toml',
      '.opencode/agents/dev.md',
      '.gemini/agents/dev.md',
    ]
    return paths.map(path => fieldsOf(files, path).model)
  }

  test.each([
    ['claude-haiku-4.5', ['claude-haiku-4.5', 'haiku', 'gpt-6-luna', undefined, 'flash']],
    ['gpt-4.1', ['gpt-4.1', undefined, undefined, undefined, undefined]],
    ['opus', [undefined, 'opus', 'gpt-6.3-astra', undefined, 'pro']],
    ['our-own', ['our-own', undefined, undefined, undefined, undefined]],
    [{ preferred: 'gpt-5.4', fallback: ['haiku', 'acme/big'] }, ['gpt-5.4', 'haiku', 'gpt-6.2-sol', 'acme/big', 'pro']],
  ])('%j goes only to a host that has it, and the others get its tier', (model, expected) => {
    expect(modelsOf(model)).toEqual(expected)
  })

  test.each(['opencode', 'gemini', 'cursor'])("the tiers of %s give a member's file its model", host => {
    const models = { [host]: { premium: ['acme/big'] } }
    const files = compiled({ hosts: [host], models, agents: { dev: { ...DEV, model: 'premium' } } })
    expect(fieldsOf(files, `.${host}/agents/dev.md`).model).toBe('acme/big')
  })

  test("no file of another host has one of Copilot's ids, and each host's tiers can be replaced or added to", () => {
    const models = {
      tiers: { fast: ['gpt-5-mini'] },
      claude: { fast: ['claude-haiku-4-5'] },
      codex: { fast: { append: ['ours'] } },
    }
    const settings = { hosts: ALL, models, agents: { dev: { ...DEV, model: 'claude-opus-4.8' } } }
    const others = Object.entries(compiled(settings)).filter(([path]) => !/^\.github|^\.squad\/(?!guides)/.test(path))
    expect(
      others.filter(([, text]) => /claude-\w+-\d\.\d|gpt-5-mini|gpt-5\.4/.test(text)).map(([path]) => path),
    ).toEqual([])
    expect(modelsOf('fast', { models })[1]).toBe('claude-haiku-4-5')
    expect(resolve(settings).squad.models.codex.fast).toEqual(['gpt-6-luna', 'gpt-5.6-luna', 'ours'])
  })

  test('`route` names the model of the host that would run the agent, and --model has to be one of its own', async () => {
    const agents = { dev: DEV, qa: { ...DEV, host: 'codex' } }
    const project = await builtRepo(JSON.stringify({ hosts: ['cursor', 'claude'], agents }))
    const modelFor = async id => (await project.json('route', `@${id} fix the bug`)).model
    expect([await modelFor('dev'), await modelFor('qa')]).toEqual(['sonnet', 'gpt-6.2-sol'])
    expect(await project.squad('run', '@dev fix it', '--model', 'claude-opus-4.8')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("no model of Claude Code's"),
    })
  })
})

describe('what a host cannot honour', () => {
  const server = { command: 'db', env: { KEY: '${OTHER}' } }

  test.each([
    [
      { hosts: ['codex'], agents: { dev: { ...DEV, tools: ['read'] } } },
      "agents.dev.tools: Codex cannot limit a member's tools. This concerns dev.",
    ],
    [
      { hosts: ['codex'], agents: { dev: { ...DEV, mcpServers: { db: server } } } },
      'agents.dev.mcpServers.db: is left out in Codex',
    ],
    [
      { hosts: ['claude'], defaults: { reasoningEffort: 'none' } },
      'defaults.reasoningEffort: Claude Code has no effort below "low"',
    ],
    [
      { hosts: ['claude'], defaults: { model: 'gpt-5.4' } },
      `defaults.model: "gpt-5.4" is no model of Claude Code's, where dev gets its standard tier.`,
    ],
    [{ hosts: ['claude'], models: { tiers: { fast: ['a'] } } }, 'models.tiers: is for Copilot'],
    [{ models: { codex: { fast: ['a'] } } }, 'models.codex: is for Codex'],
    [{ hosts: ['claude'], run: { copilotFlags: '--yolo' } }, 'run.copilotFlags: is not passed to Claude Code'],
    [{ run: { host: 'codex' }, telemetry: { enabled: true } }, 'telemetry: does not switch on the export of Codex'],
    [
      { hosts: ['opencode'], agents: { dev: { ...DEV, model: 'fast' } } },
      'agents.dev.model: OpenCode has no models for the tiers',
    ],
    [
      { hosts: ['gemini'], hooks: { allowedWritePaths: ['src/**'] } },
      'hooks.allowedWritePaths: Gemini CLI does not tell a hook which agent writes',
    ],
    [{ hosts: ['cursor'], defaults: { model: 'standard' } }, 'defaults.model: Cursor has no model for'],
    [{ hosts: ['cursor'], hooks: { maxAskUser: 1 } }, 'hooks.maxAskUser: Cursor has no hook for questions'],
    [{ hosts: ['cursor'], coordinator: { delegateOnly: true } }, 'coordinator.delegateOnly: Cursor cannot take tools'],
  ])('%j is a warning', async (settings, words) => {
    expect(await warningsOf(settings)).toContainEqual(expect.stringContaining(words))
  })

  test('a plain team gets no warning, on any host', async () => {
    expect(await warningsOf({ hosts: ALL, hooks: { blockedCommands: ['npm publish'] } })).toEqual([])
  })

  test.each([
    [{ hosts: ['claud'] }, 'hosts[0]: cannot be "claud". Did you mean "claude"?'],
    [{ hosts: [] }, 'hosts: is empty'],
    [{ run: { host: 'gemini' } }, 'run.host: squadkit cannot run "gemini" unattended'],
    [{ run: { host: 'claude', agentCmd: 'my-agent' } }, 'run.agentCmd: does not start Claude Code'],
    [{ run: { host: 'claude', agentCmd: 'npx -p x claude --model=haiku' } }, 'run.agentCmd: has --model'],
    [{ hosts: ['cursor'], watch: { execute: true } }, 'hosts: has none that can work unattended'],
    [{ hosts: ['opencode'], agents: { build: DEV } }, 'agents.build: "build" is taken in OpenCode'],
    [{ hosts: ['gemini'], agents: { Dev: DEV } }, 'agents.Dev: would never load in Gemini CLI'],
    [{ hosts: ['claude'], agents: { squad: DEV } }, 'agents.squad: "squad" is taken'],
    [
      {
        hosts: ['claude'],
        agents: { a: { ...DEV, mcpServers: { db: server } }, b: { ...DEV, mcpServers: { db: { command: 'x' } } } },
      },
      "agents.b.mcpServers.db: differs from a's server",
    ],
    [{ run: { sandbox: { command: 'jail', read: ['a'] } } }, 'run.sandbox: cannot let folders into a wrapper'],
  ])('%j is an error', (settings, words) => {
    expect(resolve({ agents: { dev: DEV }, ...settings }).errors).toEqual([expect.stringContaining(words)])
  })

  test("Copilot's reserved names hold only for Copilot", () => {
    expect(resolve({ hosts: ['claude'], agents: { research: DEV } }).errors).toEqual([])
  })

  test('doctor has a row for each, and finds what would keep the team from loading', async () => {
    const project = await builtRepo(
      JSON.stringify({ hosts: ['claude', 'codex', 'gemini'], agents: { dev: { ...DEV, tools: ['read'] } } }),
      {
        '.claude/agents/other.md': '---\nname: dev\ndescription: Mine\n---\n',
        '.claude/settings.local.json': '{"disableAllHooks": true}',
        'AGENTS.md': 'Long.\n'.repeat(6000),
      },
    )
    project.env.PATH = program(
      'git',
      `#!/bin/sh\nexec ${execFileSync('which', ['git'], { encoding: 'utf8' }).trim()} "$@"`,
    ).root
    const { checks, clients } = await project.json('doctor')
    const said = checks.map(({ status, message }) => `${status} ${message}`).join('\n')
    expect(said).toMatch(
      /fault .claude\/agents\/other.md has the same name[^]*disableAllHooks[^]*fault Codex reads only 32 KiB[^]*Claude Code is not on PATH/,
    )
    expect(said).not.toContain('Copilot')
    expect(clients.map(({ client, tested, features }) => [client, tested, features.toolLimits])).toEqual([
      ['Claude Code', true, 'enforced'],
      ['Codex', true, "it cannot limit a member's tools"],
      ['Gemini CLI', false, 'yes'],
    ])
    expect(clients[2].features.memory).toContain('only for the main chat')
  })
})

test.each([
  ['gemini', { hook_event_name: 'BeforeAgent', session_id: 's', prompt: 'Fix it' }, 'so skip that step'],
  ['cursor', { conversation_id: 's' }, 'so still search the memory'],
])("%s's memory hook briefs the chat, and leaves the filing to Scribe", async (host, event, words) => {
  const project = await builtRepo(JSON.stringify({ hosts: [host], agents: { dev: DEV } }))
  mkdirSync(project.path('node_modules'), { recursive: true })
  symlinkSync(process.cwd(), project.path('node_modules/squadkit'))
  const answer = execFileSync(process.execPath, [`.${host}/hooks/squad-memory.cjs`], {
    cwd: project.root,
    input: JSON.stringify(event),
    encoding: 'utf8',
    env: project.env,
  })
  expect(answer).toContain(words)
  expect(answer).not.toContain('It also files')
})

describe('guards', () => {
  const guardOf = async (host: string) => {
    const project = await builtRepo(
      JSON.stringify({ hosts: [host], agents: { dev: DEV }, hooks: { blockedCommands: ['npm publish'] } }),
    )
    return (input, env = {}) =>
      execFileSync(process.execPath, [`.${host}/hooks/squad-guard.cjs`], {
        cwd: project.root,
        input: JSON.stringify(input),
        encoding: 'utf8',
        env,
      })
  }

  test.each([
    ['gemini', 'run_shell_command', 'write_file', { decision: 'deny' }],
    ['cursor', 'Shell', 'Write', { permission: 'deny' }],
  ])("%s's denies in the form of its documentation", async (host, runs, writes, denial) => {
    const ask = await guardOf(host)
    expect(JSON.parse(ask({ tool_name: runs, tool_input: { command: 'npm publish' } }))).toMatchObject(denial)
    expect(JSON.parse(ask({ tool_name: writes, tool_input: { file_path: '.codex/hooks.json' } }))).toMatchObject(denial)
    expect(ask({ tool_name: writes, tool_input: { file_path: 'src/a.ts' } })).toBe('')
  })

  test("Claude Code's answers only Claude Code, and in a run only the hook that the run gave", async () => {
    const ask = await guardOf('claude')
    const call = { tool_name: 'Bash', tool_input: { command: 'npm publish' } }
    const answers = [
      ask(call),
      ask(call, { CLAUDECODE: '1', COPILOT_CLI: '1' }),
      ask(call, { COPILOT_CLI: '1' }),
      ask({ ...call, timestamp: 'as in VS Code' }),
      ask({ ...call, cursor_version: '3' }),
      ask(call, { SQUAD_HOOKS: '1' }),
    ]
    expect(answers.map(Boolean)).toEqual([true, true, false, false, false, false])
  })

  test("a run delivers no change to any host's settings, whatever the team is built for", async () => {
    const paths = [
      '.mcp.json',
      '.codex/config.toml',
      '.claude/hooks/a.sh',
      '.cursor/hooks.json',
      '.gemini/settings.json',
      'opencode.json',
      '.opencode/plugins/a.js',
    ]
    const { project } = await repoWithAgent(
      `for (const path of ${JSON.stringify([...paths, 'AGENTS.md', '.cursor/rules/a.mdc'])}) write(path, '{}'); reply({ outcome: 'done' })`,
    )
    const { reason } = await project.json('run', 'Tidy up')
    expect(reason.match(/\S+(?= is one of the squad's own files)/g).toSorted()).toEqual(paths.toSorted())
  })
})

describe('who runs', () => {
  test("a member's host that is missing stops the run before it begins, and a team with none says so", async () => {
    const { project, agent } = await repoWithAgent('', { agents: { dev: DEV, lead: { ...DEV, host: 'codex' } } })
    expect((await project.squad('run', 'Fix it')).stderr).toMatch(/Codex is not installed[^]*@openai\/codex/)
    expect([agent.calls(), project.list('.squad/sessions')]).toEqual([[], []])
    const other = await builtRepo(JSON.stringify({ hosts: ['gemini'], agents: { dev: DEV } }))
    expect((await other.squad('run', 'Fix it')).stderr).toContain("None of this team's hosts can work unattended")
  })

  test('--host chooses who runs for watch, a ceremony and a resumed session too', async () => {
    const ceremonies = { retro: { participants: ['dev'], facilitator: 'lead' } }
    const { project } = await onGitHub("reply({ outcome: 'blocked', summary: 'Which one?' })", { ceremonies })
    await project.squad('run', 'Fix it')
    for (const command of ['watch --once', 'ceremony run retro', 'sessions resume --message This'])
      expect((await project.squad(...command.split(' '), '--host', 'codex')).stderr, command).toContain(
        'Codex is not installed',
      )
  })

  test.each([
    [['--host', 'claude', '--agent-cmd', 'other'], 'does not start Claude Code'],
    [['--host', 'claude', '--copilot-flags=--yolo'], 'is not passed to Claude Code'],
    [['--host', 'gemini'], 'copilot, claude'],
  ])('%j is refused', async (flags, words) => {
    const project = await builtRepo(JSON.stringify({ agents: { dev: DEV } }))
    expect(await project.squad('run', 'Fix it', ...flags)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(words),
    })
  })

  test('a lock on the host or the command holds against the other, a flag, and one agent', async () => {
    const preset = locked =>
      `export default ${JSON.stringify({ hosts: ['claude'], agents: { dev: DEV }, locked: [locked] })}`
    for (const locked of ['run.host', 'run.agentCmd']) {
      const project = repo({ 'org.ts': preset(locked) })
      const codeFor = async (settings, ...command) => {
        project.write('squad.config.ts', config(JSON.stringify({ extends: ['./org.ts'], ...settings })))
        return (await project.squad(...command)).stderr.includes('lock')
      }
      expect([
        await codeFor({ hosts: { append: ['codex'] } }, 'build'),
        await codeFor({ hosts: ['codex'] }, 'build'),
        await codeFor({ agents: { dev: { host: 'codex' } } }, 'build'),
        await codeFor({ run: { agentCmd: 'mine' } }, 'build'),
        await codeFor({}, 'run', 'Fix it', '--host', 'codex'),
        await codeFor({}, 'run', 'Fix it', '--agent-cmd', 'mine'),
      ]).toEqual([false, true, true, true, true, true])
    }
  })

  test("a lock on the tiers holds for another host's too", async () => {
    const project = repo({
      'org.ts': `export default ${JSON.stringify({ hosts: ['claude'], agents: { dev: DEV }, locked: ['models.tiers'] })}`,
      'squad.config.ts': config(`{ extends: ['./org.ts'], models: { claude: { premium: ['haiku'] } } }`),
    })
    expect((await project.squad('build')).stderr).toContain('takes the place of models.tiers.premium')
  })

  test('a workflow installs and signs in the hosts that run the team, and no other', () => {
    const agents = { dev: DEV, lead: { ...DEV, host: 'codex' } }
    const text = compiled({ hosts: ['claude', 'copilot'], agents, run: { sandbox: true }, watch: { actions: true } })[
      '.github/workflows/squad.yml'
    ]
    const { steps } = yaml.load(text).jobs.work
    expect(steps.flatMap(({ name }) => name ?? [])).toEqual([
      'Install squadkit',
      'Install Claude Code',
      'Install Codex',
      'Install bubblewrap',
      'Allow sandboxes',
      'Work on the issue',
    ])
    expect(steps.at(-1).env).toMatchObject({
      ANTHROPIC_API_KEY: '${{ secrets.ANTHROPIC_API_KEY }}',
      CODEX_API_KEY: '${{ secrets.OPENAI_API_KEY }}',
    })
    expect(text).not.toMatch(/copilot/i)
  })
})

test('doctor says when the AGENTS.md that build has made hides CLAUDE.md from OpenCode', async () => {
  const project = await builtRepo(JSON.stringify({ hosts: ['opencode', 'codex'], agents: { dev: DEV } }), {
    'CLAUDE.md': 'Ours.',
  })
  expect((await project.squad('doctor')).stdout).toContain('OpenCode no longer reads CLAUDE.md')
})

test('init proposes the hosts that the repository shows signs of, first one that is installed, and steps around their agents', async () => {
  const project = repo({
    'CLAUDE.md': 'Ours.',
    '.cursorrules': '',
    '.cursor/agents/lead.md': 'Mine.',
    '.gemini/styleguide.md': '',
  })
  const bin = putOnPath(project, 'claude', '')
  project.env.PATH = project.env.PATH.split(':')
    .filter(place => place === bin.root || !place.includes('node_modules'))
    .join(':')
  const { code, stdout } = await project.squad('init', '--yes')
  expect([code, stdout]).toEqual([0, expect.stringContaining('claude --agent squad')])
  expect(project.read('squad.config.ts')).toContain("hosts: ['claude', 'copilot', 'cursor']")
  expect([
    project.read('CLAUDE.md'),
    project.read('.cursor/agents/lead.md'),
    project.exists('.cursor/agents/squad-lead.md'),
  ]).toEqual(['Ours.', 'Mine.', true])

  const plain = repo({ 'AGENTS.md': 'Ours.' })
  await plain.squad('init', '--yes')
  expect(plain.read('squad.config.ts')).not.toContain('hosts')
})
