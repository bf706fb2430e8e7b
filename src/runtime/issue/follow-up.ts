import { agentOrCoordinator } from '../../model'
import { clip, fenced, hashOf, paragraphs, unique, visibleText } from '../../text'
import { fetchBase, type ConnectedRuntime } from '../connected'
import type { FailedCheck, Issue, Pull, Review } from '../forge'
import { issueBranch, type IssueRecord } from '../ledger/issue-record'
import type { RunRequest } from '../run/run'
import { withoutType } from '../run/titles'
import { routeIssue } from './labels'
import type { Order } from './next-step'
import { readThread } from './posts'
import { discussion, followUpTask, mergeTask } from './prompts'

const MAX_CHECKS = 3

const REMARK = 'remark-'

/** What a pull request of ours has to answer. */
export interface Feedback {
  pull: Pull
  reviews: Review[]
  checks: FailedCheck[]
  /** It no longer merges, and nothing else is asked of it. */
  needsBase?: boolean
  /** What goes in the record once it is answered, so that it is answered once. */
  ids: string[]
}

/** Asked in every round, so a forge has to answer it cheaply when there is nothing new. */
export async function findFeedback(
  { forge, clock, team }: ConnectedRuntime,
  pull: Pull,
  { answered = [] }: IssueRecord,
  waives?: Order['waives'],
): Promise<Feedback | undefined> {
  const all = await forge.pulls.reviews(pull)
  const reviews: Review[] = []
  for (const review of all) {
    const isWithdrawn = all.some(
      ({ id, author, verdict }) => id > review.id && author === review.author && verdict === 'approves',
    )
    const isOpen =
      review.verdict === 'asks for changes' && !isWithdrawn && idsOf(review).some(id => !answered.includes(id))
    if (isOpen && (await forge.account.canWrite(review.author))) reviews.push(review)
  }
  const quietFrom = Math.max(...reviews.map(({ writtenAt = 0 }) => writtenAt)) + team.squad.watch.quietPeriodMs
  const mayBeWriting = team.squad.watch.quietPeriodMs > 0 && !waives?.quietPeriod && quietFrom > clock.now()
  if (mayBeWriting) return undefined
  const checks = answered.includes(`checks-${pull.head}`) ? [] : await forge.pulls.failedChecks(pull)
  const ids = [...reviews.flatMap(idsOf), ...(checks.length > 0 ? [`checks-${pull.head}`] : [])]
  if (ids.length > 0) return { pull, reviews, checks, ids }
  const id = `conflict-${pull.head}`
  const needsBase = !answered.includes(id) && (await forge.pulls.needsBase(pull))
  return needsBase ? { pull, reviews, checks, needsBase, ids: [id] } : undefined
}

function idsOf({ id, isRemark, remarks = [] }: Review): string[] {
  return isRemark ? [REMARK + id] : remarks.length > 0 ? remarks.map(each => REMARK + each) : [`review-${id}`]
}

export function feedbackKey({ pull, ids }: Feedback): string {
  return hashOf(`${pull.head} ${ids.join()}`, 16)
}

/** The agent who delivered goes back to the branch as it is now, with any commits that people have added. Undefined while that moves. */
export async function followUpRequest(
  runtime: ConnectedRuntime,
  issue: Issue,
  record: IssueRecord,
  { pull, reviews, checks, needsBase, ids }: Feedback,
): Promise<Omit<RunRequest, 'key'> | undefined> {
  const { forge, remote } = runtime
  const { squad } = runtime.team
  const base = await remote.fetch(issueBranch(issue.number))
  if (base !== pull.head) return undefined
  const main = await fetchBase(runtime, pull.into)
  // The forge has not caught up with the branch.
  if (needsBase && (await remote.holds(pull.branch, main))) return undefined
  const route = routeIssue(squad, issue)
  const agent =
    [record.author, route.agents[0]].find(id => id && agentOrCoordinator(squad, id)?.status === 'active') ??
    'coordinator'

  const inline = reviews.length > 0 ? await forge.pulls.reviewComments(pull.number) : []
  const said: string[] = []
  const textOf = ({ id, body }: Review): string =>
    paragraphs(
      visibleText(body),
      ...inline.filter(({ review }) => review === id).map(comment => `${comment.place}: ${visibleText(comment.body)}`),
    )
  for (const author of unique(reviews.map(review => review.author))) {
    const texts = reviews.filter(review => review.author === author).map(textOf)
    said.push(`${author} asks for changes:\n\n${fenced(clip(paragraphs(...texts), 8000 * Math.min(texts.length, 3)))}`)
  }
  for (const check of checks.slice(0, MAX_CHECKS))
    said.push(
      `A check fails:\n\n${fenced(paragraphs(check.name, visibleText(check.output), await forge.pulls.checkLog(check)))}`,
    )
  const answer = record.asked && discussion(await readThread(forge, issue.number, record))
  if (answer) said.push(answer)

  // The issue's own text is left out: it may have been edited since it was approved.
  return {
    task: { title: `${needsBase ? 'Update' : 'Revise'}: ${withoutType(pull.title)}` },
    instructions: needsBase
      ? mergeTask(runtime.terms.name, issue.number, pull.title, said)
      : followUpTask(runtime.terms.name, issue.number, pull.title, main, said),
    base,
    into: pull.into,
    merging: needsBase ? main : undefined,
    answers: ids,
    isOptional: (reviews.length > 0 && checks.length === 0 && reviews.every(({ isRemark }) => isRemark)) || undefined,
    agents: [agent, ...route.agents.slice(1).filter(id => id !== agent)],
    tier: route.tier,
    issue: issue.number,
    watched: true,
  }
}
