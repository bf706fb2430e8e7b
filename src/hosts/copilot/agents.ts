import { memberPrompt } from '../../compile/agents'
import { coordinatorPrompt } from '../../compile/coordinator'
import { notice } from '../../compile/notice'
import type { Names } from '../../compile/target'
import {
  COORDINATOR_NAME,
  isPlainScribe,
  isWorker,
  pinnedModel,
  SCRIBE_TOOLS,
  TOOL_ALIASES,
  type Agent,
  type CompiledFile,
  type Squad,
} from '../../model'
import { cleanText, clip, count, SquadError, unique, writeFrontmatter } from '../../text'
import { agentFilePath, MAX_AGENT_FILE_CHARS } from './facts'
import { agentHooks } from './memory-hook'
import { CLOUD_AGENT_NOTE, SPAWNING } from './prompts'

/** Every description goes into the prompt of any agent that can spawn others. The charter keeps the whole text. */
const MAX_DESCRIPTION_CHARS = 1024

/** An agent file for the coordinator, and for each member that is active. */
export function compileAgentFiles(squad: Squad, names: Names): CompiledFile[] {
  const members = squad.agents
    .filter(({ status }) => status === 'active')
    .map(agent => {
      const frontmatter = memberFrontmatter(squad, agent)
      const room = MAX_AGENT_FILE_CHARS - frontmatter.length - '\n\n'.length
      return agentFile(agent.copilotName, `agents.${agent.id}`, frontmatter, memberPrompt(squad, agent, names, room))
    })
  const prompt = coordinatorPrompt(squad, { spawning: SPAWNING, cloudAgent: CLOUD_AGENT_NOTE })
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
      description: `Coordinates the team ${squad.team.name}: give it any task, and it hands the work to the right members.`,
      tools: squad.coordinator.delegateOnly ? ['read', 'search', 'agent'] : undefined,
      // A member that spawned the coordinator would start the whole team again.
      'disable-model-invocation': true,
      hooks: agentHooks(squad, 'coordinator'),
    },
    notice(squad),
  )
}

function memberFrontmatter(squad: Squad, agent: Agent): string {
  const servers = Object.keys(agent.mcpServers)
  // In VS Code a member with no list gets the coordinator's. It knows no `*`, which keeps every tool in Copilot CLI.
  const everything = squad.coordinator.delegateOnly ? ['*', ...TOOL_ALIASES] : undefined
  const listed = agent.tools ?? (isPlainScribe(agent) ? SCRIBE_TOOLS : everything)
  // A `tools` list would otherwise hide the servers that were declared for this very agent.
  const serverTools = servers
    .filter(server => !listed?.some(tool => tool.startsWith(`${server}/`)))
    .map(server => `${server}/*`)
  return writeFrontmatter(
    {
      name: agent.copilotName,
      description: clip(agent.description ?? `${agent.name}: ${agent.role}`, MAX_DESCRIPTION_CHARS),
      tools: listed && unique([...listed, ...serverTools]),
      model: pinnedModel(agent),
      'reasoning-effort': agent.reasoningEffort,
      skills: agent.skills.length > 0 ? agent.skills : undefined,
      'mcp-servers': servers.length > 0 ? agent.mcpServers : undefined,
      // Without this, a sub-agent gets no AGENTS.md or copilot-instructions.md.
      'include-custom-instructions': true,
      hooks: isWorker(agent) ? agentHooks(squad, agent.id) : undefined,
    },
    notice(squad),
  )
}
