import { memberDescription } from '../../compile/agents'
import { definition } from '../../compile/notice'
import { activeAgents, allowsTool, hostedName, type ToolAlias } from '../../model'
import { FIXED_MODELS, fixedModel, hostFrom, jsonPart, NO_AGENT_IN_HOOKS, NO_COORDINATOR, NO_EFFORT } from '../dialect'
import { toolPatterns } from '../guard'
import { hookGroups, type HookPlan } from '../hook-groups'
import { namePath } from '../names'
import { builtInTools, listedTools, serverEntries, serverTools } from '../servers'

// From the documentation of Gemini CLI 0.72.0. It drops an agent that has an unknown key or tool.

const SETTINGS_FILE = '.gemini/settings.json'

const TOOLS: Record<ToolAlias, string[]> = {
  read: ['read_file', 'list_directory'],
  edit: ['replace', 'write_file'],
  search: ['grep_search', 'glob'],
  execute: ['run_shell_command'],
  agent: [],
  web: ['web_fetch', 'google_web_search'],
  todo: ['write_todos'],
}

const GUARDED_TOOLS = ['run_shell_command', 'replace|write_file', 'ask_user'] as const

const HOOKS: HookPlan = {
  guard: { BeforeTool: GUARDED_TOOLS.join('|') },
  memory: { BeforeAgent: '', PreCompress: '' },
  timeout: 30_000,
}

export const geminiHost = hostFrom({
  id: 'gemini',
  name: 'Gemini CLI',
  isTested: false,
  folder: '.gemini',
  program: {
    title: 'Gemini CLI',
    command: ['gemini', '--version'],
    install: 'npm install --global @google/gemini-cli',
  },
  // The folder alone may be that of Google's review bot.
  signs: [SETTINGS_FILE, '.gemini/agents', '.gemini/commands', 'GEMINI.md'],
  ending: '.md',
  settings: [SETTINGS_FILE],
  shared: [SETTINGS_FILE],
  commented: [SETTINGS_FILE],
  instructionsFile: 'GEMINI.md',
  skillFolders: ['.agents/skills', '.gemini/skills'],
  models: {
    tiers: { premium: ['pro'], standard: ['pro'], fast: ['flash'] },
    has: id => /^(?:pro|flash|flash-lite|gemini-.+)$/.test(id),
  },
  chatCommand: 'gemini -i "Ask the squad to ..."',
  advice: () => ({
    spawning:
      "Start a member with `invoke_agent` and its agent's name. If it is not there, ask the user to accept the project's agents.",
    scribe: 'Start it last.',
    models: FIXED_MODELS,
  }),
  memberFile(squad, agent, prompt) {
    const limit = builtInTools(agent, TOOLS)
    const fields = {
      name: hostedName(agent),
      description: memberDescription(agent),
      model: fixedModel(squad, agent),
      tools: limit && [...limit, ...serverTools(agent).map(parts => `mcp_${parts.join('_')}`)],
    }
    // It takes ${word} for an input, and fails without one.
    return definition(squad, fields, prompt.replace(/\$\{(\w+)\}/g, '${ $1 }'))
  },
  guard: {
    tools: toolPatterns(...GUARDED_TOOLS),
    denial: "  console.log(JSON.stringify({ decision: 'deny', reason }))",
    args: 'input.tool_input',
    agent: 'undefined',
  },
  memory: `function readEvent({ hook_event_name: name, session_id: session, prompt: text, cwd }) {
  return { type: name === 'BeforeAgent' ? 'prompt' : 'forget', agent: 'coordinator', session, chat: session, text, cwd, seesNoMembers: true }
}

function answer(additionalContext) {
  return { hookSpecificOutput: { hookEventName: 'BeforeAgent', additionalContext } }
}
`,
  files: squad =>
    jsonPart(SETTINGS_FILE, {
      hooks: hookGroups(squad, HOOKS, script => `.gemini/${script}`),
      mcpServers: serverEntries(
        squad,
        variable => `\${${variable}}`,
        server => {
          const { type, command, args, env, url, headers } = server
          return {
            command,
            args,
            env,
            [type === 'sse' ? 'url' : 'httpUrl']: url,
            headers,
            includeTools: listedTools(server),
          }
        },
      ),
    }),
  support: () => ({
    delegation: 'when you ask for the squad, once you have accepted its agents',
    delegateOnly: NO_COORDINATOR,
    modelTiers: "a member's own; `auto` is the session's model",
    reasoningEffort: NO_EFFORT,
    toolLimits: { lacks: 'lets no member start another.', affects: ({ tools }) => allowsTool(tools, 'agent') },
    mcpServers: { lacks: 'gives each server to every agent without `tools`.' },
    skills: 'found',
    blockedCommands: 'denied',
    questions: 'counted',
    ...NO_AGENT_IN_HOOKS,
  }),
  checkConfig({ report }, squad) {
    for (const agent of activeAgents(squad).filter(one => /[A-Z]/.test(hostedName(one)))) {
      const hint = `Add \`copilotName: '${hostedName(agent).toLowerCase()}'\`.`
      report(namePath(agent), 'would never load in Gemini CLI, whose names have no capitals.', hint)
    }
  },
})
