import { agentOrCoordinator, allowsTool, roleKind, workers, type Agent, type Squad } from '../../model'
import { idsOf, unique } from '../../text'
import type { Run } from '../session/session'

type Staffed = Pick<Run, 'agent' | 'authors' | 'consulted' | 'tier'>

/** Who has to approve. Nobody reviews their own work: a teammate stands in, or failing that the coordinator. */
export function reviewersFor(squad: Squad, run: Staffed): Agent[] {
  if (run.tier === 'direct' || run.tier === 'lightweight') return []
  const others = bystanders(squad, run)
  const { reviewer } = squad.run
  const standIn = (): string =>
    (
      others.find(({ id }) => run.consulted.includes(id)) ??
      others.find(({ role }) => roleKind(role) === 'lead') ??
      others[0]
    )?.id ?? 'coordinator'
  const required = reviewer === undefined ? [] : [run.authors.includes(reviewer) ? standIn() : reviewer]
  const consulted = run.tier === 'full' ? idsOf(others).filter(id => run.consulted.includes(id)) : []
  return unique([...required, ...consulted]).flatMap(id => agentOrCoordinator(squad, id) ?? [])
}

/** Under `reviewerLockout`: someone who has neither written nor judges the work, as near to its author as there is. */
export function reviserFor(squad: Squad, run: Staffed): Agent | undefined {
  const reviewers = idsOf(reviewersFor(squad, run))
  const free = bystanders(squad, run).filter(({ id, tools }) => !reviewers.includes(id) && allowsTool(tools, 'edit'))
  const kind = roleKind(agentOrCoordinator(squad, run.agent)?.role ?? '')
  return (
    free.find(({ id }) => run.consulted.includes(id)) ??
    free.find(({ role }) => roleKind(role) === kind) ??
    free.find(({ role }) => roleKind(role) !== 'docs') ??
    free[0]
  )
}

function bystanders(squad: Squad, run: Staffed): Agent[] {
  return workers(squad).filter(({ id }) => !run.authors.includes(id))
}
