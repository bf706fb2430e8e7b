import type { Squad } from '../model'
import type { Data } from '../text'
import { HOOK_SCRIPTS } from './dialect'
import { hasGuard } from './guard'

// Claude Code, Codex and Gemini CLI list hooks in one shape.

/** By event, the tools that a hook is for, or '' for an event that has none. */
type Events = Record<string, string>

export interface HookPlan {
  guard: Events
  memory: Events
  /** In the host's own unit. */
  timeout: number
}

/**
 * A run cannot count on the settings that were committed, so it passes its hooks as a flag, with this word after each
 * script, and sets this variable. Then those in the settings stay silent.
 */
export const GIVEN = { word: 'given', variable: 'SQUAD_HOOKS' }

export const IS_GIVEN_TOO = `process.env.${GIVEN.variable} && !process.argv.includes('${GIVEN.word}')`

export const DENIAL = `  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason } }))`

/**
 * `locate` gives a script's place as shell words. Each command holds in sh and in PowerShell, and succeeds with no Node
 * too: Copilot runs Claude Code's hooks, and takes a failure for a denial.
 */
export function hookGroups(squad: Squad, plan: HookPlan, locate: (script: string) => string): Record<string, Data[]> {
  const groups: Record<string, Data[]> = {}
  const isOn = { guard: hasGuard(squad), memory: squad.hooks.memory }
  for (const kind of (['guard', 'memory'] as const).filter(name => isOn[name])) {
    const hook = { type: 'command', command: `node ${locate(HOOK_SCRIPTS[kind])}; exit 0`, timeout: plan.timeout }
    for (const [event, matcher] of Object.entries(plan[kind]))
      (groups[event] ??= []).push({ ...(matcher && { matcher }), hooks: [hook] })
  }
  return groups
}
