import { createContext, Script, type Context } from 'node:vm'

const TIME_LIMIT_MS = 500

let sandbox: { context: Context; script: Script } | undefined

/** Anyone can write an issue, and the wrong text makes some expressions run for years. One that takes too long does not match. */
export function matchesInTime(pattern: RegExp, text: string): boolean {
  // Unlike `test`, `search` keeps no position between calls on a /g expression.
  sandbox ??= { context: createContext(), script: new Script('text.search(pattern) >= 0') }
  Object.assign(sandbox.context, { pattern, text })
  try {
    return sandbox.script.runInContext(sandbox.context, { timeout: TIME_LIMIT_MS }) === true
  } catch {
    return false
  }
}
