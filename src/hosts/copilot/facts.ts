import type { HostHome } from '../../adapters/sandbox/homes'
import { COORDINATOR_NAME, type Tiers, type ToolAlias } from '../../model'
import type { Program } from '../host'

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

export const DEFAULT_TIERS: Tiers = {
  premium: ['claude-opus-5.5', 'claude-opus-4.8', 'claude-sonnet-5.5'],
  standard: ['claude-sonnet-5.5', 'claude-sonnet-4.6', 'gpt-5.4'],
  fast: ['claude-haiku-5.5', 'claude-haiku-4.5', 'gpt-5-mini'],
}

export const READ_TOOLS = ['view', 'grep', 'rg', 'glob', 'skill']
export const SPAWN_TOOLS = ['task', 'read_agent']
export const FLEET_TOOLS = [...SPAWN_TOOLS, 'list_agents', 'sql', 'update_todo']

/** The tools that ordinary work does without, each with the alias that asks for it. They are about half of a request. */
export const SPARE_TOOLS: Record<string, ToolAlias | undefined> = {
  task: 'agent',
  read_agent: 'agent',
  list_agents: 'agent',
  write_agent: 'agent',
  sql: 'todo',
  update_todo: 'todo',
  skill: undefined,
  session_store_sql: undefined,
  fetch_copilot_cli_documentation: undefined,
  // Copilot brings it back when there are so many MCP tools that it holds some back.
  tool_search_tool: undefined,
}

export const AGENTS_FOLDER = '.github/agents'
export const SKILLS_FOLDER = '.github/skills'

/** Copilot looks for these in its working directory and the folders above it. */
export const PROJECT_SKILL_FOLDERS = [SKILLS_FOLDER, '.agents/skills', '.claude/skills', '.claude/commands']

/** Any of these with `disableAllHooks` switches every hook off. */
export const SETTINGS_FILES = ['.claude', '.github/copilot'].flatMap(folder =>
  ['settings.json', 'settings.local.json'].map(name => `${folder}/${name}`),
)

/** The hooks and those settings, with the folders above them, each of which a link could replace. */
export const HOOK_SWITCHES =
  /^(?:\.github(?:\/hooks(?:\/.*)?)?|(?:\.claude|\.github\/copilot)(?:\/settings(?:\.local)?\.json)?)$/i

/** The folders that agents are loaded from, and VS Code's settings, which say where it looks for hooks. */
export const STEERING = /^(?:\.(?:github|claude)\/agents(?:\/.*)?|\.vscode(?:\/settings\.json)?)$/i

export const PROGRAM: Program = {
  title: 'Copilot CLI',
  command: ['copilot', '--no-auto-update', '--version'],
  install: 'npm install --global @github/copilot',
  hasEditors: true,
}

export const HOME: HostHome = {
  variable: 'COPILOT_HOME',
  folder: '.copilot',
  // Without a keychain, its token is in the first.
  settings: ['config.json', 'settings.json'],
  cache: 'copilot/pkg',
}

export function agentFilePath(name: string): string {
  return `${AGENTS_FOLDER}/${name}.agent.md`
}
