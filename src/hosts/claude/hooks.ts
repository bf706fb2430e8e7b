import { toolPatterns } from '../guard'
import type { GuardDialect } from '../guard-script'
import { DENIAL, IS_GIVEN_TOO, type HookPlan } from '../hook-groups'

const TOOLS = ['Bash|PowerShell|Monitor', 'Write|Edit|MultiEdit|NotebookEdit', 'AskUserQuestion'] as const

export const HOOKS: HookPlan = {
  guard: { PreToolUse: TOOLS.join('|') },
  memory: { UserPromptSubmit: '', PreToolUse: 'Agent', SubagentStop: '', Stop: '', PreCompact: '' },
  timeout: 30,
}

/** Copilot CLI, VS Code and Cursor run these hooks too, and have their own. */
const IS_OTHERS = `(!process.env.CLAUDECODE && (process.env.COPILOT_CLI || input.timestamp || input.cursor_version)) || (${IS_GIVEN_TOO})`

export const GUARD: GuardDialect = {
  tools: toolPatterns(...TOOLS),
  denial: DENIAL,
  args: '{ path: input.tool_input.notebook_path, ...input.tool_input }',
  agent: 'input.agent_type',
  isOthers: IS_OTHERS,
}

/** The event for a member's start does not have its task, so the brief is put into the call that starts it. */
export const MEMORY = `var call
function readEvent(input) {
  if (${IS_OTHERS}) return undefined
  const type = { PreToolUse: 'prompt', UserPromptSubmit: 'prompt', SubagentStop: 'reply', Stop: 'stop', PreCompact: 'forget' }[input.hook_event_name]
  call = input.tool_input
  const named = call ? call.subagent_type : input.agent_type
  const agent = Object.keys(team.names).includes(named) && team.names[named]
  const text = call ? call.prompt : input.prompt || input.last_assistant_message
  // The notice that a member has finished comes as a prompt too.
  const isDue = type === 'stop' ? agent === 'coordinator' : agent && !/^<task-notification>/.test(text)
  return isDue && { type, agent, session: input.tool_use_id || input.agent_id || input.session_id, chat: input.session_id, text, cwd: input.cwd }
}

function answer(context) {
  const updatedInput = call && { ...call, prompt: context + '\\n\\n# Task\\n\\n' + call.prompt }
  return { hookSpecificOutput: call ? { hookEventName: 'PreToolUse', updatedInput } : { hookEventName: 'UserPromptSubmit', additionalContext: context } }
}
`
