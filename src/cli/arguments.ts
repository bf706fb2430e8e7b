import { parseArgs } from 'node:util'
import type { ArgsDef } from 'citty'
import { nearest, UsageError } from '../text'

type Token = NonNullable<ReturnType<typeof parseArgs>['tokens']>[number]

/** No flag has a space in its name, so "--force is ignored" and "- a list" are text. */
const DASHED_TEXT = /^-[^=\s]*\s/

export function isHelpFlag(word: string | undefined): boolean {
  return word === '--help' || word === '-h'
}

/** Not where `-h` stands for a flag's value: exit code 0 would say that the command was carried out. */
export function asksForHelp(known: ArgsDef, rawArgs: readonly string[]): boolean {
  return tokenize(known, rawArgs).some(({ kind, index }) => kind === 'option' && isHelpFlag(rawArgs[index]))
}

/** Every value of each argument, by its name. Throws for a wrong call. */
export function readArgs(known: ArgsDef, rawArgs: readonly string[]): Map<string, (string | boolean)[]> {
  const flags = new Map(Object.entries(known).filter(([, { type }]) => type !== 'positional'))
  const positionals = Object.entries(known).filter(([, { type }]) => type === 'positional')
  const values = new Map<string, (string | boolean)[]>()
  const add = (name: string, value: string | boolean): void =>
    void values.set(name, [...(values.get(name) ?? []), value])
  const dashHint = (text: string): string =>
    positionals[0]
      ? ` If the ${positionals[0][0]} begins with a dash, put it last, after \`--\`: \`-- "${text}"\`.`
      : ''

  for (const token of tokenize(known, rawArgs)) {
    if (token.kind === 'positional') {
      const [name] = positionals.shift() ?? []
      if (!name) throw new UsageError(`Unexpected argument "${token.value}".`, 'Put text with spaces in quotes.')
      add(name, token.value)
    }
    if (token.kind !== 'option') continue
    const { rawName, value } = token
    const negated = token.name.startsWith('no-') && flags.get(token.name.slice(3))?.type === 'boolean'
    const name = negated ? token.name.slice(3) : token.name
    const flag = flags.get(name)
    const typed = rawArgs[token.index] ?? rawName
    if (!flag) {
      const meant = nearest(name, flags.keys())
      const guess = meant ? `Did you mean --${meant}?` : 'See --help for the flags.'
      throw new UsageError(`Unknown flag ${typed.replace(/=[^]*/, '')}.`, guess + dashHint(typed))
    }
    if (flag.type === 'boolean') {
      if (value !== undefined) throw new UsageError(`${rawName} takes no value.`, dashHint(typed).trim() || undefined)
    } else if (value === undefined) throw new UsageError(`${rawName} needs a value.`)
    // One of our own flags in the place of a value means that the value was forgotten.
    else if (!token.inlineValue && (value === '--' || isHelpFlag(value) || flags.has(/^--(.+)/.exec(value)?.[1] ?? '')))
      throw new UsageError(`${rawName} needs a value.`, `If the value is "${value}", write \`--${name}=${value}\`.`)
    else if (flag.type === 'enum' && !flag.options?.includes(value))
      throw new UsageError(`${rawName} cannot be "${value}".`, `Choose from: ${flag.options?.join(', ')}.`)
    add(name, value ?? !negated)
  }
  const missing = positionals.find(([, { required }]) => required !== false)
  if (missing)
    throw new UsageError(`The ${missing[0]} is missing.`, `See --help for how to call this command.${dashHint('…')}`)
  return values
}

function tokenize(known: ArgsDef, rawArgs: readonly string[]): Token[] {
  const options = Object.fromEntries(
    Object.entries(known)
      .filter(([, { type }]) => type !== 'positional')
      .map(([name, flag]) => [
        name,
        {
          type: flag.type === 'boolean' ? 'boolean' : 'string',
          ...('alias' in flag && { short: String(flag.alias) }),
        } as const,
      ]),
  )
  // Behind a NUL, which no real argument can hold, the parser does not see the dash.
  const args = rawArgs.map(word => (DASHED_TEXT.test(word) ? `\0${word}` : word))
  return parseArgs({ args, options, strict: false, tokens: true }).tokens.map(token =>
    'value' in token && token.value?.startsWith('\0') ? { ...token, value: token.value.slice(1) } : token,
  )
}
