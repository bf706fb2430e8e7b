import { compareText, formatJson, isData, parseData, refuseNewer, slug, unique } from '../text'
import { memberKey } from './members'
import { PATHS } from './paths'
import { isOneOf, STATUSES, type Status } from './vocabulary'

const VERSION = 1

/** The `universe` of a name that is no character. */
export const GIVEN = 'custom'
export const GENERIC = 'generic'

/** Who has, or once had, which name. */
export interface RegistryEntry {
  id: string
  name: string
  universe: string
  status: Status
  /** Kept so that they are not given out again. */
  formerNames: string[]
  /** Only registries from the original Squad have one. Build adds no timestamps. */
  createdAt?: string
}

export type Registry = RegistryEntry[]

/** Undefined if the text is no registry. Also reads the original's: a record or a list, under `agents` or `entries`. */
export function parseRegistry(text: string): Registry | undefined {
  const data = parseData(text)
  if (!data) return undefined
  refuseNewer(PATHS.registry, data.version, VERSION)
  const entries = data.agents ?? data.entries ?? data
  if (Array.isArray(entries)) return entries.flatMap(entry => readEntry(undefined, entry))
  return isData(entries) ? Object.entries(entries).flatMap(([id, entry]) => readEntry(id, entry)) : undefined
}

export function formatRegistry(registry: Registry): string {
  const entries = registry
    .toSorted((a, b) => compareText(a.id, b.id))
    .map(entry => [
      entry.id,
      {
        persistent_name: entry.name,
        universe: entry.universe,
        created_at: entry.createdAt,
        legacy_named: entry.universe === GIVEN,
        status: entry.status,
        former_names: entry.formerNames.length > 0 ? entry.formerNames : undefined,
      },
    ])
  return formatJson({ version: VERSION, agents: Object.fromEntries(entries) })
}

/** Everyone from each side of a merge. Where the sides disagree, the earlier one names the agent. */
export function uniteRegistries(registries: readonly Registry[]): Registry {
  const united = new Map<string, RegistryEntry>()
  for (const entry of registries.flat()) {
    const first = united.get(entry.id) ?? entry
    const names = unique([...first.formerNames, ...entry.formerNames, entry.name])
    united.set(entry.id, { ...first, formerNames: names.filter(name => memberKey(name) !== memberKey(first.name)) })
  }
  return [...united.values()]
}

function readEntry(id: string | undefined, entry: unknown): RegistryEntry[] {
  const name = isData(entry) ? (entry.persistent_name ?? entry.name) : undefined
  if (!isData(entry) || typeof name !== 'string' || !name.trim()) return []
  return [
    {
      id: id ?? slug(name),
      name,
      universe: typeof entry.universe === 'string' ? entry.universe : GIVEN,
      status: isOneOf(STATUSES, entry.status) ? entry.status : 'active',
      formerNames: Array.isArray(entry.former_names)
        ? entry.former_names.filter(former => typeof former === 'string')
        : [],
      createdAt: typeof entry.created_at === 'string' ? entry.created_at : undefined,
    },
  ]
}
