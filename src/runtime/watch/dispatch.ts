import { explain } from '../../text/errors'
import { RateLimited, type Issue, type Ralph } from '../forge'
import { handOver } from '../issue/handover'
import { plainObstacle, priorityOf } from '../issue/labels'
import { postable } from '../issue/posts'
import { goesToFleet, MAX_FLEET_ISSUES, workFleet } from '../issue/research'
import type { Result } from '../issue/result'
import { workIssue } from '../issue/work'
import { claimIssue, type Claim } from '../ledger/issue-record'
import type { Report } from '../ports'
import { nameOf } from './backlog'
import { isOverBudget } from './budget'
import { findCandidates, findFollowUps, findLeftovers } from './candidates'
import { selectIssues } from './selection'
import { addJob, type Job, type Taken, type Watcher } from './watcher'

/** How many issues the coordinator is shown, at least. */
const SNAPSHOT_ISSUES = 10

/** Fills the free slots: first with what was left half done, then with feedback on pull requests, then with new work. */
export async function dispatch(watcher: Watcher): Promise<void> {
  const { squad } = watcher.ralph.team
  const freeSlots = (): number =>
    watcher.isStopping()
      ? 0
      : squad.watch.maxConcurrent - [...watcher.jobs].filter(({ ceremony, tidyOnly }) => !ceremony && !tidyOnly).length
  const overBudget = isOverBudget(watcher)

  const followUps = overBudget ? [] : await findFollowUps(watcher)
  for (const number of new Set([...findLeftovers(watcher), ...followUps])) {
    const issue = watcher.backlog.get(number)
    const tidyOnly = overBudget || !issue || (goesToFleet(squad, issue) && !followUps.includes(number))
    const [claim] = freeSlots() > 0 ? await claimAll(watcher, [number]) : []
    if (claim)
      startJob(watcher, { issues: [number], tidyOnly }, async (ralph, signal) => [
        await workIssue(ralph, claim, { signal, tidyOnly }),
      ])
  }
  if (overBudget || freeSlots() <= 0) return

  const candidates = await findCandidates(watcher, Math.max(SNAPSHOT_ISSUES, 2 * freeSlots()))
  const research = candidates.filter(issue => goesToFleet(squad, issue)).slice(0, MAX_FLEET_ISSUES)
  const startFleet = async (): Promise<void> => {
    const claims =
      freeSlots() > 0
        ? await claimAll(
            watcher,
            research.map(({ number }) => number),
          )
        : []
    const numbers = claims.map(({ number }) => number)
    if (claims.length > 0) startJob(watcher, { issues: numbers }, (ralph, signal) => workFleet(ralph, claims, signal))
  }
  if (research[0] && research[0] === candidates[0]) await startFleet()

  if (freeSlots() > 0)
    await refillQueue(
      watcher,
      candidates.filter(issue => !goesToFleet(squad, issue)),
      freeSlots(),
    )
  while (freeSlots() > 0) {
    const taken = watcher.queue.shift()
    if (!taken) break
    const {
      issue: { number },
      approach,
    } = taken
    const [claim] = await claimAll(watcher, [number])
    if (claim)
      startJob(watcher, { issues: [number] }, async (ralph, signal) => [
        await workIssue(ralph, claim, { signal, approach }),
      ])
  }
  if (research[0] && research[0] !== candidates[0]) await startFleet()
}

/** The coordinator's last choice stands while it has issues left and nothing more urgent has come, which saves a call for each slot. */
async function refillQueue(watcher: Watcher, candidates: readonly Issue[], slots: number): Promise<void> {
  const isCurrent = ({ issue }: Taken): boolean =>
    candidates.some(
      ({ number, title, body }) => number === issue.number && title === issue.title && body === issue.body,
    )
  watcher.queue = watcher.ralph.team.squad.watch.selection === 'priority' ? [] : watcher.queue.filter(isCurrent)
  const [next] = watcher.queue
  if (next && !candidates.some(issue => !watcher.shown.has(issue.number) && priorityOf(issue) < priorityOf(next.issue)))
    return

  const { take, decline } = await selectIssues(watcher, candidates, slots)
  watcher.queue = take
  watcher.shown = new Set(candidates.map(({ number }) => number))
  for (const { issue, reason } of decline) {
    const [claim] = await claimAll(watcher, [issue.number])
    try {
      // Another watcher may have delivered or declined it while the coordinator thought.
      const now =
        claim && !claim.value.pull && !claim.value.delivery
          ? await watcher.ralph.tracker.issue(issue.number)
          : undefined
      if (claim && now && !plainObstacle(watcher.ralph.team.squad, now)) {
        watcher.finished.push(
          await handOver(
            watcher.ralph,
            claim,
            `The coordinator **declined** it:\n\n${postable(watcher.ralph, reason)}`,
          ),
        )
      }
    } finally {
      await claim?.release()
    }
  }
}

async function claimAll(watcher: Watcher, numbers: readonly number[]): Promise<Claim[]> {
  const claims: Claim[] = []
  try {
    for (const number of numbers) {
      watcher.tried.add(number)
      const claim = await claimIssue(watcher.ralph, number)
      if (claim) claims.push(claim)
      else watcher.ralph.report('detail', `#${number} is claimed by another watcher.`)
    }
    return claims
  } catch (error) {
    for (const claim of claims) await claim.release()
    throw error
  }
}

function startJob(
  watcher: Watcher,
  { issues, tidyOnly }: Pick<Job, 'issues' | 'tidyOnly'>,
  work: (ralph: Ralph, signal: AbortSignal) => Promise<Result[]>,
): void {
  const { ralph, backlog, finished, state } = watcher
  const report: Report = (level, message) =>
    ralph.report(level, `${issues.map(number => `#${number}`).join(' ')} ${message}`)
  for (const issue of issues.flatMap(number => backlog.get(number) ?? []))
    ralph.report('notice', `${nameOf(issue)} is claimed.`)
  addJob(watcher, { issues, tidyOnly }, async signal => {
    try {
      finished.push(...(await work({ ...ralph, report }, signal)))
    } catch (error) {
      if (error instanceof RateLimited) state.pausedUntil = ralph.clock.now() + error.waitMs
      finished.push(
        ...issues.map((issue): Result => ({
          issue,
          status: error instanceof RateLimited ? 'cancelled' : 'failed',
          reason: explain(error),
        })),
      )
    }
  })
}
