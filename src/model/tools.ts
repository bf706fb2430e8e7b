import { isOneOf } from './vocabulary'

/** The names that a config gives tools by, whatever the host. */
export const TOOL_ALIASES = ['read', 'edit', 'search', 'execute', 'agent', 'web', 'todo'] as const

export type ToolAlias = (typeof TOOL_ALIASES)[number]

/** Hosts' own tool names, in lower case, with the alias that covers each. */
const NATIVE_TOOLS = new Map([
  ...toolsOf('read', 'view notebookread skill'),
  ...toolsOf('edit', 'create write multiedit notebookedit apply_patch str_replace str_replace_editor'),
  ...toolsOf('search', 'grep glob rg'),
  ...toolsOf('execute', 'bash shell powershell'),
  ...toolsOf('agent', 'task custom-agent read_agent'),
  ...toolsOf('web', 'web_fetch web_search webfetch websearch'),
  ...toolsOf('todo', 'todowrite sql ask_user'),
])

/** Whether this is an alias, a host's own tool, `server/tool` or `*`. */
export function isToolName(tool: string): boolean {
  const name = tool.toLowerCase()
  return name === '*' || name.includes('/') || NATIVE_TOOLS.has(name) || isOneOf(TOOL_ALIASES, name)
}

/** Whether a `tools` list grants `alias`. No list grants everything. */
export function allowsTool(tools: readonly string[] | undefined, alias: ToolAlias): boolean {
  return (
    !tools ||
    tools.some(tool => [tool.toLowerCase(), NATIVE_TOOLS.get(tool.toLowerCase())].includes(alias) || tool === '*')
  )
}

/** The aliases that a list grants. */
export function aliasesIn(tools: readonly string[] | undefined): ToolAlias[] {
  return TOOL_ALIASES.filter(alias => allowsTool(tools, alias))
}

/** Whether a list leaves no built-in tool that can change a file. */
export function onlyReads(tools: readonly string[] | undefined): boolean {
  return !(['edit', 'execute', 'agent'] as const).some(alias => allowsTool(tools, alias))
}

function toolsOf(alias: ToolAlias, names: string): [string, string][] {
  return names.split(' ').map(name => [name, alias])
}
