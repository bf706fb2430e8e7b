import { isData, own, type Data } from '../../text'
import { findingsOf } from '../checks'
import { checkIds } from '../ids'
import { mergeLayers, type MergedConfig } from '../load/merge'
import { startsWith, valueAt, type ConfigPath, type Finding } from '../problems'
import { resolveSquad } from '../resolve'
import { layerSchema, type LayerConfig } from '../schema'

/** Stands in for a value that was taken out, so that the others keep their numbers until the end. */
const GONE = Symbol('gone')

/** A key that is reported as missing only because this other one is set. */
const CALLED_FOR_BY: Record<string, string> = { defaultAgent: 'fallback', schedule: 'timezone' }

export interface Salvaged {
  config: Data
  /** A warning for each value that was taken out. */
  findings: Finding[]
}

/** Takes out whatever `check` refuses, until the rest passes. It never takes out an agent: that fault stays for the caller. */
export function salvage(config: Data, check: (config: LayerConfig) => Finding[] = faultsOf): Salvaged {
  const tree = copy(config, true) as Data
  const findings: Finding[] = []
  const gone: ConfigPath[] = []
  for (;;) {
    const current = copy(tree, false) as Data
    const misshapen = findingsOf(layerSchema, current)
    const faults = (misshapen.length > 0 ? misshapen : check(current as LayerConfig))
      .map(fault => ({ ...fault, path: culprit(tree, fault.path) }))
      .filter(({ path }) => path.length > (path[0] === 'agents' ? 2 : 0))
    if (faults.length === 0) return { config: current, findings }
    for (const fault of faults) {
      // A list that lost its last item, or a rule that lost its agents, is no news.
      if (!gone.some(path => startsWith(path, fault.path)))
        findings.push({ ...fault, message: `${fault.message} It is ignored.`, warning: true })
      const parent = valueAt(tree, fault.path.slice(0, -1))
      if (typeof parent === 'object' && parent) Object.defineProperty(parent, fault.path.at(-1) ?? '', { value: GONE })
      gone.push(fault.path)
    }
  }
}

/** The errors of a well-formed config that stands alone and whose prose is text. */
export function faultsOf(config: LayerConfig): Finding[] {
  const unsafe = checkIds(config)
  if (unsafe.length > 0) return unsafe
  const whole = standAlone(config)
  const { findings } = resolveSquad({ config: whole, configFile: '', registry: [], routingIncomplete: false })
  return findings.filter(({ warning }) => !warning)
}

export function standAlone(config: LayerConfig): MergedConfig {
  const source = { label: '', file: '', prefix: [], folder: undefined, written: {} }
  return mergeLayers([{ source, config, refused: [], appended: new Set(), toWritten: path => path }]).config
}

/** The value in `tree` to take out for a fault at `path` in its compacted copy: for a missing one, what holds it. */
function culprit(tree: Data, path: ConfigPath): ConfigPath {
  const found: (string | number)[] = []
  for (const key of path) {
    const parent = valueAt(tree, found)
    const step = Array.isArray(parent) ? [...parent.keys()].filter(index => parent[index] !== GONE)[Number(key)] : key
    const isSet = (name: string | number | undefined): name is string | number =>
      name !== undefined && (valueAt(parent, [name]) ?? GONE) !== GONE
    const cause = own(CALLED_FOR_BY, String(key))
    if (!isSet(step)) return isSet(cause) ? [...found, cause] : found
    found.push(step)
  }
  return found
}

/** The first copy marks `null` and holes as gone, since the original passed over them. Later ones close the gaps. */
function copy(value: unknown, first: boolean, depth: number = 0): unknown {
  // No key lies this deep, and an invented one may hold a cycle.
  if (depth > 12 || value === null || value === undefined) return GONE
  if (Array.isArray(value))
    return Array.from(value, item => copy(item, first, depth + 1)).filter(item => first || item !== GONE)
  if (!isData(value)) return value
  const entries = Object.entries(value).map(([key, inner]) => [key, copy(inner, first, depth + 1)])
  return Object.fromEntries(entries.filter(([, inner]) => inner !== GONE))
}
