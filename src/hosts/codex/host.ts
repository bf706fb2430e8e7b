import { activeAgents } from '../../model'
import { FIXED_MODELS, hostFrom, LEAST_EFFORT, NO_COORDINATOR } from '../dialect'
import { flagsIn, startsProgram } from '../words'
import { CONFIG_FILE, FOLDER, HOME, HOOKS_FILE, MODEL_ID, PROGRAM, SKILL_FOLDERS } from './facts'
import { memberFile, serverEntry, settingsFiles } from './files'
import { GUARD, MEMORY } from './hooks'

export const codexHost = hostFrom({
  id: 'codex',
  name: 'Codex',
  isTested: true,
  folder: FOLDER,
  program: PROGRAM,
  signs: [FOLDER, 'AGENTS.override.md'],
  ending: '.toml',
  settings: [CONFIG_FILE, HOOKS_FILE],
  shared: [CONFIG_FILE, HOOKS_FILE],
  code: ['rules'],
  instructionsFile: 'AGENTS.md',
  skillFolders: SKILL_FOLDERS,
  models: {
    tiers: {
      premium: ['gpt-6.3-astra', 'gpt-6.2-astra', 'gpt-6.2-sol'],
      standard: ['gpt-6.2-sol', 'gpt-6.1-sol'],
      fast: ['gpt-6-luna', 'gpt-5.6-luna'],
    },
    has: id => MODEL_ID.test(id),
  },
  chatCommand: 'codex "Ask the squad to ..."',
  advice: () => ({
    // Its default prompt forbids delegation that nobody has asked for.
    spawning:
      'You are asked to delegate. Start a member with `spawn_agent`: its agent as `agent_type`, and `fork_turns: "none"`. Collect each with `wait_agent` before you end your turn.',
    scribe: 'Start it last, and wait for it.',
    models: FIXED_MODELS,
  }),
  memberFile,
  guard: GUARD,
  memory: MEMORY,
  files: settingsFiles,
  support: () => ({
    delegation: 'in parallel, when you ask for the squad',
    delegateOnly: NO_COORDINATOR,
    modelTiers: "in a chat, a member's own; `auto` is the session's model",
    reasoningEffort: LEAST_EFFORT,
    toolLimits: {
      lacks: "cannot limit a member's tools.",
      hint: 'In a run, one that can change no file is kept read-only, and one without `web` cannot search.',
    },
    mcpServers: { lacks: 'gives each server to every agent in a chat.' },
    skills: 'found by their names',
    blockedCommands: 'denied',
    writePaths: 'enforced',
    questions: 'counted',
    memory: 'rules and recent entries, if squadkit is installed',
  }),
  checkConfig({ report }, squad) {
    const message = 'is left out in Codex, which has no SSE and fills in no variable.'
    const hint = "It passes one on as `env: { NAME: '${NAME}' }`, or as a whole header or Bearer token."
    for (const { id, mcpServers } of activeAgents(squad))
      for (const [name, server] of Object.entries(mcpServers))
        if (!serverEntry(server)) report(['agents', id, 'mcpServers', name], message, hint, { warning: true })
  },
  examine: async (root, squad) => (await import('./doctor')).checkSurroundings(root, squad),
  unattended: {
    isStartedBy: command => startsProgram(command, 'codex'),
    clashesIn: command => flagsIn(command, 'codex', /^(?:-[mC]|--(?:model|cd))$/),
    openRunner: async launch => (await import('./runner')).createCodexRunner(launch),
    home: HOME,
    onActions: {
      secrets: { CODEX_API_KEY: 'secrets.OPENAI_API_KEY' },
      confinesItself: true,
      needs: 'For Codex, the secret OPENAI_API_KEY.',
    },
  },
})
