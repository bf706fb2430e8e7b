import { findPhrase, hashOf, pathMatcher, pathsIn, toWords, withinTime, type Words } from '../text'
import { memberFinder } from './members'
import type { Rule, Squad, Task } from './squad'

// Which rule a task's text and labels match best.

export const DEFAULT_PRIORITY = 100
export const ROUTE_LABEL_PREFIX = 'squad:'

/** For all the rules together, since anyone can write the text that they meet. */
const MATCHING_MS = 1000

export type Routable = Pick<Squad, 'agents' | 'humans' | 'routing'>

/** Where a rule matched, strongest first. */
const PLACES = ['label', 'path', 'title', 'body'] as const

interface Match {
  place: (typeof PLACES)[number]
  reason: string
}

interface Subject {
  labels: Text[]
  paths: string[]
  title: Text
  body: Text
  /** The words of them all. A pattern that is not in these is in none. */
  words: Words
}

interface Text {
  raw: string
  words: Words
}

/** The rule that wins, if any does, or else why there is no telling. */
interface Matching {
  best?: Match & { rule: Rule; agents: string[] }
  overrun?: string
}

/** Watch asks about an issue that nobody has in every round. Each team spends the time limit on a text only once. */
const overruns = new WeakMap<Routable, Map<string, Matching>>()

/** `diff` puts each task to two teams in turn. */
let lastRead: { text: string; subject: Subject } | undefined

/** What people know a rule by. */
export function ruleName({ id, pattern, labels, paths }: Rule): string {
  return id ?? [pattern ?? [], labels, paths].flat().join(', ')
}

export function matchRules(squad: Routable, task: Task): Matching {
  const text = JSON.stringify([task.title, task.body, ownLabels(task)])
  if (lastRead?.text !== text) lastRead = { text, subject: readSubject(task) }
  const { subject } = lastRead
  const key = (): string => hashOf(text)
  const known = overruns.get(squad)?.get(key())
  if (known) return known

  const find = memberFinder(squad)
  let current: Rule | undefined
  const matches = withinTime(MATCHING_MS, () => {
    const found: NonNullable<Matching['best']>[] = []
    for (current of [...squad.routing.rules, ...ownershipRules(squad)]) {
      const match = matchRule(current, subject)
      if (match) found.push({ ...match, rule: current, agents: current.agents.filter(id => find(id)?.active) })
    }
    return found.filter(({ agents }) => agents.length > 0)
  })
  const [best] = matches?.sort(byRank) ?? []
  if (matches) return { best }

  const slow = [current?.pattern ?? [], current?.paths ?? []].flat().join(', ')
  const matching = { overrun: `matching ran past its time limit of ${MATCHING_MS / 1000} s, at the rule for ${slow}` }
  overruns.set(squad, (overruns.get(squad) ?? new Map<string, Matching>()).set(key(), matching))
  return matching
}

/** What to show in place of a rule's pattern, if that looks behind: neither people nor models read those well. */
export function standInFor({ pattern, description }: Rule): string | undefined {
  return pattern instanceof RegExp && /\(\?<[=!]/.test(pattern.source) ? description : undefined
}

export function isRouteLabel(label: string): boolean {
  return label.toLowerCase().startsWith(ROUTE_LABEL_PREFIX)
}

/** The labels that say what a task is, and not who has it. */
export function ownLabels({ labels = [] }: Task): string[] {
  return labels.filter(label => !isRouteLabel(label))
}

function byRank(a: Match & { rule: Rule }, b: Match & { rule: Rule }): number {
  return (
    a.rule.priority - b.rule.priority ||
    Number(!a.rule.locked) - Number(!b.rule.locked) ||
    PLACES.indexOf(a.place) - PLACES.indexOf(b.place)
  )
}

function ownershipRules({ agents }: Routable): Rule[] {
  return agents
    .filter(agent => agent.owns.length > 0)
    .map(agent => ({ labels: [], paths: agent.owns, agents: [agent.id], priority: DEFAULT_PRIORITY, tier: 'standard' }))
}

function readSubject(task: Task): Subject {
  const { title, body = '' } = task
  const read = (raw: string): Text => ({ raw, words: toWords(raw) })
  const labels = ownLabels(task).map(read)
  const texts = { title: read(title), body: read(body) }
  const words = [...labels, texts.title, texts.body].map(text => text.words).join('') as Words
  return { labels, paths: pathsIn(`${title}\n${body}`), ...texts, words }
}

function matchRule(rule: Rule, subject: Subject): Match | undefined {
  const mayMatch = typeof rule.pattern !== 'string' || findPhrase(rule.pattern, subject.words) !== undefined
  const label = subject.labels.find(
    text =>
      rule.labels.some(name => name.toLowerCase() === text.raw.toLowerCase()) || (mayMatch && matchPattern(rule, text)),
  )
  if (label) return { place: 'label', reason: `a rule matches the label "${label.raw}"` }

  const path = rule.paths.length > 0 && subject.paths.length > 0 && subject.paths.find(pathMatcher(rule.paths))
  if (path) return { place: 'path', reason: `${path} lies under ${rule.paths.join(', ')}` }

  for (const place of ['title', 'body'] as const) {
    const found = mayMatch && matchPattern(rule, subject[place])
    if (found) return { place, reason: `the ${place} matches ${found}` }
  }
  return undefined
}

/** The part of the rule's pattern that matches, quoted for a message. */
function matchPattern(rule: Rule, text: Text): string | undefined {
  const { pattern } = rule
  if (pattern === undefined || !text.raw) return undefined
  if (typeof pattern !== 'string') {
    // Unlike `test`, `search` keeps no position between calls on a /g expression.
    if (text.raw.search(pattern) < 0) return undefined
    return standInFor(rule) ? `"${rule.description}"` : String(pattern)
  }
  const phrase = findPhrase(pattern, text.words)
  return phrase && `"${phrase}"`
}
