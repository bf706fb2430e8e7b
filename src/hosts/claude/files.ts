import { coordinatorDescription, memberDescription } from '../../compile/agents'
import { definition } from '../../compile/notice'
import { COORDINATOR_NAME, hostedName, type Agent, type CompiledFile, type Squad } from '../../model'
import type { Data } from '../../text'
import { effortOf, fixedModel, jsonPart } from '../dialect'
import { hookGroups } from '../hook-groups'
import { builtInTools, othersServers, serverEntries, serverTools } from '../servers'
import { FOLDER, mcpTool, SERVERS_FILE, SETTINGS_FILES, TOOLS } from './facts'
import { HOOKS } from './hooks'

export function memberFile(squad: Squad, agent: Agent, prompt: string): string {
  const limit = builtInTools(agent, TOOLS)
  return agentFile(squad, prompt, {
    name: hostedName(agent),
    description: memberDescription(agent),
    tools: limit && [...limit, ...serverTools(agent).map(mcpTool)],
    disallowedTools: limit ? undefined : denied(othersServers(squad, agent)),
    model: fixedModel(squad, agent),
    effort: effortOf(agent),
    skills: agent.skills.length > 0 ? agent.skills : undefined,
  })
}

export function coordinatorFile(squad: Squad, prompt: string): string {
  return agentFile(squad, prompt, {
    name: COORDINATOR_NAME,
    description: `${coordinatorDescription(squad)} Never start it as a subagent.`,
    tools: squad.coordinator.delegateOnly ? [...TOOLS.read, ...TOOLS.search, ...TOOLS.agent] : undefined,
    disallowedTools: denied(othersServers(squad)),
  })
}

export function settingsFiles(squad: Squad): CompiledFile[] {
  return [...jsonPart(SETTINGS_FILES[0], { hooks: hooksOf(squad) }), ...jsonPart(SERVERS_FILE, serversOf(squad))]
}

export function hooksOf(squad: Squad, argument: string = ''): Data {
  // Only in braces does Claude Code rewrite the variable for PowerShell.
  return hookGroups(squad, HOOKS, script => `"\${CLAUDE_PROJECT_DIR}/${FOLDER}/${script}" ${argument}`.trim())
}

export function serversOf(squad: Squad): { mcpServers: Data } {
  const mcpServers = serverEntries(
    squad,
    variable => `\${${variable}}`,
    ({ type, command, args, env, url, headers }) => (url ? { type, url, headers } : { command, args, env }),
  )
  return { mcpServers }
}

function agentFile(squad: Squad, prompt: string, fields: Data): string {
  // VS Code lists this folder beside Copilot's own, and only it reads these two keys.
  const hidden = squad.hosts.includes('copilot') && { 'user-invocable': false, 'disable-model-invocation': true }
  return definition(squad, { ...fields, ...hidden }, prompt)
}

function denied(servers: readonly string[]): string[] | undefined {
  return servers.length > 0 ? servers.map(server => mcpTool([server])) : undefined
}
