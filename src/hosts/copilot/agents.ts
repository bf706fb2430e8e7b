import { coordinatorDescription, memberDescription, memberPrompt } from '../../compile/agents'
import { coordinatorPrompt } from '../../compile/coordinator'
import { notice } from '../../compile/notice'
import {
  activeAgents,
  COORDINATOR_NAME,
  isWorker,
  pinnedModel,
  TOOL_ALIASES,
  toolLimit,
  type Agent,
  type CompiledFile,
  type Squad,
} from '../../model'
import { cleanText, count, SquadError, unique, writeFrontmatter } from '../../text'
import { agentFilePath, MAX_AGENT_FILE_CHARS } from './facts'
import { agentHooks } from './memory-hook'
import { SPAWNING, STARTING_SCRIBE } from './prompts'

/** An agent file for the coordinator, and for each member that is active. */
export function compileAgentFiles(squad: Squad): CompiledFile[] {
  const members = activeAgents(squad).map(agent => {
    const frontmatter = memberFrontmatter(squad, agent)
    const room = MAX_AGENT_FILE_CHARS - frontmatter.length - '\n\n'.length
    return agentFile(agent.copilotName, `agents.${agent.id}`, frontmatter, memberPrompt(squad, agent, room))
  })
  const prompt = coordinatorPrompt(squad, { spawning: SPAWNING, scribe: STARTING_SCRIBE })
  return [...members, agentFile(COORDINATOR_NAME, 'coordinator.instructions', coordinatorFrontmatter(squad), prompt)]
}

function agentFile(name: string, keys: string, frontmatter: string, prompt: string): CompiledFile {
  const [path, content] = [agentFilePath(name), `${frontmatter}\n${prompt}\n`]
  if (cleanText(content).length > MAX_AGENT_FILE_CHARS) {
    throw new SquadError(
      `${path} would pass GitHub's limit of ${count(MAX_AGENT_FILE_CHARS, 'character')}, even without its charter.`,
      `Shorten the tools, skills or MCP servers in ${keys}.`,
    )
  }
  return { path, kind: 'generated', keys, content }
}

function coordinatorFrontmatter(squad: Squad): string {
  return writeFrontmatter(
    {
      name: COORDINATOR_NAME,
      description: coordinatorDescription(squad),
      tools: squad.coordinator.delegateOnly ? ['read', 'search', 'agent'] : undefined,
      // A member that spawned the coordinator would start the whole team again.
      'disable-model-invocation': true,
    },
    notice(squad),
    agentHooks(squad, 'coordinator'),
  )
}

function memberFrontmatter(squad: Squad, agent: Agent): string {
  const servers = Object.keys(agent.mcpServers)
  // In VS Code a member with no list gets the coordinator's. It knows no `*`, which keeps every tool in Copilot CLI.
  const everything = squad.coordinator.delegateOnly ? ['*', ...TOOL_ALIASES] : undefined
  const listed = toolLimit(agent) ?? everything
  // A `tools` list would otherwise hide the servers that were declared for this very agent.
  const serverTools = servers
    .filter(server => !listed?.some(tool => tool.startsWith(`${server}/`)))
    .map(server => `${server}/*`)
  return writeFrontmatter(
    {
      name: agent.copilotName,
      description: memberDescription(agent),
      tools: listed && unique([...listed, ...serverTools]),
      model: pinnedModel(agent),
      'reasoning-effort': agent.reasoningEffort,
      skills: agent.skills.length > 0 ? agent.skills : undefined,
      'mcp-servers': servers.length > 0 ? agent.mcpServers : undefined,
      // Without this, a sub-agent gets no AGENTS.md or copilot-instructions.md.
      'include-custom-instructions': true,
    },
    notice(squad),
    isWorker(agent) ? agentHooks(squad, agent.id) : undefined,
  )
}
