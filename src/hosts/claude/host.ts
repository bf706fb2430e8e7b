import { modelForEachTask } from '../../compile/coordinator'
import { COORDINATOR_NAME, toolLimit } from '../../model'
import { paragraphs } from '../../text'
import { hostFrom, LEAST_EFFORT } from '../dialect'
import { listedTools } from '../servers'
import { flagsIn, startsProgram } from '../words'
import { FOLDER, HOME, MODEL_ID, PROGRAM, PROGRAM_WORD, SERVERS_FILE, SETTINGS_FILES } from './facts'
import { coordinatorFile, memberFile, settingsFiles } from './files'
import { GUARD, MEMORY } from './hooks'

/** In a folder below, it finds the agents and not the settings. */
const FROM_THE_TOP = "when it is started in the project's top folder"

export const claudeHost = hostFrom({
  id: 'claude',
  name: 'Claude Code',
  isTested: true,
  folder: FOLDER,
  program: PROGRAM,
  signs: [FOLDER, 'CLAUDE.md'],
  ending: '.md',
  settings: [...SETTINGS_FILES, SERVERS_FILE],
  shared: [SETTINGS_FILES[0], SERVERS_FILE],
  skillFolders: ['.claude/skills'],
  models: {
    tiers: { premium: ['opus', 'sonnet'], standard: ['sonnet'], fast: ['haiku'] },
    has: id => MODEL_ID.test(id),
  },
  chatCommand: `claude --agent ${COORDINATOR_NAME}`,
  advice: squad => ({
    spawning:
      "Start a member with the `Agent` tool, and its agent as `subagent_type`. Wait for each member's result before you report.",
    scribe: 'Start it last.',
    models: paragraphs(modelForEachTask(squad), 'Leave `model` out for one that the tool does not offer.'),
  }),
  memberFile,
  coordinatorFile,
  guard: GUARD,
  memory: MEMORY,
  files: settingsFiles,
  support: ({ hosts }) => ({
    delegation: 'in parallel',
    delegateOnly: 'enforced',
    modelTiers: 'chosen for each task',
    reasoningEffort: LEAST_EFFORT,
    toolLimits: 'enforced',
    mcpServers: hosts.includes('copilot')
      ? { lacks: `has its servers in ${SERVERS_FILE}, from which Copilot gives them to every agent without \`tools\`.` }
      : {
          lacks: "gives all of a server's tools to an agent without `tools`.",
          hint: 'Give the agent a `tools` list.',
          affects: agent => !toolLimit(agent) && Object.values(agent.mcpServers).some(listedTools),
        },
    skills: 'found, and preloaded',
    blockedCommands: `denied, ${FROM_THE_TOP}`,
    writePaths: `enforced, ${FROM_THE_TOP}`,
    questions: `counted, ${FROM_THE_TOP}`,
    memory: `briefed for each task if squadkit is installed, ${FROM_THE_TOP}`,
  }),
  async examine(root, squad) {
    const [{ checkHookSwitches }, { homeOf }] = await Promise.all([
      import('../doctor'),
      import('../../adapters/sandbox/homes'),
    ])
    return checkHookSwitches(root, squad, [...SETTINGS_FILES, `${homeOf(HOME)}/settings.json`])
  },
  unattended: {
    isStartedBy: command => startsProgram(command, PROGRAM_WORD),
    clashesIn: command =>
      flagsIn(
        command,
        PROGRAM_WORD,
        /^(?:-[pcr]|--(?:print|agent|model|effort|settings|resume|continue|session-id|\w+put-format|bare|safe-mode))$/,
      ),
    openRunner: async launch => (await import('./runner')).createClaudeRunner(launch),
    home: HOME,
    onActions: {
      secrets: {
        ANTHROPIC_API_KEY: 'secrets.ANTHROPIC_API_KEY',
        CLAUDE_CODE_OAUTH_TOKEN: 'secrets.CLAUDE_CODE_OAUTH_TOKEN',
      },
      needs: 'For Claude Code, the secret ANTHROPIC_API_KEY, or CLAUDE_CODE_OAUTH_TOKEN from `claude setup-token`.',
    },
  },
})
