import { compareText, idsOf, titleCase, unique } from '../text'
import { memberKey } from './members'
import { GENERIC, GIVEN, type Registry, type RegistryEntry } from './registry'
import { roleKind } from './roles'
import type { Casting, Universe } from './squad'
import type { Status } from './vocabulary'

/** Every agent's name, and the names of those who have left. It is the next registry. */
export type Cast = Registry

/** An agent, as casting sees it. */
export interface Part {
  id: string
  role: string
  /** The name that the config gives. */
  name?: string
  status: Status
  renamedFrom: readonly string[]
}

export interface CastRequest {
  parts: readonly Part[]
  casting: Casting
  registry: Registry
  /** Names that belong to others: humans and the built-in members. */
  reserved: readonly string[]
}

export interface CastResult {
  cast: Cast
  /** The agents for whom no character was left, and who got a generic name. */
  overflow: string[]
}

export function castTeam({ parts, casting, registry, reserved }: CastRequest): CastResult {
  const previous = previousEntries(parts, registry)
  const carried = new Set(previous.values())
  const departed = registry
    .filter(entry => !carried.has(entry))
    .map((entry): RegistryEntry => ({ ...entry, status: 'retired' }))
  const names = keptNames(parts, previous, casting)

  const declared = parts.flatMap(part => [part.id, part.name ?? part.id])
  const taken = new Set([...reserved, ...declared, ...namesEverUsed(registry)].map(memberKey))
  let waiting = parts.filter(part => !names.has(part.id)).sort((a, b) => compareText(a.id, b.id))
  const inUse = parts.flatMap(part => (part.status === 'retired' ? [] : (names.get(part.id)?.universe ?? [])))
  const room = (universe: Universe): number =>
    Math.min(
      universe.capacity - inUse.filter(name => name === universe.name).length,
      universe.characters.filter(character => !taken.has(memberKey(character.name))).length,
    )

  for (const universe of universesToUse(casting, inUse, waiting.length, room)) {
    for (const [id, name] of fitCharacters(waiting, universe, room(universe), taken))
      names.set(id, { name, universe: universe.name })
    waiting = waiting.filter(part => !names.has(part.id))
  }

  const cast = parts.map((part): RegistryEntry => {
    const { name, universe } = names.get(part.id) ?? {
      name: genericName(part, parts, registry, reserved),
      universe: GENERIC,
    }
    const before = previous.get(part.id)
    const formerNames = unique(before ? [...before.formerNames, before.name] : []).filter(
      former => memberKey(former) !== memberKey(name),
    )
    return { id: part.id, name, universe, status: part.status, formerNames, createdAt: before?.createdAt }
  })
  return { cast: [...cast, ...departed], overflow: idsOf(waiting) }
}

type Naming = Pick<RegistryEntry, 'name' | 'universe'>

/** Each agent's registry entry, in the registry's order, found by its id or else an id that it used to have. */
function previousEntries(parts: readonly Part[], registry: Registry): Map<string, RegistryEntry> {
  const owners = new Map([
    ...parts.flatMap(part => part.renamedFrom.map(id => [id.toLowerCase(), part.id] as const)),
    ...parts.map(part => [part.id.toLowerCase(), part.id] as const),
  ])
  const previous = new Map<string, RegistryEntry>()
  for (const entry of registry) {
    const owner = owners.get(entry.id.toLowerCase())
    // An entry under the old id wins, so that adding `renamedFrom` one build late still restores the name.
    const renamed = owner?.toLowerCase() !== entry.id.toLowerCase()
    if (owner && (renamed || !previous.has(owner))) previous.set(owner, entry)
  }
  return previous
}

/** Names from the config and the registry. Two branches may have cast one character twice: the first keeps it. */
function keptNames(
  parts: readonly Part[],
  previous: Map<string, RegistryEntry>,
  casting: Casting,
): Map<string, Naming> {
  const names = new Map<string, Naming>()
  const held = new Set<string>()
  const given = new Map(parts.map(part => [part.id, part.name]))
  const entries = [...previous].sort(([, a], [, b]) => Number(a.status === 'retired') - Number(b.status === 'retired'))
  for (const [id, entry] of entries) {
    const key = memberKey(entry.name)
    const name = given.get(id)
    if (name === undefined ? held.has(key) : memberKey(name) !== key) continue
    held.add(key)
    names.set(id, { name: name ?? entry.name, universe: entry.universe })
  }
  for (const { id, name } of parts) {
    if (name === undefined || names.has(id)) continue
    const home =
      casting.universes.length === 1 &&
      casting.universes.find(({ characters }) => characters.some(character => character.name === name))
    names.set(id, { name, universe: home ? home.name : GIVEN })
  }
  return names
}

/** A team stays in the universe that it has. A new one takes the first that it fits in, or else the roomiest. */
function universesToUse(
  casting: Casting,
  inUse: string[],
  needed: number,
  room: (universe: Universe) => number,
): Universe[] {
  if (needed === 0) return []
  const members = (universe: Universe): number => inUse.filter(name => name === universe.name).length
  const ranked = casting.universes.toSorted((a, b) => members(b) - members(a))
  if (casting.overflowStrategy === 'rotate') return ranked
  const chosen =
    ranked.find(universe => members(universe) > 0) ??
    ranked.find(universe => room(universe) >= needed) ??
    ranked.toSorted((a, b) => room(b) - room(a))[0]
  return chosen ? [chosen] : []
}

/** First the characters that suit a role, then whoever is left, starting with those that suit none. */
function fitCharacters(
  parts: readonly Part[],
  universe: Universe,
  room: number,
  taken: Set<string>,
): Map<string, string> {
  const fitted = new Map<string, string>()
  const give = (part: Part, suits: (kind: string | undefined) => boolean): void => {
    if (fitted.size >= room || fitted.has(part.id)) return
    const character = universe.characters.find(({ name, suits: kind }) => suits(kind) && !taken.has(memberKey(name)))
    if (!character) return
    taken.add(memberKey(character.name))
    fitted.set(part.id, character.name)
  }
  for (const part of room > 0 ? parts : []) {
    const wanted = roleKind(part.role) ?? roleKind(part.id)
    give(part, kind => kind !== undefined && kind === wanted)
  }
  for (const part of parts) give(part, kind => kind === undefined)
  for (const part of parts) give(part, () => true)
  return fitted
}

/** The id as a title, numbered if someone else has or had that name. */
function genericName(part: Part, parts: readonly Part[], registry: Registry, reserved: readonly string[]): string {
  const base = titleCase(part.id)
  const prefix = memberKey(base)
  const others = [...reserved, ...namesEverUsed(registry), ...parts.flatMap(other => other.name ?? [])]
  if (!others.some(name => memberKey(name) === prefix)) return base
  const taken = new Set([...others, ...idsOf(parts)].map(memberKey))
  let number = 2
  while (taken.has(`${prefix}-${number}`)) number++
  return `${base} ${number}`
}

function namesEverUsed(registry: Registry): string[] {
  return registry.flatMap(entry => [entry.name, ...entry.formerNames])
}
