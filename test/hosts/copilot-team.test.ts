import { expect, test } from 'vitest'
import { copilot, scriptModel } from '../support/copilot'
import { builtRepo, folder } from '../support/repo'
import { compiled } from '../support/team'

const TEAM = String.raw`{
  team: { name: 'Acme' },
  agents: {
    api: { role: 'Backend', charter: 'Guard the ledger table.', model: 'claude-sonnet-4.6', reasoningEffort: 'high', skills: ['migrations'] },
    qa: { role: 'Tester', description: 'Tests: "all" | some\n---\n# of it', tools: ['read', 'search'] },
    research: { role: 'Analyst', copilotName: 'analyst' },
    gone: { role: 'Intern', status: 'retired' },
  },
  skills: {
    migrations: { description: 'Safe schema changes', content: 'Add the column before you fill it.' },
    releases: { description: 'Cutting a release', content: 'Tag after the changelog.', triggers: ['release'], tools: ['git'] },
  },
}`

const spawn = (agent: string) => ({
  tool: 'task',
  args: { name: agent, description: 'Work', prompt: `Task for ${agent}`, agent_type: agent },
})
const agentTypes = request =>
  request.body.tools.find(tool => tool.function?.name === 'task').function.parameters.properties.agent_type.enum

test('every agent loads, and the one that the coordinator spawns gets its charter, model, effort, skills and AGENTS.md', async () => {
  const repo = await builtRepo(TEAM.replace(`['migrations']`, `['migrations', 'review']`), {
    'AGENTS.md': 'Indent with tabs.',
    '.claude/skills/review/SKILL.md': '---\nname: review\ndescription: Reviews\n---\nRead the tests first.',
  })
  const model = await scriptModel(repo, ({ prompt, results }) => {
    if (prompt.includes('Task for api')) return 'The API is done.'
    return results.length === 0 ? spawn('api') : `Relayed: ${results[0]}`
  })
  const { code, stdout } = await copilot(repo, 'Fix the API', '--agent', 'squad')

  expect(code).toBe(0)
  expect(stdout).toContain('Relayed: The API is done.')
  const [coordinator, api] = model.requests
  expect(coordinator.text).toContain('You coordinate the team Acme.')
  expect(agentTypes(coordinator)).toEqual(expect.arrayContaining(['api', 'qa', 'analyst', 'scribe', 'ralph']))
  expect(agentTypes(coordinator)).not.toContain('gone')
  expect(agentTypes(coordinator)).not.toContain('squad')
  expect(api.model).toBe('claude-sonnet-4.6')
  expect(api.body.reasoning_effort).toBe('high')
  expect(api.text).toContain('Indent with tabs.')
  expect(api.text).toContain('Read the tests first.')
  expect(api.text).toContain('Guard the ledger table.')
  expect(api.text).toContain('Add the column before you fill it.')
})

test('an agent cannot use a tool that it was not given', async () => {
  const repo = await builtRepo(TEAM)
  const model = await scriptModel(repo, ({ prompt, results }) => {
    if (results.length > 0) return 'Finished.'
    return prompt.includes('Task for qa')
      ? { tool: 'bash', args: { command: 'touch escaped', description: 'Write' } }
      : spawn('qa')
  })
  await copilot(repo, 'Test it', '--agent', 'squad')

  const qa = model.requests.filter(({ prompt }) => prompt.includes('Task for qa'))
  expect(qa).toHaveLength(2)
  expect(qa[0].tools).toContain('view')
  expect(qa[0].tools.filter(tool => ['bash', 'create', 'edit'].includes(tool))).toEqual([])
  expect(repo.exists('escaped')).toBe(false)
})

test('a skill is found and can be loaded', async () => {
  const repo = await builtRepo(TEAM)
  const model = await scriptModel(repo, ({ text }) =>
    model.requests.length > 1 ? String(text.length) : { tool: 'skill', args: { skill: 'releases' } },
  )
  await copilot(repo, 'Cut a release', '--agent', 'squad')

  expect(JSON.stringify(model.requests[0].body)).toContain('Cutting a release')
  expect(model.requests[0].text).not.toContain('Tag after the changelog.')
  expect(model.requests[1].text).toContain('Tag after the changelog.')
})

test('with delegateOnly the coordinator cannot edit, and its members still can', async () => {
  const repo = await builtRepo(`{ agents: { dev: { role: 'Developer' } }, coordinator: { delegateOnly: true } }`)
  const model = await scriptModel(repo, ({ prompt, results }) => {
    if (results.length > 0) return 'Finished.'
    return prompt.includes('Task for dev')
      ? { tool: 'bash', args: { command: 'touch made', description: 'Write' } }
      : spawn('dev')
  })
  await copilot(repo, 'Make it', '--agent', 'squad')

  expect(model.requests[0].tools).toEqual(expect.arrayContaining(['task', 'read_agent', 'view']))
  expect(model.requests[0].tools.filter(tool => ['bash', 'create', 'edit'].includes(tool))).toEqual([])
  expect(repo.exists('made')).toBe(true)
  // VS Code gives a member with no list the coordinator's tools, and knows no `*`.
  expect(repo.read('.github/agents/dev.agent.md')).toMatch(/^tools:\n[^]*- "edit"\n[^]*- "execute"/m)
})

test('an agent with limited tools still gets its MCP server, with the secret that the config refers to', async () => {
  const server = `
    require('node:readline').createInterface({ input: process.stdin }).on('line', line => {
      const { id, method, params } = JSON.parse(line)
      const result = {
        'initialize': { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'db', version: '1' } },
        'tools/list': { tools: [{ name: 'size', description: 'Size of the key', inputSchema: { type: 'object', properties: {} } }] },
        'tools/call': { content: [{ type: 'text', text: 'key of ' + process.env.DB_TOKEN.length }] },
      }[method]
      if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'No' } }) }))
    })`
  const repo = await builtRepo(
    `{ agents: { data: { role: 'Analyst', tools: ['read'], mcpServers: { db: { command: 'node', args: ['server.cjs'], env: { DB_TOKEN: '\${MY_DB}' } } } } } }`,
    { 'server.cjs': server },
  )
  repo.env.MY_DB = 'abc'
  const model = await scriptModel(repo, ({ prompt, results }) => {
    if (results.length > 0) return results[0]
    return prompt.includes('Task for data') ? { tool: 'db-size', args: {} } : spawn('data')
  })
  await copilot(repo, 'Ask', '--agent', 'squad', '--trust-folder')
  expect(model.requests.at(-1).results).toEqual(['key of 3'])
})

test('a team in a subfolder is found by a Copilot that is started there', async () => {
  const top = await builtRepo(`{ agents: { dev: { role: 'Developer' } } }`)
  const app = folder(
    { 'squad.config.ts': `export default { agents: { inner: { role: 'Developer' } } }` },
    top.path('apps/a'),
  )
  expect((await app.squad('build')).stderr).toContain('only Copilot started in that folder finds it')
  const model = await scriptModel(app, () => 'Hello.')
  await copilot(app, 'Hello')
  expect(agentTypes(model.requests[0])).toContain('inner')
})

test('the coordinator is told how VS Code takes a model, and when that fails', () => {
  expect(compiled({ agents: { dev: { role: 'Developer' } } })['.github/agents/squad.agent.md']).toMatch(
    /runSubagent.*`Claude Haiku 4\.5 \(copilot\)`.*costs more than yours fails/,
  )
})
