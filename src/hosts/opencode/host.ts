import { coordinatorDescription, memberDescription } from '../../compile/agents'
import { definition } from '../../compile/notice'
import { COORDINATOR_NAME, type Agent, type Squad, type ToolAlias } from '../../model'
import type { Data } from '../../text'
import { FIXED_MODELS, fixedModel, hostFrom, jsonPart, NO_EFFORT } from '../dialect'
import { ensureNotReserved } from '../names'
import { builtInTools, serverEntries, serverTools, teamServers } from '../servers'
import { GUARD, MEMORY, pluginFiles } from './plugin'

// As of OpenCode 1.19.5. A `tools` list stops it, and a key that it does not know is sent to the model's API.

const CONFIG_FILE = '.opencode/opencode.json'

/** The names that `permission` has for them. */
const TOOLS: Record<ToolAlias, string[]> = {
  read: ['read', 'skill'],
  edit: ['edit'],
  search: ['grep', 'glob', 'list'],
  execute: ['bash'],
  agent: ['task'],
  web: ['webfetch', 'websearch'],
  todo: ['todowrite'],
}

/** A file with one of these names would change an agent that OpenCode itself runs on. */
const OWN_AGENTS = ['build', 'plan', 'title', 'summary', 'compaction']

export const openCodeHost = hostFrom({
  id: 'opencode',
  name: 'OpenCode',
  isTested: true,
  folder: '.opencode',
  program: { title: 'OpenCode', command: ['opencode', '--version'], install: 'npm install --global opencode-ai' },
  signs: ['.opencode', 'opencode.json', 'opencode.jsonc'],
  ending: '.md',
  settings: [CONFIG_FILE, '.opencode/opencode.jsonc', '.opencode/package.json', 'opencode.json', 'opencode.jsonc'],
  shared: [CONFIG_FILE],
  commented: [CONFIG_FILE],
  code: ['plugins', 'plugin', 'tools', 'tool'],
  skillFolders: ['.agents/skills', '.claude/skills', '.opencode/skills'],
  // Its ids begin with a provider, and there is no telling which the user has.
  models: { tiers: { premium: [], standard: [], fast: [] }, has: id => /^[\w-]+\/./.test(id) },
  chatCommand: `opencode --agent ${COORDINATOR_NAME}`,
  advice: () => ({
    spawning:
      'Start a member with the `task` tool, and its agent as `subagent_type`. Calls in one turn run in parallel.',
    scribe: 'Start it last.',
    models: FIXED_MODELS,
  }),
  memberFile: (squad, agent, prompt) =>
    agentFile(squad, prompt, {
      description: memberDescription(agent),
      // The user can choose it too.
      mode: 'all',
      model: fixedModel(squad, agent),
      permission: denials(squad, builtInTools(agent, TOOLS), agent),
    }),
  coordinatorFile: (squad, prompt) =>
    agentFile(squad, prompt, {
      description: coordinatorDescription(squad),
      mode: 'primary',
      permission: denials(
        squad,
        squad.coordinator.delegateOnly ? [...TOOLS.read, ...TOOLS.search, ...TOOLS.agent] : undefined,
      ),
    }),
  guard: GUARD,
  memory: MEMORY,
  files: squad => [
    ...pluginFiles(squad),
    ...jsonPart(CONFIG_FILE, {
      // It would write this into the file itself.
      $schema: 'https://opencode.ai/config.json',
      mcp: serverEntries(
        squad,
        variable => `{env:${variable}}`,
        ({ command, args = [], env, url, headers }) =>
          url ? { type: 'remote', url, headers } : { type: 'local', command: [command, ...args], environment: env },
      ),
    }),
  ],
  support: squad => ({
    delegation: 'in parallel',
    delegateOnly: 'enforced',
    modelTiers: {
      lacks: "has no models for the tiers, and uses the session's.",
      hint: 'Name them in models.opencode, as "provider/model".',
      affects: agent => !fixedModel(squad, agent),
    },
    reasoningEffort: NO_EFFORT,
    toolLimits: 'enforced',
    mcpServers: 'started, for their own members',
    skills: 'found',
    blockedCommands: 'denied',
    writePaths: 'enforced',
    questions: 'counted',
    memory: 'briefed for each task if squadkit is installed',
  }),
  examine: async root => (await import('./doctor')).checkInstructions(root),
  checkConfig: (context, squad) => ensureNotReserved(context, squad, 'OpenCode', OWN_AGENTS),
})

function agentFile(squad: Squad, prompt: string, fields: Data): string {
  return definition(squad, fields, prompt)
}

/** The last rule that matches holds. Nothing is allowed outright but an agent's MCP tools, so that the user's own rules stand. */
function denials(squad: Squad, limit: readonly string[] | undefined, agent?: Agent): Data | undefined {
  const own = agent ? serverTools(agent) : []
  const closed = teamServers(squad).filter(([name]) => !own.some(([server, tool]) => server === name && tool === '*'))
  const rules = [
    // The tools of every server, the user's too. These two have a `_` as well, and are no tools.
    ...(limit
      ? [
          ['*_*', 'deny'],
          ['external_directory', 'ask'],
          ['doom_loop', 'ask'],
        ]
      : []),
    ...Object.values(TOOLS).flatMap(tools =>
      tools.filter(tool => limit && !limit.includes(tool)).map(tool => [tool, 'deny']),
    ),
    ...closed.map(([name]) => [`${name}_*`, 'deny']),
    ...own
      .filter(([server]) => limit || closed.some(([name]) => name === server))
      .map(parts => [parts.join('_'), 'allow']),
  ]
  return rules.length > 0 ? Object.fromEntries(rules) : undefined
}
