import type { Agent, Squad } from './squad'
import type { ToolAlias } from './tools'

/** All that filing takes. Only the shell can delete a file. */
export const SCRIBE_TOOLS: readonly ToolAlias[] = ['read', 'edit', 'execute']

/** The only tools that an agent gets, if it has a limit. */
export function toolLimit(agent: Agent): readonly string[] | undefined {
  return agent.tools ?? (isPlainScribe(agent) ? SCRIBE_TOOLS : undefined)
}

/** Scribe, unless the team does without it. */
export function findScribe({ agents }: Pick<Squad, 'agents'>): Agent | undefined {
  return agents.find(({ id, status }) => id === 'scribe' && status === 'active')
}

/** Whether this is a Scribe that only files. What a charter, a skill or a server adds to its job, only a model can do. */
export function isPlainScribe({ id, charter, skills, mcpServers }: Agent): boolean {
  return id === 'scribe' && !charter && skills.length === 0 && Object.keys(mcpServers).length === 0
}
