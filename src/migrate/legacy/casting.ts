import type { AgentConfig } from '../../config/sections/agents'
import type { CastingConfig } from '../../config/sections/casting'
import { builtInUniverses, GENERIC, GIVEN, isBuiltIn, memberKey, parseRegistry, type Registry } from '../../model'
import { isData, listField, oneLine, parseData, some, unique, type Data } from '../../text'
import type { Report } from '../notes'
import { isSame } from './members'
import { openFile, openJson, type Tree } from './tree'

/** What the original writes for the universe of a name that it was given, or that says the role. */
const NO_UNIVERSE = /^(?:cli-cast|descriptive|built-?in|preset(?::.*)?)$/i

/** The keys whose meaning the new files keep, at the top of each and in the registry's entries. */
const KEPT_KEYS = {
  'casting/registry.json':
    /^(?:version|agents|entries|universe|(?:persistent_)?name|created_at|legacy_named|status|former_names)$/,
  'casting/history.json': /^(?:universe_usage_history|assignment_cast_snapshots)$/,
  'casting/policy.json': /^(?:casting_policy_version|allowlist_universes|universe_capacity)$/,
}

/** The original's `version` counts its own formats, so it is not held against ours. */
export function readRegistry(tree: Tree): Registry {
  const json = openJson(tree, 'casting/registry.json') ?? openJson(tree, 'casting-registry.json')
  const data: Data = isData(json) ? { ...json, version: undefined } : { agents: json }
  const universe = typeof data.universe === 'string' ? data.universe : GIVEN
  const text = JSON.stringify(data, (_, value: unknown) =>
    isData(value) && value.display_name ? { name: value.display_name, ...value } : value,
  )
  return (parseRegistry(text) ?? []).map(entry => {
    const stated = entry.universe === GIVEN ? universe : entry.universe
    return { ...entry, universe: NO_UNIVERSE.test(stated) ? GIVEN : stated }
  })
}

export function reportCastingKeys(tree: Tree, report: Report): void {
  for (const [name, kept] of Object.entries(KEPT_KEYS)) {
    const data = parseData(openFile(tree, name)?.text ?? '') ?? {}
    const entries = Object.values(data.agents ?? data.entries ?? {}).filter(isData)
    const isRecordOfAgents = name.endsWith('registry.json') && entries.length === 0
    const keys = unique([isRecordOfAgents ? {} : data, ...entries].flatMap(Object.keys)).filter(key => !kept.test(key))
    if (keys.length > 0)
      report(
        `${tree.folder}/${name}`,
        `Build writes this file anew from the config, and has no use for these keys: ${some(keys, 30)}.`,
      )
  }
}

/** The registry under the agents' ids. Those who are not on the team stay in it, so that their names are not reused. */
export function alignRegistry(
  registry: Registry,
  agents: Readonly<Record<string, AgentConfig>>,
  report: Report,
): Registry {
  const members = Object.entries(agents)
  const aligned = registry
    .map(entry => {
      const [id = entry.id] =
        members.find(([other]) => isSame(other, entry.id)) ??
        members.find(([, { name }]) => isSame(name, entry.name)) ??
        []
      return { ...entry, id, universe: knownUniverse(entry.universe) ?? oneLine(entry.universe).normalize() }
    })
    .filter(
      ({ id }, index, all) => id && !isBuiltIn(id.toLowerCase()) && all.findIndex(other => other.id === id) === index,
    )
  const absent = aligned
    .filter(({ id, status }) => status === 'active' && !Object.hasOwn(agents, id))
    .map(({ name }) => name)
  if (absent.length > 0)
    report('casting', `Only the casting registry knows ${some(absent)}. Such names are kept there, as retired.`)
  return aligned
}

/** The team's own universes come first. One that squadkit does not know is declared, with the names that it gave. */
export function toCasting(
  policy: unknown,
  configured: CastingConfig = {},
  cast: Registry,
  report: Report,
): CastingConfig {
  const data = isData(policy) ? policy : {}
  const inUse = unique(cast.map(({ universe }) => universe)).filter(
    universe => ![GIVEN, GENERIC, 'none', 'n-a', ''].includes(memberKey(universe)),
  )
  const custom = inUse.filter(universe => !knownUniverse(universe))
  const listed = [...(configured.allowlistUniverses ?? listField(data.allowlist_universes))]
  const namesIn = (universe: string): string[] =>
    unique(cast.filter(entry => entry.universe === universe).map(({ name }) => name))
  const found = Object.fromEntries(custom.map(universe => [universe, namesIn(universe)]))
  const universes = { ...found, ...configured.universes }
  const spell = (name: string): string | undefined =>
    knownUniverse(name) ?? Object.keys(universes).find(other => isSame(other, name))
  const lost = listed.filter(name => !spell(name) && name !== GIVEN)
  if (lost.length > 0)
    report(
      'casting.allowlistUniverses',
      `squadkit has no characters for ${some(lost)}. To cast from one, list its names under \`casting.universes\`.`,
    )

  const allowed = unique([...inUse, ...listed.flatMap(name => spell(name) ?? [])])
  const limits = typeof configured.capacity === 'object' ? Object.entries(configured.capacity) : []
  const capacities = Object.entries(isData(data.universe_capacity) ? data.universe_capacity : {})
  const stated = limits.length > 0 ? limits : capacities.filter(([name]) => inUse.some(other => isSame(other, name)))
  const capacity = stated.flatMap(([name, limit]) =>
    spell(name) && typeof limit === 'number' ? [[spell(name), limit]] : [],
  )
  return {
    allowlistUniverses: allowed.length > 0 ? allowed : undefined,
    overflowStrategy: configured.overflowStrategy === GENERIC ? undefined : configured.overflowStrategy,
    capacity:
      capacity.length > 0
        ? Object.fromEntries(capacity)
        : typeof configured.capacity === 'number'
          ? configured.capacity
          : undefined,
    universes: Object.keys(universes).length > 0 ? universes : undefined,
  }
}

function knownUniverse(name: string): string | undefined {
  return [...builtInUniverses().keys()].find(known => isSame(known, name) || isSame(known, `The ${name}`))
}
