import { explain } from '../../text'
import { named, type Emit } from '../events'
import { RateLimited, type Issue } from '../forge'
import { handOver } from '../issue/handover'
import { goesToFleet, priorityOf } from '../issue/labels'
import { whyWithheld } from '../issue/next-step'
import { postable } from '../issue/posts'
import { MAX_FLEET_ISSUES } from '../issue/research'
import type { Result } from '../issue/result'
import { workIssues, type WorkOrder } from '../issue/work'
import { claimIssue, type Claim } from '../ledger/issue-record'
import { isWatcherOverBudget } from './budget'
import { findCandidates, findFollowUps, findLeftovers } from './candidates'
import { pauseFor } from './pace'
import { postpone } from './postponed'
import { selectIssues } from './selection'
import { addJob, type Taken, type Watcher } from './watcher'

/** How many issues the coordinator is shown, at least. */
const SNAPSHOT_ISSUES = 10

/** Fills the free slots: first with what was left half done, then with feedback on pull requests, then with new work. */
export async function dispatch(watcher: Watcher): Promise<void> {
  const { squad } = watcher.runtime.team
  const overBudget = isWatcherOverBudget(watcher)

  const followUps = overBudget ? [] : await findFollowUps(watcher)
  for (const number of new Set([...findLeftovers(watcher), ...followUps])) {
    const issue = watcher.backlog.get(number)
    const tidyOnly = overBudget || !issue || (goesToFleet(squad, issue) && !followUps.includes(number))
    await startJob(watcher, [number], { tidyOnly })
  }
  if (overBudget || freeSlots(watcher) <= 0) return

  const candidates = await findCandidates(watcher, Math.max(SNAPSHOT_ISSUES, 2 * freeSlots(watcher)))
  const fleet = candidates
    .filter(issue => goesToFleet(squad, issue))
    .slice(0, MAX_FLEET_ISSUES)
    .map(({ number }) => number)
  const isFleetFirst = fleet[0] === candidates[0]?.number
  if (isFleetFirst) await startJob(watcher, fleet, { research: true })

  const forRuns = candidates.filter(issue => !goesToFleet(squad, issue))
  if (freeSlots(watcher) > 0) await refillQueue(watcher, forRuns, freeSlots(watcher))
  while (freeSlots(watcher) > 0) {
    const taken = watcher.queue.shift()
    if (!taken) break
    await startJob(watcher, [taken.issue.number], { approach: taken.approach, picked: taken.picked })
  }
  if (!isFleetFirst) await startJob(watcher, fleet, { research: true })
}

function freeSlots({ runtime, jobs, isStopping }: Watcher): number {
  const taken = [...jobs].filter(({ ceremony, tidyOnly }) => !ceremony && !tidyOnly).length
  return isStopping() ? 0 : runtime.team.squad.watch.maxConcurrent - taken
}

/** The coordinator's last choice stands while it has issues left and nothing more urgent has come, which saves a call for each slot. */
async function refillQueue(watcher: Watcher, candidates: readonly Issue[], slots: number): Promise<void> {
  const isCurrent = ({ issue }: Taken): boolean =>
    candidates.some(
      ({ number, title, body }) => number === issue.number && title === issue.title && body === issue.body,
    )
  watcher.queue = watcher.runtime.team.squad.watch.selection === 'priority' ? [] : watcher.queue.filter(isCurrent)
  const [next] = watcher.queue
  if (next && !candidates.some(issue => !watcher.shown.has(issue.number) && priorityOf(issue) < priorityOf(next.issue)))
    return

  const { take, decline, wait } = await selectIssues(watcher, candidates, slots)
  watcher.queue = take
  watcher.shown = new Set(candidates.map(({ number }) => number))
  postpone(watcher, wait, take)
  for (const { issue, reason } of wait) watcher.runtime.emit({ type: 'issue-postponed', issue: named(issue), reason })
  for (const { issue, reason } of decline) await declineIssue(watcher, issue.number, reason)
}

async function declineIssue(watcher: Watcher, number: number, reason: string): Promise<void> {
  const { runtime } = watcher
  const [claim] = await claimAll(watcher, [number])
  if (!claim) return
  try {
    // Another watcher may have delivered or declined it while the coordinator thought.
    const issue = claim.value.pull || claim.value.delivery ? undefined : await runtime.forge.issues.get(number)
    if (!issue?.open || whyWithheld(runtime.team.squad, issue)) return
    const text = `The coordinator **declined** it:\n\n${postable(runtime, reason)}`
    watcher.finished.push(await handOver(runtime, claim, text))
  } finally {
    await claim.release()
  }
}

async function claimAll(watcher: Watcher, numbers: readonly number[]): Promise<Claim[]> {
  const claims: Claim[] = []
  try {
    for (const number of numbers) {
      watcher.tried.add(number)
      const claim = await claimIssue(watcher.runtime, number)
      if (claim) claims.push(claim)
      else watcher.runtime.emit({ type: 'claim-missed', number })
    }
    return claims
  } catch (error) {
    for (const claim of claims) await claim.release()
    throw error
  }
}

/** If a slot is free, claims these issues and starts one job on those that it got. */
async function startJob(watcher: Watcher, numbers: readonly number[], order: Omit<WorkOrder, 'signal'>): Promise<void> {
  const { runtime, backlog, finished, cancel } = watcher
  const claims = freeSlots(watcher) > 0 ? await claimAll(watcher, numbers) : []
  if (claims.length === 0) return
  const issues = claims.map(({ number }) => number)
  const emit: Emit = event => runtime.emit({ ...event, during: issues })
  for (const issue of issues.flatMap(number => backlog.get(number) ?? []))
    runtime.emit({ type: 'issue-claimed', issue: named(issue) })
  addJob(watcher, { issues, tidyOnly: order.tidyOnly }, async signal => {
    try {
      finished.push(...(await workIssues({ ...runtime, emit }, claims, { ...order, signal })))
    } catch (error) {
      if (error instanceof RateLimited) pauseFor(watcher, error.waitMs)
      const status = error instanceof RateLimited || cancel.aborted ? 'cancelled' : 'failed'
      finished.push(...issues.map((issue): Result => ({ issue, status, reason: explain(error) })))
    }
  })
}
