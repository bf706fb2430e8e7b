import { isDeepStrictEqual } from 'node:util'
import { CLOUD_AGENT, DEFAULT_PRIORITY, memberKey, skipsReview } from '../../model'
import { isData, isText, own, unique } from '../../text'
import { leavesOf, overlaps, parseKey } from '../keys'
import { itemsOf } from '../load/append'
import type { Layer } from '../load/layer'
import type { Merged, MergedConfig } from '../load/merge'
import type { MergedRule } from '../load/rules'
import { valueAt, type ConfigPath } from '../problems'
import type { RuleConfig } from '../sections/routing'
import { keysMovedBy } from './stand-ins'

/** One lock, with the team as its preset has it and as it is in the end. */
export interface Case {
  path: ConfigPath
  holder: Layer
  /** The layers that are neither that preset nor one that it extends, strongest first. */
  outsiders: Layer[]
  kept: Merged
  merged: Merged
  /** Whether the two come to the same there, though they are written otherwise. */
  meansTheSame(path: ConfigPath): boolean
}

export interface Breach {
  path: ConfigPath
  /** Left out, it is the one that sets the value at `path`. */
  layer?: Layer
  /** What the value does, as the start of a sentence. */
  what: string
  hint?: string
}

/** Lists in which one more item can only hold agents back. */
const TIGHTENING: Record<string, (item: unknown) => boolean> = {
  'hooks.blockedCommands': () => true,
  'hooks.allowedWritePaths': glob => String(glob).startsWith('!'),
  'run.verify': () => true,
  'watch.skipLabels': () => true,
}

export function breachesOf(lock: Case): Breach[] {
  const causes = [keepMembers, keepSkills, keepRules, keepRulesAhead, keepGates].flatMap(rule => rule(lock))
  // A value that no outsider sets has changed as an effect, such as a list that lost a removed member.
  const values = keepValues(lock)
  const isWritten = ({ path }: Breach): boolean =>
    lock.outsiders.some(({ config }) => valueAt(config, path) !== undefined)
  const written = [...causes, ...values.filter(isWritten)]
  return written.length > 0 ? written : values
}

function keepValues({ path: locked, kept, merged, meansTheSame }: Case): Breach[] {
  const leaves = [kept, merged].flatMap(({ config }) => leavesOf(config))
  return [...new Map(leaves.map(leaf => [leaf.key, leaf.path]))].flatMap(([key, path]): Breach[] => {
    if (/^routing\.(?:rules|examples)\b/.test(key)) return []
    const [before, after] = [kept, merged].map(({ config }) => valueAt(config, path))
    if (isDeepStrictEqual(before, after) || isTighter(key, before, after)) return []
    const moved = [key, ...keysMovedBy(path, kept.config, merged.config)].find(other =>
      overlaps(locked, parseKey(other)),
    )
    if (moved === undefined || meansTheSame(path)) return []
    if (moved !== key)
      return [{ path, what: `${key.startsWith(`${moved}.`) ? 'switches off' : 'takes the place of'} ${moved}` }]
    const hint = key in TIGHTENING ? 'You can only tighten it, with `{ append: [ … ] }`.' : undefined
    return [{ path, what: after === undefined ? `removes ${key}` : 'is changed', hint }]
  })
}

function isTighter(key: string, before: unknown, after: unknown): boolean {
  const tightens = own(TIGHTENING, key)
  const unset = key === 'hooks.allowedWritePaths' ? '**' : undefined
  const plain = (list: unknown): unknown[] =>
    itemsOf(list, []).map(item => (isData(item) && !item.paths ? item.run : item))
  return tightens !== undefined && onlyAdds(plain(before ?? unset), plain(after), tightens)
}

function onlyAdds<T>(before: readonly T[] = [], after: readonly T[] = [], mayAdd: (item: T) => boolean): boolean {
  const isIn = (items: readonly T[], item: T): boolean => items.some(other => isDeepStrictEqual(other, item))
  return before.every(item => isIn(after, item)) && after.every(item => isIn(before, item) || mayAdd(item))
}

/** Whom a locked value names stays on the team, and active. */
function keepMembers(lock: Case): Breach[] {
  const { kept, merged } = lock
  const named = lockedNames(lock, /\.(?:reviewer|defaultAgent|facilitator|participants)$/)
  const keys = unique([...named, ...lockedRules(lock).flatMap(({ rule }) => rule.agents)].filter(isText).map(memberKey))
  const find = (config: MergedConfig, key: string): ConfigPath | undefined =>
    (['agents', 'humans'] as const).flatMap(section =>
      Object.entries(config[section])
        .filter(([id, { name = id }]) => [id, name].map(memberKey).includes(key))
        .map(([id]) => [section, id]),
    )[0]
  return keys.flatMap((key): Breach[] => {
    const path = find(kept.config, key) ?? find(merged.config, key)
    if (!path) return []
    if (!valueAt(merged.config, path)) return [{ path, what: `removes ${path[1]}` }]
    const [before, after] = [kept, merged].map(({ config }) => valueAt(config, [...path, 'status']) ?? 'active')
    return before === 'active' && after !== 'active' ? [{ path: [...path, 'status'], what: `idles ${path[1]}` }] : []
  })
}

function keepSkills(lock: Case): Breach[] {
  return lockedNames(lock, /\.skills$/)
    .filter(id => own(lock.kept.config.skills, id) && !own(lock.merged.config.skills, id))
    .map(id => ({ path: ['skills', id], what: `removes ${id}` }))
}

function lockedNames({ path: locked, kept }: Case, keys: RegExp): string[] {
  const leaves = leavesOf(kept.config).filter(({ key, path }) => overlaps(locked, path) && keys.test(key))
  return leaves.flatMap(({ value }) => value).filter(isText)
}

function keepRules(lock: Case): Breach[] {
  const { path: locked, outsiders, merged } = lock
  const changed = lockedRules(lock).flatMap(({ rule }): Breach[] => {
    if (merged.rules.some(other => isAsStrict(other.rule, rule))) return []
    return outsiders.flatMap(layer => {
      const index = layer.config.routing?.rules?.findIndex(({ id }) => id !== undefined && id === rule.id) ?? -1
      const what =
        layer.config.routing?.rules?.[index]?.enabled === false ? 'switches the rule off' : 'changes the rule'
      return index < 0 ? [] : [{ layer, path: ['routing', 'rules', index], what }]
    })
  })
  const isWholeList = locked.length <= 2 && overlaps(locked, ['routing', 'rules'])
  const added = isWholeList ? foreignRules(lock).filter(({ lockedBy }) => !lockedBy) : []
  return [...changed, ...added.map(entry => ({ ...entry.origins[0], what: 'adds a rule' }))]
}

/** A rule may gain advisers, and unless it skips review, more to match. */
function isAsStrict(rule: RuleConfig, locked: RuleConfig): boolean {
  const mayWiden = (): boolean => !skipsReview(locked.tier)
  return (
    isSameRule(rule, locked) &&
    onlyAdds(locked.agents?.map(memberKey), rule.agents?.map(memberKey), () => true) &&
    onlyAdds(locked.labels, rule.labels, mayWiden) &&
    onlyAdds(locked.paths, rule.paths, glob => mayWiden() && !glob.startsWith('!'))
  )
}

function isNoWider(rule: RuleConfig, old: RuleConfig): boolean {
  return (
    isSameRule(rule, old) &&
    onlyAdds(rule.labels, old.labels, () => true) &&
    onlyAdds(old.paths, rule.paths, glob => glob.startsWith('!'))
  )
}

/** In all but its lists. */
function isSameRule(...both: [RuleConfig, RuleConfig]): boolean {
  const [one, other] = both.map(({ id, pattern, priority, tier, enabled, agents: [owner = ''] = [] }) => [
    [id, pattern, memberKey(owner)],
    [priority ?? DEFAULT_PRIORITY, tier ?? 'standard', enabled ?? true],
  ])
  return isDeepStrictEqual(one, other)
}

/** Any two rules can match one task. A locked rule wins a tie, so only a lower number gets ahead of it. */
function keepRulesAhead(lock: Case): Breach[] {
  const { holder, kept, merged } = lock
  const priorityOf = ({ rule }: MergedRule): number => rule.priority ?? DEFAULT_PRIORITY
  const [last] = lockedRules(lock).sort((a, b) => priorityOf(b) - priorityOf(a))
  if (!last) return []
  const fix = `Give it a \`priority\` of ${priorityOf(last)} or more.`
  // The project could do nothing about the locks of two presets that know nothing of each other.
  const rules = foreignRules(lock)
    .filter(({ lockedBy }) => !lockedBy || lockedBy.source.bases?.has(holder.source))
    .filter(entry => priorityOf(entry) < priorityOf(last))
    .map(entry => ({ ...entry.origins[0], what: 'outranks a locked rule', hint: hintFor(lock, entry, fix) }))
  const owners = Object.entries(merged.config.agents).filter(
    ([id, { owns }]) =>
      priorityOf(last) > DEFAULT_PRIORITY && owns && !isDeepStrictEqual(owns, kept.config.agents[id]?.owns),
  )
  const what = `outranks a locked rule, as one of priority ${DEFAULT_PRIORITY}`
  return [...rules, ...owners.map(([id]) => ({ path: ['agents', id, 'owns'], what }))]
}

/** No work may be sent past a locked reviewer or `verify`. */
function keepGates(lock: Case): Breach[] {
  const { path: locked, kept, merged } = lock
  const guards = (key: 'reviewer' | 'verify'): boolean =>
    overlaps(locked, ['run', key]) && Boolean(kept.config.run?.[key])
  if (!guards('reviewer') && !guards('verify')) return []
  const isCloud = (reference: string = ''): boolean => memberKey(reference) === CLOUD_AGENT
  const toCloud = 'gives work to the cloud agent, which passes no gates'
  const rules = foreignRules(lock).flatMap((entry): Breach[] => {
    const {
      rule,
      origins: [origin],
    } = entry
    if (kept.rules.some(old => isNoWider(rule, old.rule))) return []
    if (isCloud(rule.agents?.[0])) return [{ ...origin, what: toCloud }]
    const hint = hintFor(lock, entry, 'Use the tier "standard" or "full".')
    return guards('reviewer') && skipsReview(rule.tier)
      ? [{ ...origin, what: `is ${rule.tier}, so it skips review`, hint }]
      : []
  })
  const [before, after] = [kept, merged].map(({ config }) => isCloud(config.routing?.defaultAgent))
  return after && !before ? [...rules, { path: ['routing', 'defaultAgent'], what: toCloud }] : rules
}

/** A rule in another preset cannot be edited. */
function hintFor({ outsiders }: Case, { rule: { id }, origins }: MergedRule, edit: string): string {
  if (origins[0].layer === outsiders[0] || !id) return edit
  return `Replace it with a rule of your own that has its id, or add \`{ id: ${JSON.stringify(id)}, enabled: false }\`.`
}

function lockedRules({ path, kept }: Case): MergedRule[] {
  return kept.rules.filter(({ rule }) => rule.enabled !== false && overlaps(path, ['routing', 'rules', rule.id ?? '']))
}

/** The rules in force that an outsider has written or added to. */
function foreignRules({ outsiders, merged }: Case): MergedRule[] {
  return merged.rules.filter(({ rule, origins }) => rule.enabled !== false && outsiders.includes(origins[0].layer))
}
