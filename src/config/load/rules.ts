import { memberKey } from '../../model'
import { given, suggest } from '../../text'
import { overlaps, parseKey } from '../keys'
import type { ConfigPath } from '../problems'
import type { RuleConfig } from '../sections/routing'
import { RULE_LISTS } from './append'
import type { Layer } from './layer'
import type { SourceFinding } from './sources'

/** A routing rule on its way through the layers. */
export interface MergedRule {
  rule: RuleConfig
  /** The layer that declared it comes last, after those that have added to it. */
  origins: [Origin, ...Origin[]]
  /** The first layer to lock it. */
  lockedBy?: Layer
}

export interface Origin {
  layer: Layer
  /** In that layer's config. */
  path: ConfigPath
}

/** The rules that hold once `layer` is laid over `inherited`. `removed` has the members that it drops. */
export function mergeRules(layer: Layer, inherited: readonly MergedRule[], removed: ReadonlySet<string>): MergedRule[] {
  const written = (layer.config.routing?.rules ?? []).map((rule, index): MergedRule => ({
    rule,
    origins: [{ layer, path: ['routing', 'rules', index] }],
  }))
  const amendments = written.filter(
    ({ rule }, index) => addsTo(layer, index).length > 0 && inherited.some(other => isSameId(other.rule, rule)),
  )
  const own = written.filter(entry => !amendments.includes(entry))
  const byId = new Map(own.map(({ rule }) => [rule.id, rule]))
  // Presets that know nothing of each other may well choose the same id, so both rules hold unless one says off.
  const isReplaced = (entry: MergedRule): boolean => {
    const successor = entry.rule.id === undefined ? undefined : byId.get(entry.rule.id)
    return successor !== undefined && (successor.enabled === false || isOf(layer, entry))
  }
  const kept = inherited
    .filter(entry => !isReplaced(entry))
    .map(entry => {
      const agents = entry.rule.agents?.filter(reference => !removed.has(memberKey(reference)))
      const thinned: MergedRule = { ...entry, rule: { ...entry.rule, agents } }
      return amendments.filter(({ rule }) => isSameId(rule, entry.rule)).reduce(amend, thinned)
    })
    .filter(({ rule }) => rule.agents?.length !== 0)

  const locks = (layer.config.locked ?? []).map(parseKey)
  const isLocked = (entry: MergedRule): boolean =>
    locks.some(lock => overlaps(lock, ['routing', 'rules', entry.rule.id ?? ''])) && isOf(layer, entry)
  const all = layer.appended.has('routing.rules') ? [...kept, ...own] : [...own, ...kept]
  return all.map(entry => (!entry.lockedBy && isLocked(entry) ? { ...entry, lockedBy: layer } : entry))
}

/** The rules as the merged config has them. Locked ones come first, and of two with one id the first keeps it. */
export function finishRules(rules: readonly MergedRule[]): { ordered: MergedRule[]; configs: RuleConfig[] } {
  const ordered = rules.toSorted((a, b) => Number(!a.lockedBy) - Number(!b.lockedBy))
  const holders = new Map(ordered.toReversed().map(entry => [entry.rule.id, authorOf(entry)]))
  const configs = ordered.map(entry =>
    entry.rule.id === undefined || holders.get(entry.rule.id) === authorOf(entry)
      ? entry.rule
      : { ...entry.rule, id: undefined },
  )
  return { ordered, configs }
}

/** A rule with no agents of its own is there only to switch off a preset's, or to add to it. */
export function strayRules(layer: Layer, inherited: readonly MergedRule[]): SourceFinding[] {
  const ids = inherited.flatMap(({ rule }) => rule.id ?? [])
  return (layer.config.routing?.rules ?? []).flatMap(({ id, enabled, agents }, index) => {
    const purpose = addsTo(layer, index).length > 0 ? 'add to' : enabled === false && !agents && 'switch off'
    if (id === undefined || !purpose || ids.includes(id)) return []
    const message = `no preset has a rule "${id}", so there is nothing to ${purpose}.`
    const path = layer.toWritten(['routing', 'rules', index, 'id'])
    return [{ source: layer.source, path, message, hint: suggest(id, ids) ?? 'Delete the rule.' }]
  })
}

function authorOf({ origins }: MergedRule): Layer {
  return (origins.at(-1) ?? origins[0]).layer
}

/** A rule that appends to one of its lists changes the inherited rule with its id, field by field. */
function amend(old: MergedRule, { rule, origins: [origin] }: MergedRule): MergedRule {
  const lists = addsTo(origin.layer, Number(origin.path[2])).flatMap(key =>
    rule[key] ? [[key, [...(old.rule[key] ?? []), ...rule[key]]] as const] : [],
  )
  return {
    ...old,
    rule: { ...old.rule, ...given(rule), ...Object.fromEntries(lists) },
    origins: [origin, ...old.origins],
  }
}

function addsTo({ appended }: Layer, index: number): (typeof RULE_LISTS)[number][] {
  return RULE_LISTS.filter(key => appended.has(`routing.rules[${index}].${key}`))
}

/** Whether the rule was declared by this layer, or by a preset that it extends. */
function isOf(layer: Layer, entry: MergedRule): boolean {
  return authorOf(entry) === layer || (layer.source.bases?.has(authorOf(entry).source) ?? true)
}

function isSameId(one: RuleConfig, other: RuleConfig): boolean {
  return one.id !== undefined && one.id === other.id
}
