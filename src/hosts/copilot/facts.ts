// Facts about GitHub Copilot, as of its CLI 1.0.102.

/** From `copilot help config`. They go stale, so any other id is accepted too. */
export const MODEL_IDS = [
  'claude-fable-5.1',
  'claude-fable-5',
  'claude-opus-5.5',
  'claude-opus-5',
  'claude-opus-4.8',
  'claude-opus-4.8-fast',
  'claude-sonnet-5.5',
  'claude-sonnet-5',
  'claude-sonnet-4.6',
  'claude-haiku-5.5',
  'claude-haiku-4.5',
  'gpt-6.1-sol',
  'gpt-6-sol',
  'gpt-6-luna',
  'gpt-6-astra',
  'gpt-5.6-sol',
  'gpt-5.6-terra',
  'gpt-5.6-luna',
  'gpt-5.5',
  'gpt-5.4',
  'gpt-5.4-mini',
  'gpt-5.3-codex',
  'gpt-5-mini',
  'gemini-4-argon',
  'gemini-3.8-flash',
  'gemini-3.7-flash',
  'grok-4.7',
  'grok-4.6',
  'grok-4.5',
  'kimi-k3',
  'mai-code-1.1-flash',
] as const

/** The tool names that every Copilot client understands. */
export const TOOL_ALIASES = ['read', 'edit', 'search', 'execute', 'agent', 'web', 'todo'] as const

/** Client-specific tool names, in lower case, with the alias that covers each. */
const NATIVE_TOOLS = new Map([
  ...toolsOf('read', 'view notebookread skill'),
  ...toolsOf('edit', 'create write multiedit notebookedit apply_patch str_replace str_replace_editor'),
  ...toolsOf('search', 'grep glob rg'),
  ...toolsOf('execute', 'bash shell powershell'),
  ...toolsOf('agent', 'task custom-agent read_agent'),
  ...toolsOf('web', 'web_fetch web_search webfetch websearch'),
  ...toolsOf('todo', 'todowrite sql ask_user'),
])

export const COORDINATOR_NAME = 'squad'

/** A custom agent with one of these names is shadowed: by the coordinator, or by a built-in agent. */
export const RESERVED_AGENT_NAMES = [
  COORDINATOR_NAME,
  'explore',
  'task',
  'general-purpose',
  'code-review',
  'research',
  'security-review',
  'rubber-duck',
] as const

/** GitHub.com refuses a longer agent file. */
export const MAX_AGENT_FILE_CHARS = 30_000

export const MAX_SKILL_DESCRIPTION_CHARS = 1024

export type KnownModel = (typeof MODEL_IDS)[number]
export type ToolAlias = (typeof TOOL_ALIASES)[number]

/** Whether Copilot would know this name: an alias, a client's own tool, `server/tool` or `*`. */
export function isToolName(tool: string): boolean {
  const name = tool.toLowerCase()
  return name === '*' || name.includes('/') || NATIVE_TOOLS.has(name) || TOOL_ALIASES.includes(name as ToolAlias)
}

/** Whether a `tools` list grants `alias`. No list grants everything. */
export function allowsTool(tools: readonly string[] | undefined, alias: ToolAlias): boolean {
  return (
    !tools ||
    tools.some(tool => [tool.toLowerCase(), NATIVE_TOOLS.get(tool.toLowerCase())].includes(alias) || tool === '*')
  )
}

function toolsOf(alias: ToolAlias, names: string): [string, string][] {
  return names.split(' ').map(name => [name, alias])
}
