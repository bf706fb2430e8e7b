import {
  isRouteLabel,
  labelledOwner,
  ROUTE_LABEL_PREFIX,
  routeTask,
  TEAM_LABEL,
  type Member,
  type Records,
  type Route,
  type Squad,
  type Task,
} from '../../model'
import { visibleText, visibleTitle } from '../../text'
import type { Issue, Issues } from '../forge'

/** The first of the issue's labels that is among these, in any letter case. */
export function hasLabel(issue: Pick<Issue, 'labels'>, labels: readonly string[]): string | undefined {
  return issue.labels.find(label => labels.some(wanted => wanted.toLowerCase() === label.toLowerCase()))
}

export function taskOf({ title, body, labels }: Issue): Task {
  return { title: visibleTitle(title), body: visibleText(body), labels }
}

/** `chosen` is an agent that someone has named for it, whatever its labels say. */
export function routeIssue(squad: Squad, issue: Issue, chosen?: string, records?: Records): Route {
  if (!chosen) return routeTask(squad, taskOf(issue), records)
  const labels = [ROUTE_LABEL_PREFIX + chosen, ...issue.labels.filter(label => label.toLowerCase() !== TEAM_LABEL)]
  return { ...routeTask(squad, taskOf({ ...issue, labels })), sure: true }
}

/** Of several `squad:` labels the first counts, and a forge lists them in no useful order. This puts the newest first. */
export async function withNewestLabelFirst(issues: Issues, issue: Issue): Promise<Issue> {
  if (!hasSeveralOwners(issue)) return issue
  const events = (await issues.events(issue.number)).filter(({ kind }) => kind === 'labeled')
  const applied = events.toSorted((a, b) => a.at - b.at).map(({ label }) => label?.toLowerCase())
  const turnOf = (label: string): number => (isRouteLabel(label) ? applied.lastIndexOf(label.toLowerCase()) : -1)
  return { ...issue, labels: issue.labels.toSorted((a, b) => turnOf(b) - turnOf(a)) }
}

export function hasSeveralOwners({ labels }: Issue): boolean {
  return labels.filter(isRouteLabel).length > 1
}

/** The member that the issue's `squad:` label names. */
export function ownerOf(squad: Squad, { labels = [] }: Pick<Task, 'labels'>): Member | undefined {
  return labelledOwner(squad, labels)?.member
}

export function priorityOf({ labels }: Issue): number {
  return Math.min(...labels.map(label => Number(/^(?:priority: ?)?p(\d)$/i.exec(label)?.[1] ?? 10)), 10)
}

export function byPriorityThenAge(a: Issue, b: Issue): number {
  return priorityOf(a) - priorityOf(b) || a.createdAt - b.createdAt || a.number - b.number
}

export function goesToFleet(squad: Squad, issue: Issue): boolean {
  const { watch } = squad
  const { labels, title } = issue
  if (ownerOf(squad, issue)?.kind === 'cloud') return false
  const isResearch =
    labels.some(label => /^(?:(?:type:)?(?:research|spike)|go:needs-research)$/i.test(label)) ||
    /^\W*(?:research|investigate|spike)\b/i.test(title)
  return watch.dispatchMode === 'fleet' || (watch.dispatchMode === 'hybrid' && isResearch)
}
