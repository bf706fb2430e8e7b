import { createDefu } from 'defu'
import { isBuiltIn, memberKey } from '../../model'
import { isData, suggest, unique } from '../../text'
import { valueAt, type ConfigPath } from '../problems'
import type { LayerConfig } from '../schema'
import type { RuleConfig } from '../sections/routing'
import type { Layer } from './layer'
import type { SourceFinding } from './sources'

const RECORDS = ['agents', 'humans', 'skills', 'ceremonies'] as const

type Section = (typeof RECORDS)[number]

/** All layers in one. No entry is `false` any more. */
export type MergedConfig = Omit<LayerConfig, Section> & {
  [Name in Section]: Record<string, Exclude<NonNullable<LayerConfig[Name]>[string], false>>
}

export interface Origin {
  layer: Layer
  /** In that layer's config. */
  path: ConfigPath
}

export interface Merged {
  config: MergedConfig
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
  let rules: { rule: RuleConfig; origin: Origin }[] = []

  for (const layer of layers.toReversed()) {
    const removed = removals(layer, config, layer === layers[0] ? findings : [])
    const ownRules = (layer.config.routing?.rules ?? []).map((rule, index) => ({
      rule,
      origin: { layer, path: ['routing', 'rules', index] },
    }))
    const inheritedIds = rules.flatMap(({ rule }) => rule.id ?? [])
    if (layer === layers[0]) findings.push(...strayDisablings(layer, inheritedIds))
    // Presets that know nothing of each other may well choose the same id, so both rules hold unless one says off.
    const replaced = new Map(ownRules.map(({ rule }) => [rule.id, rule]))
    const isReplaced = (id: string | undefined, { source }: Layer): boolean =>
      id !== undefined &&
      replaced.has(id) &&
      (replaced.get(id)?.enabled === false || (layer.source.bases?.has(source) ?? true))
    const inherited = rules
      .filter(({ rule, origin }) => !isReplaced(rule.id, origin.layer))
      .flatMap(({ rule, origin }) => {
        const agents = rule.agents?.filter(reference => !removed.members.has(memberKey(reference)))
        return agents?.length === 0 ? [] : [{ rule: { ...rule, agents }, origin }]
      })
    rules = [...ownRules, ...inherited]
    const next = mergeFields(layer.config, withoutPace(withoutSeats(config, removed), layer)) as LayerConfig
    const [agents, humans, skills, ceremonies] = RECORDS.map(section => present(next[section]))
    config = { ...next, agents, humans, skills, ceremonies } as MergedConfig
  }
  // A preset's examples describe the preset's team, which the project may have changed on purpose.
  const examples = layers[0].config.routing?.examples
  // Of two presets' rules with one id, the stronger keeps it.
  const holders = new Map(rules.toReversed().map(({ rule, origin }) => [rule.id, origin.layer]))
  const named = rules.map(({ rule, origin }) =>
    rule.id === undefined || holders.get(rule.id) === origin.layer ? rule : { ...rule, id: undefined },
  )
  config.routing = { ...config.routing, rules: named, examples }

  function originOf(path: ConfigPath): Origin {
    const [section, field, index, ...rest] = path
    const ruleOrigin =
      section === 'routing' && field === 'rules' && typeof index === 'number' ? rules[index]?.origin : undefined
    if (ruleOrigin) return { layer: ruleOrigin.layer, path: [...ruleOrigin.path, ...rest] }
    const set = path.findLastIndex((_, depth) => valueAt(config, path.slice(0, depth + 1)) !== undefined)
    return {
      layer: layers.find(layer => valueAt(layer.config, path.slice(0, set + 1)) !== undefined) ?? layers[0],
      path,
    }
  }

  return { config, originOf, findings }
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

/** A rule with no agents of its own is there only to switch off a preset's. */
function strayDisablings({ config, source }: Layer, inherited: readonly string[]): SourceFinding[] {
  return (config.routing?.rules ?? []).flatMap(({ id, enabled, agents }, index) =>
    id !== undefined && enabled === false && !agents && !inherited.includes(id)
      ? [
          {
            source,
            path: ['routing', 'rules', index, 'id'],
            message: `no preset has a rule "${id}", so there is nothing to switch off.`,
            hint: suggest(id, inherited) ?? 'Delete the rule.',
          },
        ]
      : [],
  )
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
