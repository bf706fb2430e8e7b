import { count, explain, SquadError } from '../../text'
import { named } from '../events'
import { RateLimited, type Issue } from '../forge'
import { decideStep } from '../issue/facts'
import { findFeedback } from '../issue/follow-up'
import { goesToFleet, ownerOf } from '../issue/labels'
import { whyUnfit, whyWithheld } from '../issue/next-step'
import { issueBranch, textKey } from '../ledger/issue-record'
import { isHeld } from '../ledger/lease'
import { sortedBacklog } from './backlog'
import { emitOnce, noteSetback, type Watcher } from './watcher'

/** The first `most` issues that could start now, best first. The rest of the backlog costs no request. */
export async function findCandidates(watcher: Watcher, most: number): Promise<Issue[]> {
  const candidates: Issue[] = []
  for (const issue of sortedBacklog(watcher)) {
    if (candidates.length >= most || watcher.isStopping()) break
    const reason = knownObstacle(watcher, issue) ?? (await checkedObstacle(watcher, issue))
    if (reason) watcher.runtime.emit({ type: 'issue-passed-over', issue: named(issue), reason })
    else candidates.push(issue)
  }
  return candidates
}

/** Issues that a watcher left half done: a claim that nobody holds, or a result that never reached the forge. */
export function findLeftovers(watcher: Watcher): number[] {
  return [...watcher.records].flatMap(([number, record]) => {
    const isUnfinished =
      record.lease ?? record.delivery ?? record.findings ?? (record.handover && !record.handover.posted)
    return isUnfinished && !isBusy(watcher, number) ? [number] : []
  })
}

/** Issues whose pull request has feedback that nobody has answered. */
export async function findFollowUps(watcher: Watcher): Promise<number[]> {
  const { runtime, records, endedPulls } = watcher
  const numbers: number[] = []
  for (const issue of sortedBacklog(watcher)) {
    const record = records.get(issue.number)
    if (
      !record?.pull ||
      endedPulls.has(issue.number) ||
      isBusy(watcher, issue.number) ||
      whyWithheld(runtime.team.squad, issue)
    )
      continue
    await orNoteFailure(watcher, issue, async () => {
      const pull = await runtime.forge.pulls.from(issueBranch(issue.number))
      if (pull?.state !== 'open') endedPulls.add(issue.number)
      else if (pull.number === record.pull && (await findFeedback(runtime, pull, record))) numbers.push(issue.number)
    })
  }
  return numbers
}

/** An issue that could not be checked is not an issue with nothing to do. */
export function ensureAllChecked({ unchecked }: Watcher): void {
  if (unchecked > 0) throw new SquadError(`${count(unchecked, 'issue')} could not be checked.`)
}

/** Being worked on, here or elsewhere, or tried too lately. A claim of ours with no job behind it was never released. */
function isBusy({ runtime, records, jobs, tried, setbacks, state }: Watcher, number: number): boolean {
  const record = records.get(number) ?? {}
  const isElsewhere = isHeld(record, runtime.clock.now()) && records.get(number)?.lease?.owner.id !== runtime.owner.id
  const isResting = tried.has(number) || (setbacks.get(number)?.fromRound ?? 0) > state.round
  return isElsewhere || isResting || [...jobs].some(({ issues }) => issues.includes(number))
}

/** Why no new work can start on an issue, as far as that takes no request to see. */
function knownObstacle(watcher: Watcher, issue: Issue): string | undefined {
  const { team, forge } = watcher.runtime
  const { squad } = team
  const record = watcher.records.get(issue.number)
  const owner = ownerOf(squad, issue)
  if (!owner) return 'it is not routed'
  if (owner.kind === 'human') return `it is for ${owner.name}`
  if (isBusy(watcher, issue.number)) return 'it is claimed, or was just tried'
  if (record?.pull) return `it has pull request ${forge.pulls.mention(record.pull)}`
  if (record?.researched && goesToFleet(squad, issue) && record.researched === textKey(issue)) return 'it is researched'
  const withheld = whyWithheld(squad, issue)
  const unfit = withheld || owner.kind === 'cloud' || goesToFleet(squad, issue) ? undefined : whyUnfit(squad, owner.id)
  if (unfit) emitOnce(watcher, { type: 'owner-unfit', issue: named(issue), reason: unfit })
  return withheld ?? unfit
}

/** Why not even research could begin on it, were it new. Its record and its owner count once it is claimed. */
async function checkedObstacle(watcher: Watcher, issue: Issue): Promise<string | undefined> {
  const { runtime, verdicts, waives } = watcher
  const known = verdicts.get(issue.number)
  if (known?.updatedAt === issue.updatedAt && (known.wait?.until ?? Infinity) > runtime.clock.now())
    return known.wait?.reason
  const asIfNew = { order: { waives, research: true }, issue, record: { attempts: 0, runs: [] }, inherited: false }
  const decided = await orNoteFailure(watcher, issue, () => decideStep(runtime, asIfNew))
  if (!decided) return 'it could not be checked'
  const wait = decided.step.do === 'wait' ? decided.step : undefined
  verdicts.set(issue.number, { updatedAt: issue.updatedAt, wait })
  if (wait) {
    const { reason, until } = wait
    const timezone = runtime.team.squad.watch.timezone
    emitOnce(watcher, { type: 'issue-held-back', issue: named(issue), reason, until, timezone })
  }
  return wait?.reason
}

/** One issue that cannot be checked, perhaps because it was just deleted, must not hold up the rest. */
async function orNoteFailure<T>(watcher: Watcher, issue: Issue, check: () => Promise<T>): Promise<T | undefined> {
  try {
    return await check()
  } catch (error) {
    if (error instanceof RateLimited) throw error
    watcher.runtime.emit({ type: 'issue-unchecked', issue: named(issue), error: explain(error) })
    watcher.unchecked++
    noteSetback(watcher, issue.number)
    return undefined
  }
}
