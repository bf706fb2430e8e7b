import { agentOrCoordinator, memberFinder } from '../../model/members'
import { messageOf } from '../../text/errors'
import { paragraphs } from '../../text/markdown'
import { fetchDefaultBranch } from '../agent/consult'
import type { Comment, Issue, Ralph } from '../forge'
import { issueBranch, textKey, type Claim } from '../ledger/issue-record'
import { createRun, performRun, reopenRun, type RunRequest } from '../run/run'
import { findRuns, statusOf } from '../session/store'
import { assignCloudAgent, deliver, dropDelivery, postFindings } from './delivery'
import { feedbackKey, findFeedback, followUpRequest } from './follow-up'
import { giveUp, handOver, outOfAttempts } from './handover'
import { findObstacle, hasLabel, plainObstacle, routeIssue, taskOf, toolObstacle, type Waiver } from './labels'
import { isRalphs } from './posts'
import { issueTask } from './prompts'
import type { Result } from './result'
import { isResumable, settle } from './settle'

export interface Order {
  signal: AbortSignal
  /** From the coordinator. */
  approach?: string
  waives?: Waiver
  agent?: string
  modelOverride?: string
  /** Only finish what an earlier holder left half done. */
  tidyOnly?: boolean
}

interface Work {
  /** The same for the same work, so that an interrupted run is found again. */
  key: string
  request(): Promise<Omit<RunRequest, 'key'> | string>
}

/** Takes a claimed issue as far as it can go, from wherever the last holder left it, and lets go of the claim. */
export async function workIssue(ralph: Ralph, claim: Claim, order: Order): Promise<Result> {
  try {
    return await advance(ralph, claim, order)
  } catch (error) {
    if (!claim.signal.aborted) throw error
    return { issue: claim.number, status: 'cancelled', reason: messageOf(claim.signal.reason) }
  } finally {
    claim.value.running = undefined
    await claim.release()
  }
}

async function advance(ralph: Ralph, claim: Claim, order: Order): Promise<Result> {
  const { value: record, number } = claim
  const skipped = (reason: string): Result => ({ issue: number, status: 'skipped', reason })
  const issue = await ralph.tracker.issue(number)
  if (!issue?.open) {
    await dropDelivery(ralph, claim)
    Object.assign(record, { handover: undefined, findings: undefined })
    return { ...skipped(issue ? 'it is closed' : 'there is no such issue'), gone: true }
  }
  if (record.delivery) return deliver(ralph, claim, record.delivery)
  if (record.handover && !record.handover.posted) return handOver(ralph, claim)
  if (record.findings) return postFindings(ralph, claim)

  const work = order.tidyOnly
    ? 'what was left half done is tidied, and no run may start on it now'
    : await findWork(ralph, claim, issue, order)
  if (typeof work === 'string') return skipped(work)
  // The label is gone, so people have handed the issue back.
  if (record.handover) Object.assign(record, { handover: undefined, attempts: 0 })
  if (!record.pull && !order.agent && routeIssue(ralph.team.squad, issue).agents[0] === 'copilot')
    return assignCloudAgent(ralph, claim)

  const key = `issue-${number}-${work.key}`
  const earlier = findRuns(ralph.root, key).findLast(
    run =>
      !run.settled &&
      run.agent === (order.agent ?? run.agent) &&
      (run.owner.id === ralph.owner.id || statusOf(run) !== 'running'),
  )
  if (claim.inherited && record.running && !earlier) record.attempts++
  if (record.attempts >= ralph.team.squad.watch.maxAttempts) return giveUp(ralph, claim, outOfAttempts(ralph, claim))

  const request = earlier ?? (await work.request())
  if (typeof request === 'string') return skipped(request)
  const run = 'id' in request ? request : createRun(ralph, { ...request, key })
  run.modelOverride = order.modelOverride ?? run.modelOverride
  // Nothing is built on the old commit yet, and what made `setup` fail may be mended by now.
  if (earlier?.stage === 'setup' && earlier.changes.length === 0 && !earlier.answers)
    earlier.base = await fetchDefaultBranch(ralph)
  if (run.endedAt === undefined || isResumable(run)) {
    record.running = true
    await claim.save()
    const signal = AbortSignal.any([order.signal, claim.signal])
    await performRun(ralph, earlier ? await reopenRun(ralph, run) : run, signal)
  }
  return { ...(await settle(ralph, claim, run, Boolean(hasLabel(issue, ralph.team.squad.watch.labels)))), run }
}

/** What there is to do: the issue itself, or feedback on its pull request. A string is the reason that there is nothing. */
async function findWork(ralph: Ralph, claim: Claim, issue: Issue, order: Order): Promise<Work | string> {
  const { value: record } = claim
  const pull = record.pull ? await ralph.tracker.pullFrom(issueBranch(issue.number)) : undefined
  const isOurs = pull?.state === 'open' && pull.number === record.pull && !plainObstacle(ralph.team.squad, issue)
  const feedback = isOurs ? await findFeedback(ralph, pull, record) : undefined
  if (feedback) return { key: feedbackKey(feedback), request: () => followUpRequest(ralph, issue, record, feedback) }
  return (
    (await findObstacle(ralph, issue, order.waives))?.reason ?? {
      key: textKey(issue),
      request: () => firstRequest(ralph, claim, issue, order),
    }
  )
}

async function firstRequest(
  ralph: Ralph,
  { value: record }: Claim,
  issue: Issue,
  order: Order,
): ReturnType<Work['request']> {
  const { team, tracker } = ralph
  const {
    agents: [owner = '', ...others],
    tier,
  } = routeIssue(team.squad, order.agent ? { ...issue, labels: [`squad:${order.agent}`, ...issue.labels] } : issue)
  if (!agentOrCoordinator(team.squad, owner))
    return owner ? `it is for ${memberFinder(team.squad)(owner)?.name}` : 'a person has to route it'
  const unfit = toolObstacle(team.squad, owner)
  if (unfit) return unfit.reason
  const base = await fetchDefaultBranch(ralph)

  const comments: Comment[] = []
  for (const comment of await tracker.comments(issue.number)) {
    if (!(await isRalphs(ralph, comment)) && (await tracker.canWrite(comment.author))) comments.push(comment)
  }
  const last = record.attempts > 0 ? record.runs.at(-1) : undefined
  const instructions = issueTask(
    issue,
    comments,
    order.approach,
    last && paragraphs(last.reason, last.failedGates.at(-1)),
  )
  return {
    task: taskOf(issue),
    instructions,
    agents: [owner, ...others],
    tier,
    base,
    issue: issue.number,
    watched: true,
  }
}
