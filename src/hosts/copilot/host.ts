import { compileSkills } from '../../compile/skills'
import { COORDINATOR_NAME } from '../../model'
import type { Host, HostTarget } from '../host'
import { compileAgentFiles } from './agents'
import { agentFilePath, AGENTS_FOLDER, DEFAULT_TIERS, HOOK_SWITCHES, isCopilot, SKILLS_FOLDER, STEERING } from './facts'
import { compileGuard } from './hooks'
import { compileMemoryHook } from './memory-hook'
import { checkCopilotConfig } from './rules'

export const copilotHost: Host & { target: HostTarget } = {
  isStartedBy: command => command === undefined || isCopilotCommand(command),
  openRunner: async launch => (await import('./runner')).createCopilotRunner(launch),
  onActions: {
    program: /copilot/i,
    install: { name: 'Install Copilot CLI', run: 'command -v copilot || npm install --global @github/copilot' },
    secrets: { COPILOT_GITHUB_TOKEN: 'secrets.COPILOT_GITHUB_TOKEN || github.token' },
    permissions: { 'copilot-requests': 'write' },
  },
  target: {
    name: 'Copilot',
    folder: '.github',
    generated: [
      /^\.github\/skills\/\w[\w-]*\/SKILL\.md$/,
      /^\.github\/agents\/\w[\w-]*\.agent\.md$/,
      /^\.github\/hooks\/squad[\w.-]*$/,
    ],
    guarded: new RegExp(`${HOOK_SWITCHES.source}|${STEERING.source}`, 'is'),
    tiers: DEFAULT_TIERS,
    chatCommand: `copilot --agent ${COORDINATOR_NAME}`,
    agentsFolder: AGENTS_FOLDER,
    agentFile: agentFilePath,
    compile: (squad, names, guarded) => [
      ...compileAgentFiles(squad, names),
      ...compileSkills(squad, SKILLS_FOLDER),
      ...compileGuard(squad, guarded),
      ...compileMemoryHook(squad),
    ],
    checkConfig: checkCopilotConfig,
    // Only Copilot CLI looks for agents below the top of a repository.
    whenNested: folder => ({
      message: `This team is in ${folder}, so only Copilot started in that folder finds it.`,
      fix: 'For GitHub.com, move the config to the top of the repository.',
    }),
    otherAgents: async root => (await import('./other-agents')).findOtherAgents(root),
    examine: async (root, squad) => (await import('./doctor')).checkSurroundings(root, squad),
    examineProgram: async () => (await import('./doctor')).checkCopilot(),
    clients: async squad => (await import('./clients')).clientSupport(squad),
  },
}

/** `copilot`, `gh copilot`, `npx @github/copilot@1`, or a wrapper whose last word before its flags ends in `copilot`. */
function isCopilotCommand(words: readonly string[]): boolean {
  const index = words.findLastIndex(isCopilot)
  return (
    index >= 0 && (words[index + 1]?.startsWith('-') ?? true) && !words.some(word => /\{(?:file|prompt)\}/.test(word))
  )
}
