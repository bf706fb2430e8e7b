import { createHash } from 'node:crypto'
import { memberKey } from '../../model/members'
import { roleKind } from '../../model/roles'
import type { Casting, Character } from '../../model/squad'
import { builtInUniverses } from '../../model/universes'
import { oneLine, suggest, unique } from '../../text/strings'
import { reportClashes, type Context } from '../context'
import type { ConfigPath } from '../problems'

export function resolveCasting(context: Context, teamName: string): Casting {
  const { allowlistUniverses, overflowStrategy = 'generic', capacity = {} } = context.config.casting ?? {}
  const custom = ownUniverses(context)
  const known = new Map([...builtInUniverses(), ...custom])
  const names = [...known.keys()]

  const find = (name: string, path: ConfigPath, key: boolean): string[] => {
    const found = names.findLast(other => memberKey(other) === memberKey(name))
    if (!found)
      context.report(
        path,
        `there is no universe "${name}".`,
        `${suggest(name, names)} Add your own under \`casting.universes\`.`,
        { key },
      )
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
