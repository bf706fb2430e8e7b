import { idsOf, unique } from '../text'
import { addressees } from './address'
import { isClearFit, rankFits, type Fit, type Records } from './fit'
import { strictest } from './gates'
import { isRouteLabel, matchRules, ownLabels, ROUTE_LABEL_PREFIX, type Routable } from './matching'
import { memberFinder, type Member } from './members'
import type { Squad, Task } from './squad'
import type { Fallback, RuleTier } from './vocabulary'

export const TEAM_LABEL = `${ROUTE_LABEL_PREFIX}team`

/** How a title asks for team work. */
export const TO_THE_TEAM = /^\s*team\s*[,，、]\s*/i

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

/** Without `records`, the config alone decides. */
export function routeTask(squad: Routable, task: Task, records?: Records): Route {
  const find = memberFinder(squad)
  const { best, overrun } = matchRules(squad, task)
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

  const fits = fallback === 'best-fit' ? rankFits(squad, { ...task, labels: ownLabels(task) }, records) : []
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
