import type { AgentConfig } from '../../config/sections/agents'
import type { RuleConfig } from '../../config/sections/routing'
import { alternatives, hasPhrase, toWords, unique } from '../../text'
import type { Routes } from './routing'

// A reader of a routing table takes the row that fits best, and squadkit the first rule that matches. So whatever is
// more specific has to come first.

/** Moves each phrase ahead of the rules that would take its work by a part of it: "API design" ahead of "API". */
export function longerPhrasesFirst(given: readonly RuleConfig[], isFixed: (rule: RuleConfig) => boolean): RuleConfig[] {
  const lengthOf = (phrase: string): number => toWords(phrase).trim().split(' ').length
  const rules = given.map(rule => ({
    rule,
    phrases: typeof rule.pattern === 'string' && !isFixed(rule) ? alternatives(rule.pattern) : undefined,
  }))
  const phrases = rules.flatMap(({ rule, phrases: own = [] }) =>
    own.map(phrase => ({ rule, phrase, length: lengthOf(phrase), stem: toWords(phrase).slice(0, 3).trim() })),
  )
  // The shortest go first, so that no later move can put one of them ahead of a phrase that holds it.
  for (const { rule, phrase, length } of phrases.toSorted((a, b) => a.length - b.length)) {
    const words = toWords(phrase)
    const parts = phrases.filter(
      other =>
        other.length < length &&
        String(other.rule.agents) !== String(rule.agents) &&
        words.includes(other.stem) &&
        hasPhrase(other.phrase, words),
    )
    if (parts.length === 0) continue
    const placeOf = (wanted: Pick<(typeof phrases)[number], 'rule' | 'phrase'>): number =>
      rules.findIndex(one => one.rule === wanted.rule && one.phrases?.includes(wanted.phrase))
    const [from, to] = [placeOf({ rule, phrase }), Math.min(...parts.map(placeOf))]
    const source = rules[from]
    if (!source || from < to) continue
    source.phrases = source.phrases?.filter(other => other !== phrase)
    if (rules[to - 1]?.rule === rule) rules[to - 1]?.phrases?.push(phrase)
    else rules.splice(to, 0, { rule, phrases: [phrase] })
  }
  return rules.flatMap(({ rule, phrases: own }) => {
    if (!own) return [rule]
    return own.length > 0 ? [{ ...rule, pattern: own.join('|') }] : []
  })
}

/**
 * A module goes to its owner's `owns`. It gets a rule too if others are consulted, or if it lies inside another path.
 * The paths of a kind of work get only a rule.
 */
export function assignPaths(all: Routes['paths'], agents: Record<string, AgentConfig>): RuleConfig[] {
  const paths = all.filter(
    ({ glob, isModule }) => isModule || !all.some(other => other.isModule && other.glob === glob),
  )
  const rules: { paths: string[]; agents: string[] }[] = []
  const holds = (outer: string, inner: string): boolean =>
    outer !== inner &&
    (inner.startsWith(outer.replace(/\*\*$/, '')) || (/^\*\.\w+$/.test(outer) && inner.endsWith(outer.slice(1))))
  const depths = new Map(paths.map(({ glob }) => [glob, paths.filter(other => holds(other.glob, glob)).length]))
  const depth = (glob: string = ''): number => depths.get(glob) ?? 0
  const isOwned = ({ isModule, agents: [owner = ''] }: Routes['paths'][number]): boolean =>
    isModule && Object.hasOwn(agents, owner)
  for (const {
    glob,
    agents: [owner = ''],
  } of paths.filter(isOwned))
    agents[owner] = { ...agents[owner], owns: unique([...(agents[owner]?.owns ?? []), glob]) }
  for (const path of paths.toSorted((a, b) => depth(b.glob) - depth(a.glob))) {
    const { glob, agents: ids } = path
    if (ids.length === 1 && isOwned(path) && depth(glob) === 0) continue
    const twin = rules.find(rule => String(rule.agents) === String(ids) && depth(rule.paths[0]) === depth(glob))
    if (twin) twin.paths = unique([...twin.paths, glob])
    else rules.push({ paths: [glob], agents: ids })
  }
  return rules
}
