import { createHash } from 'node:crypto'
import { findPhrase, idsOf, pathMatcher, pathsIn, toWords, unique, withinTime, type Words } from '../text'
import { addressees } from './address'
import { memberFinder } from './members'
import type { Rule, Squad, Task } from './squad'
import type { RuleTier } from './vocabulary'

export const DEFAULT_PRIORITY = 100
export const ROUTE_LABEL_PREFIX = 'squad:'

/** For all the rules together, since anyone can write the text that they meet. */
const MATCHING_MS = 1000

export interface Route {
  /** The owner, then those to consult. Empty when a person has to choose. */
  agents: string[]
  reason: string
  tier: RuleTier
  /** With `timeout` the rules could not all be tried, so nobody is chosen. */
  by: 'label' | 'address' | 'rule' | 'fallback' | 'timeout'
}

type Routable = Pick<Squad, 'agents' | 'humans' | 'routing'>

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

export function routeTask(squad: Routable, task: Task): Route {
  const find = memberFinder(squad)
  const { best, overrun } = matchInTime(squad, task)
  const chosen = (agents: string[], reason: string, by: Route['by']): Route => {
    // Triage labels what it routes, so a choice that agrees with a rule keeps that rule's tier and reviewers.
    const agreed = best?.agents[0] === agents[0] ? best : undefined
    return {
      agents: unique([...agents, ...(agreed?.agents ?? [])]),
      reason: overrun ? `${reason}; no rule's tier applies, since ${overrun}` : reason,
      tier: agreed?.rule.tier ?? 'standard',
      by,
    }
  }

  const labels = task.labels?.filter(isRouteLabel) ?? []
  for (const label of labels) {
    const member = find(label.slice(ROUTE_LABEL_PREFIX.length))
    if (member?.active) return chosen([member.id], `it has the label "${label}"`, 'label')
  }
  const addressed = addressees(squad, task.title)
  const present = addressed.filter(({ active }) => active)
  const route: Route = present[0]
    ? chosen(idsOf(present), `it is addressed to ${present[0].name}`, 'address')
    : overrun
      ? { agents: [], reason: overrun, tier: 'standard', by: 'timeout' }
      : best
        ? { agents: best.agents, reason: best.reason, tier: best.rule.tier, by: 'rule' }
        : { ...fallbackRoute(squad), tier: 'standard', by: 'fallback' }
  const unheeded = [
    ...labels.slice(0, 1).map(label => `the label "${label}" names no active member`),
    ...addressed.filter(({ active }) => !active).map(({ name }) => `${name} is not active`),
  ]
  return { ...route, reason: [...unheeded, route.reason].join(', and ') }
}

export function isRouteLabel(label: string): boolean {
  return label.toLowerCase().startsWith(ROUTE_LABEL_PREFIX)
}

function fallbackRoute({ routing }: Routable): Pick<Route, 'agents' | 'reason'> {
  if (routing.fallback === 'ask') return { agents: [], reason: 'no rule matches, and the fallback is to ask a person' }
  if (routing.fallback === 'default-agent' && routing.defaultAgent) {
    return { agents: [routing.defaultAgent], reason: 'no rule matches, so it goes to the default agent' }
  }
  return { agents: ['coordinator'], reason: 'no rule matches, so the coordinator decides' }
}

function matchInTime(squad: Routable, task: Task): Matching {
  const subject = readSubject(task)
  const key = (): string =>
    createHash('sha256')
      .update(JSON.stringify([task.title, task.body, subject.labels]))
      .digest('hex')
  const known = overruns.get(squad)?.get(key())
  if (known) return known

  const find = memberFinder(squad)
  let current: Rule | undefined
  const matches = withinTime(MATCHING_MS, () =>
    [...squad.routing.rules, ...ownershipRules(squad)].flatMap(rule => {
      current = rule
      const agents = rule.agents.filter(id => find(id)?.active)
      const match = agents.length > 0 && matchRule(rule, subject)
      return match ? [{ rule, agents, ...match }] : []
    }),
  )
  const [best] =
    matches?.sort((a, b) => a.rule.priority - b.rule.priority || PLACES.indexOf(a.place) - PLACES.indexOf(b.place)) ??
    []
  if (matches) return { best }

  const slow = [current?.pattern ?? [], current?.paths ?? []].flat().join(', ')
  const matching = { overrun: `matching ran past its time limit of ${MATCHING_MS / 1000} s, at the rule for ${slow}` }
  overruns.set(squad, (overruns.get(squad) ?? new Map<string, Matching>()).set(key(), matching))
  return matching
}

function ownershipRules({ agents }: Routable): Rule[] {
  return agents
    .filter(agent => agent.owns.length > 0)
    .map(agent => ({ labels: [], paths: agent.owns, agents: [agent.id], priority: DEFAULT_PRIORITY, tier: 'standard' }))
}

function readSubject({ title, body = '', labels = [] }: Task): Subject {
  const read = (raw: string): Text => ({ raw, words: toWords(raw) })
  const ownLabels = labels.filter(label => !isRouteLabel(label)).map(read)
  return { labels: ownLabels, paths: pathsIn(`${title}\n${body}`), title: read(title), body: read(body) }
}

function matchRule(rule: Rule, subject: Subject): Match | undefined {
  const label = subject.labels.find(
    text => rule.labels.some(name => name.toLowerCase() === text.raw.toLowerCase()) || matchPattern(rule, text),
  )
  if (label) return { place: 'label', reason: `a rule matches the label "${label.raw}"` }

  const path = rule.paths.length > 0 && subject.paths.length > 0 && subject.paths.find(pathMatcher(rule.paths))
  if (path) return { place: 'path', reason: `${path} lies under ${rule.paths.join(', ')}` }

  for (const place of ['title', 'body'] as const) {
    const found = matchPattern(rule, subject[place])
    if (found) return { place, reason: `the ${place} matches ${found}` }
  }
  return undefined
}

/** The part of the rule's pattern that matches, quoted for a message. */
function matchPattern({ pattern }: Rule, text: Text): string | undefined {
  if (pattern === undefined || !text.raw) return undefined
  // Unlike `test`, `search` keeps no position between calls on a /g expression.
  if (typeof pattern !== 'string') return text.raw.search(pattern) >= 0 ? String(pattern) : undefined
  const phrase = findPhrase(pattern, text.words)
  return phrase && `"${phrase}"`
}
