import {
  agentOrCoordinator,
  allowsTool,
  roleKind,
  rulesForFiles,
  skipsReview,
  strictest,
  workers,
  type Agent,
  type Rule,
  type Squad,
} from '../../model'
import { idsOf, pathMatcher, unique } from '../../text'
import type { Run } from '../session/session'

type Staffed = Pick<Run, 'agent' | 'authors' | 'consulted' | 'tier' | 'plan' | 'reviewers' | 'calls'>

/**
 * Who has to approve a change to `files`, under the strictest of its task's rule and the rules for those paths. Nobody
 * reviews their own work: a teammate stands in, or failing that the coordinator.
 */
export function reviewersFor(squad: Squad, run: Staffed, files: readonly string[]): Agent[] {
  const byPath = rulesForFiles(squad, files)
  const rules = [{ tier: run.tier, agents: run.consulted }, ...byPath]
  if (skipsReview(strictest(rules.map(rule => rule.tier)))) return []
  const others = bystanders(squad, run)
  const { reviewer } = squad.run
  const standIn = (): string =>
    (
      others.find(({ id }) => run.consulted.includes(id)) ??
      others.find(({ role }) => roleKind(role) === 'lead') ??
      others[0]
    )?.id ?? 'coordinator'
  const isUnseen = byPath.some(rule => rule.tier === 'full' && isAllTheirOwn(run, rule))
  const isMissing = reviewer === undefined ? isUnseen : run.authors.includes(reviewer)
  const required = isMissing ? [standIn()] : reviewer === undefined ? [] : [reviewer]
  const named = [...rules.flatMap(rule => (rule.tier === 'full' ? rule.agents : [])), ...(run.reviewers ?? [])]
  // Whoever did one step of a plan still judges those of the others.
  const free = run.plan ? workers(squad).filter(({ id }) => run.authors.some(author => author !== id)) : others
  return unique([...required, ...idsOf(free).filter(id => named.includes(id))]).flatMap(
    id => agentOrCoordinator(squad, id) ?? [],
  )
}

/** Under `reviewerLockout`: someone who has neither written nor judges the work, as near to its author as there is. */
export function reviserFor(squad: Squad, run: Staffed, files: readonly string[]): Agent | undefined {
  const reviewers = idsOf(reviewersFor(squad, run, files))
  const free = bystanders(squad, run).filter(({ id, tools }) => !reviewers.includes(id) && allowsTool(tools, 'edit'))
  const kind = roleKind(agentOrCoordinator(squad, run.agent)?.role ?? '')
  return (
    free.find(({ id }) => run.consulted.includes(id)) ??
    free.find(({ role }) => roleKind(role) === kind) ??
    free.find(({ role }) => roleKind(role) !== 'docs') ??
    free[0]
  )
}

/** In a plan, the member whose step changed the most of the files that the feedback names. */
export function authorToRevise({ plan, authors }: Staffed, feedback: string): string | undefined {
  const [most] = (plan?.steps ?? [])
    .map(({ agent, files = [] }) => ({ agent, named: files.filter(file => feedback.includes(file)).length }))
    .filter(({ agent, named }) => named > 0 && authors.includes(agent))
    .reverse()
    .sort((a, b) => b.named - a.named)
  return most?.agent
}

/** Whether each of a rule's agents has had a hand in the files under it. */
function isAllTheirOwn({ plan, authors, calls }: Staffed, { agents, paths }: Rule): boolean {
  const writers = plan?.steps.filter(({ files = [] }) => files.some(pathMatcher(paths))).map(({ agent }) => agent)
  const revisers = calls.filter(({ purpose, step }) => purpose === 'work' && !step).map(({ agent }) => agent)
  return agents.every(id => (writers?.length ? [...writers, ...revisers] : authors).includes(id))
}

function bystanders(squad: Squad, run: Staffed): Agent[] {
  return workers(squad).filter(({ id }) => !run.authors.includes(id))
}
