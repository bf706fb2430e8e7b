import { createHash } from 'node:crypto'
import {
  builtInUniverses,
  memberKey,
  OVERFLOW_STRATEGIES,
  roleKind,
  type Casting,
  type Character,
  type KnownUniverse,
  type OverflowStrategy,
} from '../../model'
import { isData, oneLine, suggest, unique } from '../../text'
import { choice, either, filledList, line, object, orFalse, record, wholeNumber } from '../checks'
import { reportClashes, type Context } from '../context'
import type { ConfigPath } from '../problems'
import type { AnyText } from '../values'

export interface CastingConfig {
  /** The universes that names come from, in order of preference. @default your own, else all, picked by team name */
  allowlistUniverses?: readonly (KnownUniverse | AnyText)[]
  /** When a universe is full: name agents after their ids, go on to the next universe, or fail. @default 'generic' */
  overflowStrategy?: OverflowStrategy
  /** The most agents to cast from a universe: one number for all, or by universe. @default all its characters */
  capacity?: number | Readonly<Partial<Record<KnownUniverse | AnyText, number>>>
  /** Your own universes: names, or `{ name, role }` to fit a character to a role. @default {} */
  universes?: Readonly<Record<string, readonly (string | CharacterConfig)[] | false>>
}

export interface CharacterConfig {
  /** The character's name. Required. */
  name: string
  /** The role that the character suits, such as `Tester`. @default any */
  role?: string
}

const character = either(isData, object<CharacterConfig>({ name: line, role: line }, 'name'), line)

export const castingSchema = object<CastingConfig>({
  allowlistUniverses: filledList(line, 'Leave it out to allow every universe.'),
  overflowStrategy: choice(OVERFLOW_STRATEGIES),
  capacity: either(isData, record(wholeNumber(0)), wholeNumber(0)),
  universes: record(orFalse(filledList(character, 'List the names of its characters.'))),
})

export function resolveCasting(context: Context, teamName: string): Casting {
  const { allowlistUniverses, overflowStrategy = 'generic', capacity = {} } = context.config.casting ?? {}
  const custom = ownUniverses(context)
  const known = new Map([...builtInUniverses(), ...custom])
  const names = [...known.keys()]

  const find = (name: string, path: ConfigPath, key: boolean): string[] => {
    const found = names.findLast(other => memberKey(other) === memberKey(name))
    if (!found) {
      const hint = `${suggest(name, names)} Add your own under \`casting.universes\`.`
      context.report(path, `there is no universe "${name}".`, hint, { key })
    }
    return found ? [found] : []
  }
  const allowed =
    allowlistUniverses?.flatMap((name, index) => find(name, ['casting', 'allowlistUniverses', index], false)) ??
    (custom.size > 0 ? [...custom.keys()] : rotate(names, teamName))
  const limits = new Map(
    typeof capacity === 'number'
      ? names.map(name => [name, capacity])
      : Object.entries(capacity).flatMap(([name, limit]) =>
          find(name, ['casting', 'capacity', name], true).map(found => [found, limit] as const),
        ),
  )

  const universes = unique(allowed).map(name => {
    const characters = known.get(name) ?? []
    return { name, characters, capacity: Math.min(limits.get(name) ?? Infinity, characters.length) }
  })
  return { universes, overflowStrategy }
}

function ownUniverses({ config, report }: Context): Map<string, Character[]> {
  const universes = new Map<string, Character[]>()
  for (const [universe, entries] of Object.entries(config.casting?.universes ?? {})) {
    if (!entries) continue
    const characters = entries.map((entry): Character =>
      typeof entry === 'string'
        ? { name: oneLine(entry) }
        : { name: oneLine(entry.name), suits: entry.role && roleKind(entry.role) },
    )
    reportClashes(
      [...characters.entries()],
      ([, { name }]) => memberKey(name),
      ([index, { name }]) =>
        report(['casting', 'universes', universe, index], `"${name}" is in this universe twice.`, 'Remove one.'),
    )
    universes.set(universe, characters)
  }
  return universes
}

/** So that teams which choose no universe do not all get the same one. */
function rotate(names: string[], seed: string): string[] {
  const start = createHash('sha256').update(seed).digest().readUInt16BE() % names.length
  return [...names.slice(start), ...names.slice(0, start)]
}
