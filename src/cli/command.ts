import { parseArgs } from 'node:util'
import { defineCommand, type ArgsDef, type CommandDef, type ParsedArgs } from 'citty'
import type { Listener } from '../app/wiring/request'
import { nearest, UsageError } from '../text'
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
  firstOf(flags: ArgsDef, except?: RegExp): string | undefined
}

export interface Command<Args extends ArgsDef> {
  args: Args
  /** Resolves to whether the command succeeded. */
  run(call: Call<Args>): Promise<boolean>
}

export interface Runnable {
  definition: CommandDef
  call(rawArgs: string[]): Promise<boolean>
}

/** citty types the arguments and renders the help. Its parser is not used: it would take `build --chek` for a real build. */
export function command<const Args extends ArgsDef>({ args, run }: Command<Args>): Runnable {
  const known: ArgsDef = { ...args, ...COMMON_ARGS }
  return {
    // citty would list an enum's choices in the column of names, and so push every description off the screen.
    definition: defineCommand({
      args: Object.fromEntries(
        Object.entries(known).map(([name, arg]) => [
          name,
          arg.type === 'enum' ? { type: 'string', valueHint: arg.valueHint, description: arg.description } : arg,
        ]),
      ),
    }),
    call(rawArgs) {
      const values = readArgs(known, rawArgs)
      const camelCase = (name: string): string => name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase())
      const last = Object.fromEntries([...values].map(([name, given]) => [camelCase(name), given.at(-1)]))
      return run({
        args: { ...last, onEvent: showWarnings } as Call<Args>['args'],
        all: flag => (values.get(flag) ?? []).map(String),
        firstOf: (flags, except) => Object.keys(flags).find(flag => values.has(flag) && !except?.test(flag)),
      })
    },
  }
}

function readArgs(known: ArgsDef, rawArgs: string[]): Map<string, (string | boolean)[]> {
  const flags = new Map(Object.entries(known).filter(([, { type }]) => type !== 'positional'))
  const positionals = Object.entries(known).filter(([, { type }]) => type === 'positional')
  const options = Object.fromEntries(
    [...flags].map(([name, flag]) => [
      name,
      {
        type: flag.type === 'boolean' ? 'boolean' : 'string',
        ...('alias' in flag && { short: String(flag.alias) }),
      } as const,
    ]),
  )
  const values = new Map<string, (string | boolean)[]>()
  const add = (name: string, value: string | boolean): void =>
    void values.set(name, [...(values.get(name) ?? []), value])

  for (const token of parseArgs({ args: rawArgs, options, strict: false, tokens: true }).tokens) {
    if (token.kind === 'positional') {
      const [name] = positionals.shift() ?? []
      if (!name) throw new UsageError(`Unexpected argument "${token.value}".`, 'Put text with spaces in quotes.')
      add(name, token.value)
    }
    if (token.kind !== 'option') continue
    const negated = token.name.startsWith('no-') && flags.get(token.name.slice(3))?.type === 'boolean'
    const name = negated ? token.name.slice(3) : token.name
    const flag = flags.get(name)
    if (!flag) {
      const meant = nearest(name, flags.keys())
      throw new UsageError(
        `Unknown flag ${token.rawName}.`,
        meant ? `Did you mean --${meant}?` : 'See --help for the flags.',
      )
    }
    if (flag.type === 'boolean' && token.value !== undefined) throw new UsageError(`${token.rawName} takes no value.`)
    // One of our own flags in the place of a value means that the value was forgotten.
    const forgotten =
      token.value === undefined ||
      (!token.inlineValue && token.value.startsWith('--') && flags.has(token.value.slice(2)))
    if (flag.type !== 'boolean' && forgotten) throw new UsageError(`${token.rawName} needs a value.`)
    if (flag.type === 'enum' && !flag.options?.includes(token.value ?? '')) {
      throw new UsageError(`${token.rawName} cannot be "${token.value}".`, `Choose from: ${flag.options?.join(', ')}.`)
    }
    add(name, token.value ?? !negated)
  }
  const missing = positionals.find(([, { required }]) => required !== false)
  if (missing) throw new UsageError(`The ${missing[0]} is missing.`, 'See --help for how to call this command.')
  return values
}
