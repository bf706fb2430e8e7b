import { createDefu } from 'defu'
import { isBuiltIn, memberKey } from '../../model'
import { isData, suggest, unique } from '../../text'
import { RECORDS } from '../keys'
import { formatPath, valueAt, type ConfigPath } from '../problems'
import type { LayerConfig } from '../schema'
import { applyAppends, itemsOf } from './append'
import type { Layer } from './layer'
import { finishRules, mergeRules, strayRules, type MergedRule, type Origin } from './rules'
import type { SourceFinding } from './sources'

type Section = (typeof RECORDS)[number]

/** All layers in one. No entry is `false` any more. */
export type MergedConfig = Omit<LayerConfig, Section | 'locked'> & {
  [Name in Section]: Record<string, Exclude<NonNullable<LayerConfig[Name]>[string], false>>
}

export interface Merged {
  config: MergedConfig
  /** One for each of the config's. */
  rules: MergedRule[]
  /** Strongest first, the layers that the value at `path` is made of, and those whose own value there is hidden. */
  settersOf(path: ConfigPath): { used: Layer[]; hidden: Layer[] }
  /** The layer that set the value at `path`; for a missing value, the one that set its nearest parent. */
  originOf(path: ConfigPath): Origin
  findings: SourceFinding[]
}

/** defu would join every list, and mix two model preferences into one that nobody wrote. A preset's guards stay. */
const mergeFields = createDefu((target, key, value, namespace) => {
  const isPreference = key === 'model' && /^(?:defaults|agents\.[^.]+)$/.test(namespace)
  if (!Array.isArray(value) && !isPreference) return false
  const inherited: unknown = target[key]
  const isUnion = namespace === 'hooks' && key === 'blockedCommands' && Array.isArray(inherited)
  target[key] = isUnion ? (unique([...value, ...inherited]) as typeof value) : value
  return true
})

/** `layers` come strongest first. */
export function mergeLayers(layers: readonly [Layer, ...Layer[]]): Merged {
  const findings: SourceFinding[] = []
  let config: MergedConfig = { agents: {}, humans: {}, skills: {}, ceremonies: {} }
  let rules: MergedRule[] = []

  for (const layer of layers.toReversed()) {
    const { locked: _locked, ...own } = layer.config
    const isProject = layer === layers[0]
    const removed = removals(layer, config, isProject ? findings : [])
    if (isProject) findings.push(...strayRules(layer, rules))
    findings.push(...strayArguments(layer, config))
    rules = mergeRules(layer, rules, removed.members)
    const inherited = withoutPace(withoutSeats(config, removed), layer)
    const next = applyAppends(mergeFields(own, inherited) as LayerConfig, inherited, layer)
    const [agents, humans, skills, ceremonies] = RECORDS.map(section => present(next[section]))
    config = { ...next, agents, humans, skills, ceremonies } as MergedConfig
  }
  const { ordered, configs } = finishRules(rules)
  // A preset's examples describe the preset's team, which the project may have changed on purpose.
  config.routing = { ...config.routing, rules: configs, examples: layers[0].config.routing?.examples }

  function settersOf(path: ConfigPath): { used: Layer[]; hidden: Layer[] } {
    const key = formatPath(path)
    const sets = (layer: Layer): boolean => valueAt(layer.config, path) !== undefined
    const adds = ({ appended }: Layer): boolean => appended.has(key) || key === 'hooks.blockedCommands'
    const drops = (layer: Layer): boolean =>
      path.some((_, depth) => depth > 0 && valueAt(layer.config, path.slice(0, depth)) === false)
    const last = layers.findIndex(layer => drops(layer) || (sets(layer) && !adds(layer)))
    const cut = last < 0 ? layers.length : last + 1
    return { used: layers.slice(0, cut).filter(sets), hidden: layers.slice(cut).filter(sets) }
  }

  function originOf(path: ConfigPath): Origin {
    const [section, field, index, ...inRule] = path
    const rule = section === 'routing' && field === 'rules' && typeof index === 'number' ? ordered[index] : undefined
    // As far as it leads to a value, and not into a list, whose items each layer numbers in its own way.
    const [top, rest] = rule ? [rule.rule, inRule] : [config, path]
    const end = rest.findIndex((key, depth) => typeof key === 'number' || !isSet(top, rest.slice(0, depth + 1)))
    const set = end < 0 ? rest : rest.slice(0, end)
    const [item, ...inItem] = rest.slice(set.length)
    const places = (rule?.origins ?? layers.map(layer => ({ layer, path: [] })))
      .map(({ layer, path: start }) => ({ layer, path: [...start, ...set] }))
      .filter(({ layer, path: at }) => isSet(layer.config, at))
    for (const { layer, path: at } of typeof item === 'number' ? places : []) {
      const number = itemsOf(valueAt(layer.config, at), at).indexOf(valueAt(top, [...set, item ?? 0]))
      if (number >= 0) return { layer, path: [...at, number, ...inItem] }
    }
    const [first] = places
    return first ? { ...first, path: [...first.path, ...rest.slice(set.length)] } : { layer: layers[0], path }
  }

  return { config, rules: ordered, settersOf, originOf, findings }
}

function isSet(config: unknown, path: ConfigPath): boolean {
  return valueAt(config, path) !== undefined
}

interface Removed {
  /** By `memberKey`, of both id and name. */
  members: Set<string>
  skills: Set<string>
}

function removals(layer: Layer, inherited: MergedConfig, findings: SourceFinding[]): Removed {
  const removed: Removed = { members: new Set(), skills: new Set() }
  for (const section of RECORDS) {
    for (const [id, entry] of Object.entries(layer.config[section] ?? {})) {
      if (entry !== false) continue
      const finding = { source: layer.source, path: [section, id], key: true }
      const old = Object.hasOwn(inherited[section], id) ? inherited[section][id] : undefined
      if (!old && section === 'agents' && isBuiltIn(id)) {
        const hint = "To do without Scribe or Ralph, set `status: 'inactive'`."
        findings.push({ ...finding, message: 'is built in and cannot be removed.', hint })
      } else if (!old) {
        const hint = suggest(id, Object.keys(inherited[section])) ?? 'Delete the line.'
        findings.push({ ...finding, message: 'is `false`, but no preset has it, so there is nothing to remove.', hint })
      } else if (section === 'skills') removed.skills.add(id)
      else if (section !== 'ceremonies' && !isBuiltIn(id))
        for (const name of [id, old.name ?? id]) removed.members.add(memberKey(name))
    }
  }
  return removed
}

/** With no command before them, the first of the appended words would be run. */
function strayArguments({ source, config, appended }: Layer, { run }: MergedConfig): SourceFinding[] {
  if (!appended.has('run.agentCmd') || !config.run?.agentCmd || run?.agentCmd) return []
  const hint = 'Give the whole command, or put flags in `run.copilotFlags`.'
  return [{ source, path: ['run', 'agentCmd'], message: 'no preset has a command to add to.', hint }]
}

/** Takes removed members and skills out of the lists that presets put them in. */
function withoutSeats(config: MergedConfig, removed: Removed): MergedConfig {
  if (removed.members.size + removed.skills.size === 0) return config
  const stays = (reference: string): boolean => !removed.members.has(memberKey(reference))
  const agents = Object.entries(config.agents).map(([id, agent]) => [
    id,
    { ...agent, skills: agent.skills?.filter(skill => !removed.skills.has(skill)) },
  ])
  const ceremonies = Object.entries(config.ceremonies).map(([id, ceremony]) => {
    const participants =
      typeof ceremony.participants === 'string' ? ceremony.participants : ceremony.participants?.filter(stays)
    return [id, { ...ceremony, participants }]
  })
  const team = { ...config.team, members: config.team?.members?.filter(stays) }
  return { ...config, team, agents: Object.fromEntries(agents), ceremonies: Object.fromEntries(ceremonies) }
}

/** `interval` and `schedule` are two ways to set one thing, so either replaces both. */
function withoutPace(config: MergedConfig, { config: { watch } }: Layer): MergedConfig {
  return (watch?.interval ?? watch?.schedule) === undefined
    ? config
    : { ...config, watch: { ...config.watch, interval: undefined, schedule: undefined } }
}

function present(entries: object = {}): Record<string, unknown> {
  return Object.fromEntries(Object.entries(entries).filter(([, entry]) => isData(entry)))
}
