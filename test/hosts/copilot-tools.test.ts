import { describe, expect, test } from 'vitest'
import { commandLine } from '../../src/hosts/copilot/flags'
import { copilotHost } from '../../src/hosts/copilot/host'
import { toolsAskedFor } from '../../src/hosts/copilot/tools'
import { newOwner } from '../../src/io/owner'
import { agentOrCoordinator } from '../../src/model'
import { AGENTS, teamFor } from '../support/agent'
import { bash, COPILOT, copilot, report, scriptModel } from '../support/copilot'
import { builtRepo, folder } from '../support/repo'
import { team } from '../support/team'

const SHELL = ['bash', 'list_bash', 'read_bash', 'stop_bash']
const SKILL = '---\nname: mine\ndescription: How I work\n---\nSlowly.\n'

/** An MCP server with one tool. */
const SERVER = `
  import { createInterface } from 'node:readline'
  const tools = [{ name: 'look', inputSchema: { type: 'object' } }]
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, method, params } = JSON.parse(line)
    const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 's', version: '1' } }
    const result = { initialize: hello, 'tools/list': { tools } }[method] ?? { content: [{ type: 'text', text: 'Seen.' }] }
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }))
  }`

const withCopilot = (settings = {}, files = {}) => builtRepo(teamFor({ command: [COPILOT] }, settings), files)

describe('what reaches the model', () => {
  test('a worker has files, search and the shell in little over half the characters, and a reviewer only reads', async () => {
    const project = await withCopilot({ run: { reviewer: 'lead' } })
    const model = await scriptModel(project, ({ prompt, results }) => {
      if (prompt.includes('# Review')) return report({ outcome: 'approved' })
      return results.length > 0 || prompt.includes('unaided') ? 'Done.' : bash('touch a')
    })
    expect((await project.json('run', 'Add a')).outcome).toBe('done')
    const [work, , review] = model.requests
    expect(work.tools.toSorted()).toEqual([...SHELL, 'create', 'edit', 'glob', 'grep', 'view'].sort())
    expect(review.tools).toEqual(['view', 'grep', 'glob'])

    await copilot(project, 'Add a, unaided', '--agent', 'dev', '--model', work.model)
    expect(work.size / model.requests.at(-1).size).toBeLessThan(0.56)
  })

  test("a worker keeps its model's patch tool, its skills, and the MCP servers of its config, workspace and user", async () => {
    const home = folder({ 'server.mjs': SERVER })
    const server = { command: process.execPath, args: [home.path('server.mjs')] }
    home.write('mcp-config.json', JSON.stringify({ mcpServers: { user: { ...server, tools: ['*'] } } }))
    const project = await withCopilot(
      {
        agents: { dev: { ...AGENTS.dev, model: 'gpt-5.4', mcpServers: { own: server } } },
        skills: { money: { description: 'Amounts', content: 'Use cents.' } },
        run: { copilotFlags: ['--excluded-tools', 'glob'] },
      },
      { '.mcp.json': JSON.stringify({ mcpServers: { workspace: server } }) },
    )
    Object.assign(project.env, { COPILOT_HOME: home.root, GITHUB_COPILOT_PROMPT_MODE_WORKSPACE_MCP: 'true' })
    const calls = [
      ...['own', 'workspace', 'user'].map(name => ({ tool: `${name}-look`, args: {} })),
      { tool: 'skill', args: { skill: 'money' } },
    ]
    const model = await scriptModel(project, () => (model.requests.length === 1 ? calls : 'Done.'))
    await project.squad('run', 'Look')

    const [{ tools }, { text }] = model.requests
    expect(tools.filter(tool => !tool.includes('-look')).sort()).toEqual(
      [...SHELL, 'apply_patch', 'rg', 'skill', 'view'].sort(),
    )
    expect(text.match(/Seen\./g)).toHaveLength(3)
    expect(text).toContain('Use cents.')
  })

  test.each([
    ['a member who is told to consult another', { rules: [{ pattern: 'total', agents: ['dev', 'qa'] }] }],
    ['the coordinator', { rules: [{ pattern: 'total', agents: ['coordinator'] }] }],
  ])('%s can start an agent, which has the tools of its own config', async (_, routing) => {
    const project = await withCopilot({ routing, agents: { ...AGENTS, qa: { ...AGENTS.qa, tools: ['read', 'todo'] } } })
    const model = await scriptModel(project, ({ prompt, results }) =>
      prompt.includes('Your view?') || results.length > 0
        ? 'Round down.'
        : { tool: 'task', args: { name: 'qa', description: 'Ask', prompt: 'Your view?', agent_type: 'qa' } },
    )
    await project.squad('run', 'Fix the total')
    const [first, started, last] = model.requests
    expect(first.tools).toContain('read_agent')
    expect(started.tools).toEqual(expect.arrayContaining(['view', 'update_todo']))
    expect(last.results).toEqual([expect.stringContaining('Round down.')])
  })

  test("a selection has the coordinator's instructions, and no tools or AGENTS.md", async () => {
    const settings = { coordinator: { instructions: 'Spare the lead.' } }
    const project = await withCopilot(settings, {
      'AGENTS.md': 'Indent by tabs.',
      '.github/skills/mine/SKILL.md': SKILL,
    })
    const model = await scriptModel(project, () => 'dev')
    const squad = team(JSON.parse(teamFor({ command: [COPILOT] }, settings)))
    const runner = await copilotHost.unattended.openRunner({
      command: [COPILOT],
      root: project.root,
      squad,
      owner: newOwner(),
      extraEnv: () => project.env,
    })
    const answer = await runner.invoke({
      purpose: 'select',
      readOnly: true,
      agent: agentOrCoordinator(squad, 'coordinator'),
      prompt: 'Who?',
      cwd: project.root,
      conversation: crypto.randomUUID(),
      signal: new AbortController().signal,
      onProgress() {},
    })
    expect(answer).toMatchObject({ reply: 'dev', failure: undefined })
    expect(model.requests).toMatchObject([{ tools: [], text: expect.stringContaining('Spare the lead.') }])
    expect(model.requests[0].text).not.toContain('Indent by tabs.')
  })
})

describe('what a worker is denied', () => {
  function deniedTo({ tools = undefined, config = {}, flags = [], files = {}, env = {} }) {
    const home = folder(files)
    const squad = team({ agents: { dev: { role: 'Dev', tools } }, ...config })
    const call = { purpose: 'work', agent: squad.agents[0], cwd: home.path('repo/app'), conversation: 'c' }
    const asked = toolsAskedFor(squad, call, { HOME: home.path('user'), ...env })
    const line = commandLine(call, { command: ['copilot'], flags }, 'usage', [], asked)
    return /--excluded-tools=(\S+)/.exec(line.join(' '))?.[1].split(',') ?? []
  }
  const keptBy = setting => deniedTo({}).filter(tool => !deniedTo(setting).includes(tool))

  test.each([
    [{ tools: ['read', 'edit', 'execute'] }, []],
    [{ tools: ['agent'] }, ['task', 'read_agent', 'list_agents', 'write_agent']],
    [{ tools: ['TodoWrite'] }, ['sql', 'update_todo']],
    [
      { config: { skills: { s: { description: 'S', content: 'S', tools: ['session_store_sql'] } } } },
      ['session_store_sql'],
    ],
    [{ flags: ['--fleet'] }, ['task', 'read_agent', 'list_agents', 'sql', 'update_todo']],
  ])('%j keeps %j', (setting, kept) => expect(keptBy(setting)).toEqual(kept))

  test.each([{ tools: ['*'] }, { flags: ['--available-tools', 'sql'] }])('%j is denied nothing', setting =>
    expect(deniedTo(setting)).toEqual([]),
  )

  test.each([
    { files: { 'repo/app/.agents/skills/mine/SKILL.md': SKILL } },
    { files: { 'repo/.claude/commands/mine.md': SKILL } },
    { files: { 'repo/.github/copilot/settings.json': '{ "enabledPlugins": { "a@b": true } }' } },
    { files: { 'user/.copilot/skills/mine/SKILL.md': SKILL } },
    { files: { 'user/.agents/skills/mine/SKILL.md': SKILL } },
    { files: { 'user/.copilot/installed-plugins/a/plugin.json': '{}' } },
    { files: { 'user/.copilot/settings.json': '{ "skillDirectories": ["/skills"] }' } },
    { env: { COPILOT_SKILLS_DIRS: '/skills' } },
    { flags: ['--plugin-dir', '/plugin'] },
  ])('a skill from %j keeps the skill tool', setting => expect(keptBy(setting)).toEqual(['skill']))
})
