import { isToolName } from '../../model'
import { listField, readFrontmatter, some, textField, unique } from '../../text'
import type { Context } from '../context'
import { trimLines } from '../load/prose'
import { textOf } from '../values'
import type { AgentConfig } from './agents'

/** A charter may be a whole agent file. Its frontmatter then fills in what the config leaves out, or is reported. */
export function resolveCharter(
  { report }: Context,
  id: string,
  agent: AgentConfig,
): { charter?: string; description?: string; tools?: string[] } {
  const warn = (message: string, hint: string): void =>
    report(['agents', id, 'charter'], message, hint, { warning: true })
  const text = textOf(agent.charter) ?? ''
  const { data, body, error } = readFrontmatter(text)
  const { name: _name, description, tools: written, ...others } = data
  const listed = toolList(written)
  const tools = agent.tools ? unique(agent.tools) : listed
  const unknown = agent.tools ? [] : (listed ?? []).filter(tool => !isToolName(tool))

  if (error)
    warn(`its frontmatter is not valid YAML, so no limit on tools in it holds: ${error}.`, 'Correct it, or remove it.')
  if (listed && tools?.toSorted().join() !== listed.toSorted().join())
    warn(`the \`tools\` of its frontmatter do not hold, because agents.${id}.tools is set.`, 'Keep one of the two.')
  if (unknown.length > 0)
    warn(`its frontmatter has tools that not every client knows: ${some(unknown)}.`, `Set agents.${id}.tools instead.`)
  if (Object.keys(others).length > 0) {
    const hint = `Only \`description\` and \`tools\` are read. Set the rest under agents.${id}.`
    warn(`these keys of its frontmatter have no effect: ${some(Object.keys(others))}.`, hint)
  }
  return {
    charter: (Object.keys(data).length > 0 ? trimLines(body) : text) || undefined,
    description: agent.description?.trim() ?? textField(description),
    tools,
  }
}

/** The limit on an agent's tools, whether the config or its charter sets it. */
export function toolsOf({ tools, charter }: AgentConfig): readonly string[] | undefined {
  return tools ?? toolList(readFrontmatter(textOf(charter) ?? '').data.tools)
}

function toolList(written: unknown): string[] | undefined {
  return written === undefined || written === null ? undefined : unique(listField(written))
}
