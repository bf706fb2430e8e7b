import { agentOrCoordinator, canChangeFiles, memberFinder, type Member } from '../../model/members'
import { isRouteLabel, routeTask, type Route } from '../../model/routing'
import type { Squad, Task } from '../../model/squad'
import { visibleText, visibleTitle } from '../../text/untrusted'
import type { Issue, IssueEvent, Ralph } from '../forge'
import { issueBranch } from '../ledger/issue-record'
import { isRalphs } from './posts'

/** Why an issue is not worked on. With `until`, that ends by itself. */
export interface Obstacle {
  reason: string
  until?: number
}

/** The checks that someone who names an issue can do without. Trust is not among them. */
export interface Waiver {
  label?: boolean
  quietPeriod?: boolean
}

/** Events that happen to an issue without anyone touching it. */
const PASSIVE_EVENTS = new Set(['mentioned', 'subscribed', 'unsubscribed', 'referenced', 'cross-referenced'])

export function hasLabel(issue: Issue, labels: readonly string[]): string | undefined {
  return issue.labels.find(label => labels.some(wanted => wanted.toLowerCase() === label.toLowerCase()))
}

export function taskOf({ title, body, labels }: Issue): Task {
  return { title: visibleTitle(title), body: visibleText(body), labels }
}

export function routeIssue(squad: Squad, issue: Issue): Route {
  return routeTask(squad, taskOf(issue))
}

/** The member that the issue's `squad:` label names. */
export function ownerOf(squad: Squad, issue: Issue): Member | undefined {
  const find = memberFinder(squad)
  return issue.labels
    .filter(isRouteLabel)
    .map(label => find(label.slice(label.indexOf(':') + 1)))
    .find(member => member?.active)
}

export function priorityOf({ labels }: Issue): number {
  return Math.min(...labels.map(label => Number(/^(?:priority: ?)?p(\d)$/i.exec(label)?.[1] ?? 10)), 10)
}

export function byPriorityThenAge(a: Issue, b: Issue): number {
  return priorityOf(a) - priorityOf(b) || a.createdAt - b.createdAt || a.number - b.number
}

/** Asked again once an issue is claimed, since the list that chose the issue may be minutes old. */
export async function findObstacle(ralph: Ralph, issue: Issue, waives: Waiver = {}): Promise<Obstacle | undefined> {
  const { squad } = ralph.team
  const plain = plainObstacle(squad, issue)
  if (plain) return plain
  if (!waives.label && !hasLabel(issue, squad.watch.labels))
    return { reason: `it has no label "${squad.watch.labels[0]}"` }
  const untrusted = await trustObstacle(ralph, issue)
  if (untrusted) return untrusted
  const pull = await ralph.tracker.pullFrom(issueBranch(issue.number))
  if (pull)
    return {
      reason:
        pull.state === 'open'
          ? `pull request #${pull.number} is open`
          : `pull request #${pull.number} was ${pull.state}, and no second one is opened`,
    }
  return waives.quietPeriod ? undefined : quietObstacle(ralph, issue)
}

/** What can be seen without a request. */
export function plainObstacle({ watch }: Squad, issue: Issue): Obstacle | undefined {
  const skipped = hasLabel(issue, watch.skipLabels)
  if (!issue.open) return { reason: 'it is closed' }
  if (skipped) return { reason: `it has the label "${skipped}"` }
  return issue.assignees.length > 0 ? { reason: `it is assigned to ${issue.assignees.join(', ')}` } : undefined
}

/** For work that has to change files. A fleet only reads. */
export function toolObstacle(squad: Squad, owner: string): Obstacle | undefined {
  const agent = agentOrCoordinator(squad, owner)
  return agent && !canChangeFiles(agent)
    ? { reason: `${owner} has no tool that can change a file; give it one, or label the issue for another agent` }
    : undefined
}

/**
 * An agent acts on an issue's text with our rights, so someone with write permission has to stand behind that text.
 * Neither `author_association` nor the label alone shows that: issue forms apply labels for anyone.
 */
async function trustObstacle(ralph: Ralph, issue: Issue): Promise<Obstacle | undefined> {
  const { tracker, team } = ralph
  const { labels } = team.squad.watch
  // What Ralph itself has filed, with a person's token, is not that person's word.
  if (!(await isRalphs(ralph, issue)) && (await tracker.canWrite(issue.author))) return undefined

  const events = await tracker.events(issue.number)
  const approvals: IssueEvent[] = []
  for (const label of issue.labels.filter(name => hasLabel({ ...issue, labels: [name] }, labels))) {
    const applied = events.findLast(
      event => event.kind === 'labeled' && event.label?.toLowerCase() === label.toLowerCase(),
    )
    if (applied && (await tracker.canWrite(applied.actor))) approvals.push(applied)
  }
  if (approvals.length === 0)
    return { reason: `it waits for someone with write permission to apply the label "${labels[0]}"` }

  const approvedAt = Math.max(...approvals.map(({ at }) => at))
  const changedAt = Math.max(
    (await tracker.editedAt(issue.number)) ?? 0,
    ...events.filter(({ kind }) => kind === 'renamed').map(({ at }) => at),
  )
  // GitHub's times are whole seconds, so an edit in the same second may have come after.
  return changedAt >= approvedAt
    ? { reason: `its text changed after it was approved; remove the label "${labels[0]}" and apply it again` }
    : undefined
}

/** People may still be writing. Ralph's own writes and the approving label do not count. */
async function quietObstacle(ralph: Ralph, issue: Issue): Promise<Obstacle | undefined> {
  const { tracker, clock, team } = ralph
  const { quietPeriodMs, labels } = team.squad.watch
  if (quietPeriodMs === 0 || issue.updatedAt + quietPeriodMs <= clock.now()) return undefined
  const isOurs = ({ kind, label = '' }: IssueEvent): boolean =>
    kind === 'labeled' && (isRouteLabel(label) || Boolean(hasLabel({ ...issue, labels: [label] }, labels)))

  const touches = [
    issue.createdAt,
    ...(await tracker.events(issue.number))
      .filter(event => !PASSIVE_EVENTS.has(event.kind) && !isOurs(event))
      .map(({ at }) => at),
  ]
  for (const comment of await tracker.comments(issue.number))
    if (!(await isRalphs(ralph, comment))) touches.push(comment.at)
  const quietFrom = (): number => touches.reduce((last, at) => Math.max(last, at)) + quietPeriodMs
  if (quietFrom() <= clock.now()) touches.push((await tracker.editedAt(issue.number)) ?? 0)
  return quietFrom() > clock.now()
    ? { reason: 'it has not been left alone for watch.quietPeriod yet', until: quietFrom() }
    : undefined
}
