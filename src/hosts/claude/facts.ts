import type { HostHome } from '../../adapters/sandbox/homes'
import type { ToolAlias } from '../../model'
import type { Program } from '../host'

// Facts about Claude Code 2.1.358.

export const FOLDER = '.claude'

export const SETTINGS_FILES = ['.claude/settings.json', '.claude/settings.local.json'] as const

export const SERVERS_FILE = '.mcp.json'

export const PROGRAM: Program = {
  title: 'Claude Code',
  command: ['claude', '--version'],
  install: 'npm install --global @anthropic-ai/claude-code',
}

/** The end of a word that starts it: the program, or its package. */
export const PROGRAM_WORD = 'claude(?:-code)?'

export const HOME: HostHome = {
  variable: 'CLAUDE_CONFIG_DIR',
  folder: FOLDER,
  settings: ['settings.json'],
  signIn: '.credentials.json',
}

/** An alias, an id of Anthropic's API, or one of a cloud provider's. */
export const MODEL_ID =
  /^(?:(?:haiku|sonnet|opus|fable|opusplan|claude-[a-z\d-]+(?:@\d+)?)(?:\[1m\])?|.*anthropic\.claude.*)$/

/** It passes over a name that it does not have, as PowerShell on Linux. */
export const TOOLS: Record<ToolAlias, string[]> = {
  read: ['Read', 'Skill'],
  edit: ['Edit', 'Write', 'NotebookEdit'],
  search: ['Grep', 'Glob'],
  execute: ['Bash', 'PowerShell'],
  agent: ['Agent'],
  web: ['WebFetch', 'WebSearch'],
  todo: ['TodoWrite'],
}

export function mcpTool([server, tool = '*']: readonly string[]): string {
  return tool === '*' ? `mcp__${server}` : `mcp__${server}__${tool}`
}
