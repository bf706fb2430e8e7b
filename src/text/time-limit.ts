import { createContext, Script, type Context } from 'node:vm'

let sandbox: { context: Context; script: Script } | undefined

/**
 * Undefined if `work` takes longer than `ms`. Anyone can write an issue, and the wrong text makes a regular expression
 * or a parser run for years. Only `vm` can interrupt those. Inside another limit, only that one holds.
 */
export function withinTime<T>(ms: number, work: () => T): T | undefined {
  sandbox ??= { context: createContext(), script: new Script('work()') }
  // Each limit starts a thread, which a batch under one limit can save.
  if (sandbox.context.work) return work()
  sandbox.context.work = work
  try {
    return sandbox.script.runInContext(sandbox.context, { timeout: ms }) as T
  } catch (error) {
    // The error is of the sandbox's own classes.
    if (Reflect.get(Object(error), 'code') === 'ERR_SCRIPT_EXECUTION_TIMEOUT' || error instanceof RangeError)
      return undefined
    throw error
  } finally {
    sandbox.context.work = undefined
  }
}
