import { toolPatterns } from '../guard'
import type { GuardDialect } from '../guard-script'
import { DENIAL, IS_GIVEN_TOO, type HookPlan } from '../hook-groups'

const TOOLS = ['Bash', 'apply_patch', '.*request_user_input.*'] as const

export const HOOKS: HookPlan = {
  guard: { PreToolUse: `^(${TOOLS.join('|')})$` },
  memory: { UserPromptSubmit: '', SubagentStart: '', SubagentStop: '', Stop: '', PreCompact: '' },
  timeout: 30,
}

export const GUARD: GuardDialect = {
  tools: toolPatterns(...TOOLS),
  denial: DENIAL,
  args: 'input.tool_input.command || input.tool_input',
  agent: 'input.agent_type',
  isOthers: IS_GIVEN_TOO,
}

/** The main chat counts as the coordinator, since nobody can choose one. No hook is told a member's task. */
export const MEMORY = `var hookEventName
function readEvent(input) {
  if (${IS_GIVEN_TOO}) return undefined
  hookEventName = input.hook_event_name
  const type = { UserPromptSubmit: 'prompt', SubagentStart: 'prompt', SubagentStop: 'reply', Stop: 'stop', PreCompact: 'forget' }[hookEventName]
  const agent = input.agent_id ? Object.keys(team.names).includes(input.agent_type) && team.names[input.agent_type] : 'coordinator'
  return agent && { type, agent, session: input.agent_id || input.session_id, chat: input.session_id, text: input.prompt || input.last_assistant_message || '', cwd: input.cwd }
}

function answer(additionalContext) {
  return { hookSpecificOutput: { hookEventName, additionalContext } }
}
`
