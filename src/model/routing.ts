import { findPhrase, pathMatcher, pathsIn, toWords, withinTime, type Words } from '../text'
import { memberFinder } from './members'
import type { Rule, Squad, Task } from './squad'
import type { RuleTier } from './vocabulary'

export const DEFAULT_PRIORITY = 100
export const ROUTE_LABEL_PREFIX = 'squad:'

/** A RegExp that takes longer does not match. */
const REGEXP_MS = 500

export interface Route {
  /** The owner, then those to consult. Empty when a person has to choose. */
  agents: string[]
  reason: string
  tier: RuleTier
  by: 'label' | 'rule' | 'fallback'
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

export function routeTask(squad: Routable, task: Task): Route {
  const find = memberFinder(squad)
  const subject = readSubject(task)
  const [best] = [...squad.routing.rules, ...ownershipRules(squad)]
    .flatMap(rule => {
      const agents = rule.agents.filter(id => find(id)?.active)
      const match = agents.length > 0 && matchRule(rule, subject)
      return match ? [{ rule, agents, ...match }] : []
    })
    .sort((a, b) => a.rule.priority - b.rule.priority || PLACES.indexOf(a.place) - PLACES.indexOf(b.place))

  for (const label of task.labels ?? []) {
    const member = isRouteLabel(label) ? find(label.slice(ROUTE_LABEL_PREFIX.length)) : undefined
    if (!member?.active) continue
    // Triage labels what it routes, so a label that agrees with a rule keeps that rule's tier and reviewers.
    const agreed = best?.agents[0] === member.id ? best : undefined
    const reason = `it has the label "${label}"`
    return { agents: agreed?.agents ?? [member.id], reason, tier: agreed?.rule.tier ?? 'standard', by: 'label' }
  }
  const route: Route = best
    ? { agents: best.agents, reason: best.reason, tier: best.rule.tier, by: 'rule' }
    : { ...fallbackRoute(squad), tier: 'standard', by: 'fallback' }
  const unheeded = task.labels?.find(isRouteLabel)
  return unheeded ? { ...route, reason: `the label "${unheeded}" names no active member, and ${route.reason}` } : route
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
  if (typeof pattern !== 'string')
    return withinTime(REGEXP_MS, () => text.raw.search(pattern) >= 0) ? String(pattern) : undefined
  const phrase = findPhrase(pattern, text.words)
  return phrase && `"${phrase}"`
}
