import type { ArgsDef, ParsedArgs } from 'citty'
import type { Listener } from '../app/wiring/request'
import { asksForHelp, readArgs } from './arguments'
import { showWarnings } from './failure'

const COMMON_ARGS = {
  json: { type: 'boolean', description: 'Print one JSON value' },
  cwd: { type: 'string', valueHint: 'folder', description: 'Run as if started in this folder' },
  config: { type: 'string', valueHint: 'file', description: 'Use this config file' },
  verbose: { type: 'boolean', description: 'Show more detail, and stack traces' },
} as const satisfies ArgsDef

type CamelCase<Name> = Name extends `${infer Head}-${infer Rest}` ? `${Head}${Capitalize<CamelCase<Rest>>}` : Name

/** The arguments by their names in camelCase, which is how use cases take them. */
type Values<Args extends ArgsDef> = { [Name in keyof Args & string as CamelCase<Name>]: ParsedArgs<Args>[Name] }

export interface Call<Args extends ArgsDef> {
  args: Values<Args & typeof COMMON_ARGS> & { onEvent: Listener }
  /** Every value of a flag that may be repeated. */
  all(flag: keyof Args & string): string[]
  /** The first of these flags that was given, for an action that takes none of them. */
  firstOf(flags: ArgsDef): string | undefined
}

export interface Command<Args extends ArgsDef> {
  args: Args
  /** For the help: whole command lines, each with what it is for. */
  examples: Record<string, string>
  /** Resolves to whether the command succeeded. */
  run(call: Call<Args>): Promise<boolean>
}

export interface Runnable {
  args: ArgsDef
  examples: Record<string, string>
  asksForHelp(rawArgs: string[]): boolean
  call(rawArgs: string[]): Promise<boolean>
}

/** citty types the arguments and renders the help. Its parser is not used: it would take `build --chek` for a real build. */
export function command<const Args extends ArgsDef>({ args, examples, run }: Command<Args>): Runnable {
  const known: ArgsDef = { ...args, ...COMMON_ARGS }
  return {
    args: known,
    examples,
    asksForHelp: rawArgs => asksForHelp(known, rawArgs),
    call(rawArgs) {
      const values = readArgs(known, rawArgs)
      const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase())
      const last = Object.fromEntries([...values].map(([name, given]) => [camelCase(name), given.at(-1)]))
      return run({
        args: { ...last, onEvent: showWarnings } as Call<Args>['args'],
        all: flag => (values.get(flag) ?? []).map(String),
        firstOf: flags => Object.keys(flags).find(flag => values.has(flag)),
      })
    },
  }
}
