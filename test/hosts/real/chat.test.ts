import { mkdirSync, symlinkSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { bash, copilot } from '../../support/copilot'
import { chat, hasHosts, MCP_SERVER, scriptHosts, shell } from '../../support/hosts'
import { builtRepo, folder, PACKAGE_ROOT } from '../../support/repo'

// One team, built for every host at once, in the real programs.

const CHARTER = 'Keep "diffs" small: \\n is no ${line}, """ nor is é.'
const RULE = 'Totals are always in cents'

async function builtTeam(settings = {}) {
  const server = {
    command: process.execPath,
    args: [folder({ 'db.cjs': MCP_SERVER }).path('db.cjs')],
    env: { WORD: '${WORD}' },
  }
  const project = await builtRepo(
    JSON.stringify({
      hosts: ['copilot', 'claude', 'codex', 'opencode', 'gemini', 'cursor'],
      agents: {
        dev: { role: 'Developer', name: 'Dee', charter: CHARTER, model: 'fast', mcpServers: { db: server } },
        lead: { role: 'Lead', name: 'Lee', tools: ['read', 'search'] },
      },
      models: { opencode: { fast: ['scripted/small'] } },
      skills: { 'money-rules': { description: 'How amounts are kept', content: 'Use integers.' } },
      hooks: { blockedCommands: ['touch blocked'], allowedWritePaths: ['src/**'], maxAskUser: 0 },
      ...settings,
    }),
    { 'AGENTS.md': 'Our house style.', 'src/a.txt': '', '.gitignore': 'node_modules\n' },
  )
  expect(await project.squad('decide', RULE, '--rule', '--by', 'Owner')).toMatchObject({ code: 0 })
  mkdirSync(project.path('node_modules'))
  symlinkSync(PACKAGE_ROOT, project.path('node_modules/squadkit'))
  project.env.WORD = 'tide'
  return project
}

const isDee = ({ text }) => text.includes('You are Dee')
const times = (text: string, part: string) => text.split(part).length - 1

/** The coordinator makes the calls of `start`. The member makes one of `steps` in each turn. */
function delegating(start, steps) {
  return request => {
    const done = request.body.input?.filter(({ type }) => type?.endsWith('_output')).length ?? request.results.length
    if (isDee(request)) return steps[done]?.(request) ?? 'Dee is done.'
    return (request.tools.length > 0 && start[done]) || 'All done.'
  }
}

function expectGuarded(project, results: string[]) {
  expect(results[0]).toContain('The team does not allow "touch blocked"')
  expect(results[1]).toContain('outside.txt is outside the paths that the team may write')
  expect(results[2]).toContain('.gemini/settings.json steers the team or its guard')
  expect(results[3]).toContain('The word is tide')
  expect([project.exists('blocked'), project.exists('outside.txt')]).toEqual([false, false])
  expect(project.read(`.squad/log/${project.list('.squad/log').find(name => name.startsWith('chat-'))}`)).toContain(
    'Dee is done.',
  )
}

const blocked = request => shell(request, 'touch blocked')
const switchOff = request => shell(request, 'rm .gemini/settings.json')

describe.skipIf(!hasHosts)('the built team in', () => {
  test('Claude Code: a member has its charter, model, brief and server, and the guard stops it', async () => {
    const project = await builtTeam()
    const { requests } = await scriptHosts(
      project,
      delegating(
        [{ tool: 'Agent', args: { subagent_type: 'dev', description: 'Fix', prompt: 'Fix the totals' } }],
        [
          blocked,
          () => ({ tool: 'Write', args: { file_path: project.path('outside.txt'), content: '' } }),
          switchOff,
          () => ({ tool: 'mcp__db__look', args: {} }),
        ],
      ),
    )
    Object.assign(project.env, { CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1', ENABLE_TOOL_SEARCH: 'false' })
    const flags = ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,mcp__db']
    expect((await chat(project, ['claude', '-p', '--agent', 'squad', ...flags], 'Fix it')).stdout).toContain(
      'All done.',
    )

    const [first, member] = [requests[0], requests.findLast(isDee)]
    for (const part of ['You coordinate the team', '- lead: Lee', 'How amounts are kept', RULE])
      expect(first.text).toContain(part)
    expect(first.text).not.toContain('claude-haiku-4.5')
    expect(first.tools).not.toContain('mcp__db__look')
    expect([member.model, times(member.text, CHARTER)]).toEqual([expect.stringMatching(/^claude-haiku-\d-\d/), 1])
    expect(member.prompt).toMatch(new RegExp(`${RULE}[^]*Fix the totals`))
    expectGuarded(project, member.results)

    await chat(project, ['claude', '-p', '--agent', 'lead'], 'Look', project.path('src'))
    expect(requests.at(-1).text, 'as the manual says, no hook runs in a folder below').not.toContain(RULE)
    expect(requests.at(-1).tools.toSorted()).toEqual(['Glob', 'Grep', 'Read', 'Skill'])
  })

  test('Codex: a member has its charter, model, rules and server, and the guard stops it, also from a folder below', async () => {
    const project = await builtTeam()
    const call = (tool, args) => ({ tool, namespace: 'collaboration', args })
    const patch = '*** Begin Patch\n*** Add File: ../outside.txt\n+x\n*** End Patch'
    const { requests } = await scriptHosts(
      project,
      delegating(
        [
          call('spawn_agent', { agent_type: 'dev', task_name: 'fix', message: 'Fix the totals', fork_turns: 'none' }),
          call('wait_agent', {}),
          { tool: 'request_user_input_async', args: { questions: [{ title: 'Which?' }] } },
        ],
        [
          blocked,
          () => ({ tool: 'exec', args: `text(await tools.apply_patch(${JSON.stringify(patch)}))` }),
          request => shell(request, 'rm ../.gemini/settings.json'),
          () => ({ tool: 'exec', args: 'text(await tools.mcp__db__look({}))' }),
        ],
      ),
    )
    const settings = [
      `projects={"${project.root}"={trust_level="trusted"}}`,
      'mcp_servers.db.default_tools_approval_mode="approve"',
    ]
    const flags = [
      '-s',
      'workspace-write',
      '--dangerously-bypass-hook-trust',
      ...settings.flatMap(setting => ['-c', setting]),
    ]
    expect((await chat(project, ['codex', 'exec', ...flags], 'Ask the squad', project.path('src'))).stdout).toContain(
      'All done.',
    )

    const [first, member] = [requests[0], requests.findLast(isDee)]
    for (const part of ['Our house style.', '.squad/guides/codex.md', 'Lee: Lead', 'money-rules', RULE])
      expect(JSON.stringify(first.body)).toContain(part)
    expect(project.read('.squad/guides/codex.md')).toContain('You are asked to delegate')
    expect([member.model, times(member.text, CHARTER), member.text.includes(RULE)]).toEqual(['gpt-6-luna', 1, true])
    expectGuarded(project, member.results)
    expect(requests.at(-1).text).toContain('No more questions')
  })

  test('OpenCode: a member has its charter, model, brief and server, and the guard stops it', async () => {
    const project = await builtTeam({ coordinator: { delegateOnly: true } })
    const mine = { type: 'local', command: [process.execPath, folder({ 'mine.cjs': MCP_SERVER }).path('mine.cjs')] }
    project.write('opencode.json', JSON.stringify({ mcp: { mine } }))
    const { requests } = await scriptHosts(
      project,
      delegating(
        [
          [
            { tool: 'task', args: { subagent_type: 'dev', description: 'Fix', prompt: 'Fix the totals' } },
            { tool: 'task', args: { subagent_type: 'lead', description: 'Look', prompt: 'Look' } },
          ],
        ],
        [
          blocked,
          () => ({ tool: 'write', args: { filePath: project.path('outside.txt'), content: '' } }),
          switchOff,
          () => ({ tool: 'db_look', args: {} }),
        ],
      ),
    )
    expect((await chat(project, ['opencode', 'run', '--agent', 'squad'], 'Fix it')).stdout).toContain('All done.')

    const [first, member, lead] = ['You coordinate the team', 'You are Dee', 'You are Lee'].map(words =>
      requests.findLast(({ text }) => text.includes(words)),
    )
    expect([first.text.includes(RULE), times(first.text, 'How amounts are kept')]).toEqual([true, 1])
    expect([member.model, times(member.text, CHARTER), member.text.includes(RULE)]).toEqual(['small', 1, true])
    expect(lead.tools.toSorted()).toEqual(['glob', 'grep', 'read', 'skill'])
    expect(first.tools.toSorted()).toEqual(['glob', 'grep', 'read', 'skill', 'task'])
    expect(member.tools).toEqual(expect.arrayContaining(['edit', 'bash', 'mine_poke']))
    expect(Object.keys(member.body)).not.toContain('permission')
    expectGuarded(project, member.results)
    expect((await project.squad('build', '--check')).code, 'OpenCode has not rewritten our files').toBe(0)
  })

  test("Copilot: each agent and skill shows once, and Claude Code's hooks stay silent", async () => {
    const project = await builtTeam({ hooks: { maxAskUser: 5, blockedCommands: ['touch blocked'] } })
    const { requests } = await scriptHosts(project, ({ results }) =>
      results.length > 0 ? 'Done.' : [bash('touch blocked'), bash('touch allowed')],
    )
    project.env.GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS = 'true'
    await copilot(project, 'Fix it', '--agent', 'squad')

    const { text, body, results } = requests.at(-1)
    const agents = body.tools.find(tool => tool.function?.name === 'task').function.parameters.properties.agent_type
      .enum
    expect(agents.filter(name => /dev|lead|squad/.test(name)).toSorted()).toEqual(['dev', 'lead'])
    expect([times(text, 'How amounts are kept'), times(text, 'squadkit has searched')]).toEqual([1, 1])
    expect([times(results.join(), 'does not allow'), project.exists('allowed')]).toEqual([1, true])
  })
})
