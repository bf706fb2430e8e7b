import { createHash } from 'node:crypto'
import { findPhrase, idsOf, pathMatcher, pathsIn, toWords, unique, withinTime, type Words } from '../text'
import { addressees } from './address'
import { isClearFit, rankFits, type Fit, type Records } from './fit'
import { strictest } from './gates'
import { memberFinder, type Member } from './members'
import type { Rule, Squad, Task } from './squad'
import type { Fallback, RuleTier } from './vocabulary'

export const DEFAULT_PRIORITY = 100
export const ROUTE_LABEL_PREFIX = 'squad:'
export const TEAM_LABEL = `${ROUTE_LABEL_PREFIX}team`

/** How a title asks for team work. */
export const TO_THE_TEAM = /^\s*team\s*[,，、]\s*/i

/** For all the rules together, since anyone can write the text that they meet. */
const MATCHING_MS = 1000

/** The fallbacks under which the coordinator picks a member. */
const PICKING = new Set<Fallback>(['coordinator', 'best-fit'])

export interface Route {
  /** The owner, then those to consult. Empty when a person has to choose. */
  agents: string[]
  reason: string
  tier: RuleTier
  /** With `timeout` the rules could not all be tried, so nobody is chosen. */
  by: 'label' | 'address' | 'rule' | 'fallback' | 'timeout'
  /** False while the owner is open. If there is one, it stands only until the coordinator has picked a member. */
  sure: boolean
  /** Under `best-fit`, how the members compare, best first. */
  fits?: Fit[]
  /** The coordinator plans it, and members do the steps. */
  team?: true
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

/** Without `records`, the config alone decides. */
export function routeTask(squad: Routable, task: Task, records?: Records): Route {
  const find = memberFinder(squad)
  const { best, overrun } = matchInTime(squad, task)
  const chosen = (agents: string[], reason: string, by: Route['by']): Route => {
    // Triage labels what it routes, so a choice that agrees with a rule keeps that rule's tier and reviewers.
    const agreed = best?.rule.locked || best?.agents[0] === agents[0] ? best : undefined
    return {
      agents: unique([...agents, ...(agreed?.agents ?? [])]),
      reason: overrun ? `${reason}; no rule's tier applies, since ${overrun}` : reason,
      tier: agreed?.rule.tier ?? 'standard',
      by,
      sure: true,
    }
  }
  const addressed = addressees(squad, task.title)
  const present = addressed.filter(({ active }) => active)

  const forTeam = (reason: string, by: Route['by']): Route => ({
    agents: unique(['coordinator', ...(best?.rule.tier === 'full' ? best.agents : [])]),
    reason: `${reason}, so it is planned as team work`,
    tier: strictest(['standard', best?.rule.tier ?? 'standard']),
    by,
    sure: true,
    team: true,
  })
  if (task.team) return forTeam('you asked for the team', 'label')

  const labels = task.labels?.filter(isRouteLabel) ?? []
  const labelled = labelledOwner(squad, labels)
  if (labelled?.team) return forTeam(`it has the label "${labelled.label}"`, 'label')
  if (labelled) {
    const { member, label } = labelled
    // This is the label that triage gives to what falls back on the coordinator.
    const isOpen = member.kind === 'coordinator' && !best && !present[0] && PICKING.has(squad.routing.fallback)
    return { ...chosen([member.id], `it has the label "${label}"`, 'label'), sure: !isOpen }
  }
  if (TO_THE_TEAM.test(task.title) && !find('team')) return forTeam('it is addressed to the team', 'address')
  const route: Route = present[0]
    ? chosen(idsOf(present), `it is addressed to ${present[0].name}`, 'address')
    : overrun
      ? { agents: [], reason: overrun, tier: 'standard', by: 'timeout', sure: false }
      : best
        ? { agents: best.agents, reason: best.reason, tier: best.rule.tier, by: 'rule', sure: true }
        : { ...fallbackRoute(squad, task, records), tier: 'standard', by: 'fallback' }
  const unheeded = [
    ...labels.slice(0, 1).map(label => `the label "${label}" names no active member`),
    ...addressed.filter(({ active }) => !active).map(({ name }) => `${name} is not active`),
  ]
  return { ...route, reason: [...unheeded, route.reason].join(', and ') }
}

/**
 * The first active member that a `squad:` label names. The team's label means the coordinator, unless a member is called
 * that. It comes before an agent's, which triage may have given.
 */
export function labelledOwner(
  squad: Pick<Squad, 'agents' | 'humans'>,
  labels: readonly string[],
): { member: Member; label: string; team?: true } | undefined {
  const find = memberFinder(squad)
  const [named] = labels.filter(isRouteLabel).flatMap(label => {
    const member = find(label.slice(ROUTE_LABEL_PREFIX.length))
    return member?.active ? [{ member, label }] : []
  })
  const label = labels.find(name => name.toLowerCase() === TEAM_LABEL)
  if (!label || find('team') || named?.member.kind === 'human' || named?.member.kind === 'cloud') return named
  const member = find('coordinator')
  return member && { member, label, team: true }
}

/** What to show in place of a rule's pattern, if that looks behind: neither people nor models read those well. */
export function standInFor({ pattern, description }: Rule): string | undefined {
  return pattern instanceof RegExp && /\(\?<[=!]/.test(pattern.source) ? description : undefined
}

export function isRouteLabel(label: string): boolean {
  return label.toLowerCase().startsWith(ROUTE_LABEL_PREFIX)
}

function fallbackRoute(squad: Routable, task: Task, records?: Records): Omit<Route, 'tier' | 'by'> {
  const { fallback, defaultAgent } = squad.routing
  const to = (agents: string[], how: string, sure: boolean, fits?: Fit[]): Omit<Route, 'tier' | 'by'> => ({
    agents,
    reason: `no rule matches, ${how}`,
    sure,
    ...(fits && { fits }),
  })
  if (fallback === 'ask') return to([], 'and the fallback is to ask a person', false)
  if (fallback === 'default-agent' && defaultAgent) return to([defaultAgent], 'so it goes to the default agent', true)

  const labels = task.labels?.filter(label => !isRouteLabel(label))
  const fits = fallback === 'best-fit' ? rankFits(squad, { ...task, labels }, records) : []
  const [best] = fits
  if (!best) return to(['coordinator'], 'so the coordinator decides', false)
  const sure = isClearFit(squad, fits)
  if (defaultAgent && fits.every(({ words }) => words.length === 0)) {
    // A person or the cloud agent takes no part in a run, which is where the coordinator picks.
    const isFinal = defaultAgent !== 'coordinator' && (sure || !fits.some(({ agent }) => agent === defaultAgent))
    return to([defaultAgent], 'and no word of it points to a member, so it goes to the default agent', isFinal, fits)
  }
  const words = best.words.length > 0 ? `, by ${best.words.map(word => `"${word}"`).join(', ')}` : ''
  return to([best.agent], `and ${best.agent} fits best${words}`, sure, fits)
}

function matchInTime(squad: Routable, task: Task): Matching {
  const text = JSON.stringify([task.title, task.body, (task.labels ?? []).filter(label => !isRouteLabel(label))])
  if (lastRead?.text !== text) lastRead = { text, subject: readSubject(task) }
  const { subject } = lastRead
  const key = (): string => createHash('sha256').update(text).digest('hex')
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

function readSubject({ title, body = '', labels = [] }: Task): Subject {
  const read = (raw: string): Text => ({ raw, words: toWords(raw) })
  const ownLabels = labels.filter(label => !isRouteLabel(label)).map(read)
  const texts = { title: read(title), body: read(body) }
  const words = [...ownLabels, texts.title, texts.body].map(text => text.words).join('') as Words
  return { labels: ownLabels, paths: pathsIn(`${title}\n${body}`), ...texts, words }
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
