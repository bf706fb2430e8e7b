import { wallTime } from '../../model/schedule'
import { explain, SquadError } from '../../text/errors'
import { count } from '../../text/strings'
import { RateLimited, type Issue } from '../forge'
import { findFeedback } from '../issue/follow-up'
import { findObstacle, ownerOf, plainObstacle, toolObstacle, type Obstacle } from '../issue/labels'
import { goesToFleet } from '../issue/research'
import { issueBranch, textKey } from '../ledger/issue-record'
import { isHeld } from '../ledger/lease'
import { nameOf, sortedBacklog } from './backlog'
import { noteSetback, sayOnce, type Watcher } from './watcher'

/** The first `most` issues that could start now, best first. The rest of the backlog costs no request. */
export async function findCandidates(watcher: Watcher, most: number): Promise<Issue[]> {
  const candidates: Issue[] = []
  for (const issue of sortedBacklog(watcher)) {
    if (candidates.length >= most || watcher.isStopping()) break
    const obstacle = knownObstacle(watcher, issue) ?? (await checkedObstacle(watcher, issue))
    if (obstacle) watcher.ralph.report('detail', `${nameOf(issue)} waits: ${obstacle.reason}.`)
    else candidates.push(issue)
  }
  return candidates
}

/** Issues that a watcher left half done: a claim that nobody holds, or a result that never reached GitHub. */
export function findLeftovers(watcher: Watcher): number[] {
  return [...watcher.records].flatMap(([number, record]) => {
    const isUnfinished =
      record.lease ?? record.delivery ?? record.findings ?? (record.handover && !record.handover.posted)
    return isUnfinished && !isBusy(watcher, number) ? [number] : []
  })
}

/** Issues whose pull request has feedback that nobody has answered. */
export async function findFollowUps(watcher: Watcher): Promise<number[]> {
  const { ralph, records, endedPulls } = watcher
  const numbers: number[] = []
  for (const issue of sortedBacklog(watcher)) {
    const record = records.get(issue.number)
    if (
      !record?.pull ||
      endedPulls.has(issue.number) ||
      isBusy(watcher, issue.number) ||
      plainObstacle(ralph.team.squad, issue)
    )
      continue
    await orNoteFailure(watcher, issue, async () => {
      const pull = await ralph.tracker.pullFrom(issueBranch(issue.number))
      if (pull?.state !== 'open') endedPulls.add(issue.number)
      else if (pull.number === record.pull && (await findFeedback(ralph, pull, record))) numbers.push(issue.number)
    })
  }
  return numbers
}

/** An issue that could not be checked is not an issue with nothing to do. */
export function ensureAllChecked({ unchecked }: Watcher): void {
  if (unchecked > 0) throw new SquadError(`${count(unchecked, 'issue')} could not be checked.`)
}

/** Being worked on, here or elsewhere, or tried too lately. A claim of ours with no job behind it was never released. */
function isBusy({ ralph, records, jobs, tried, setbacks, state }: Watcher, number: number): boolean {
  const record = records.get(number) ?? {}
  const isElsewhere = isHeld(record, ralph.clock.now()) && records.get(number)?.lease?.owner.id !== ralph.owner.id
  const isResting = tried.has(number) || (setbacks.get(number)?.fromRound ?? 0) > state.round
  return isElsewhere || isResting || [...jobs].some(({ issues }) => issues.includes(number))
}

function knownObstacle(watcher: Watcher, issue: Issue): Obstacle | undefined {
  const { squad } = watcher.ralph.team
  const record = watcher.records.get(issue.number)
  const owner = ownerOf(squad, issue)
  if (!owner) return { reason: 'it is not routed' }
  if (owner.kind === 'human') return { reason: `it is for ${owner.name}` }
  if (isBusy(watcher, issue.number)) return { reason: 'it is claimed, or was just tried' }
  if (record?.pull) return { reason: `it has pull request #${record.pull}` }
  if (record?.researched && goesToFleet(squad, issue) && record.researched === textKey(issue))
    return { reason: 'it is researched' }
  const plain = plainObstacle(squad, issue)
  const unfit = plain || goesToFleet(squad, issue) ? undefined : toolObstacle(squad, owner.id)
  if (unfit) sayOnce(watcher, 'warning', `${nameOf(issue)} is not worked on: ${unfit.reason}.`)
  return plain ?? unfit
}

async function checkedObstacle(watcher: Watcher, issue: Issue): Promise<Obstacle | undefined> {
  const { ralph, verdicts } = watcher
  const known = verdicts.get(issue.number)
  if (known?.updatedAt === issue.updatedAt && (known.obstacle?.until ?? Infinity) > ralph.clock.now())
    return known.obstacle
  const verdict = await orNoteFailure(watcher, issue, async () => ({
    updatedAt: issue.updatedAt,
    obstacle: await findObstacle(ralph, issue, watcher.waives),
  }))
  if (!verdict) return { reason: 'it could not be checked' }
  verdicts.set(issue.number, verdict)
  const { obstacle } = verdict
  const until = obstacle?.until && wallTime(obstacle.until, ralph.team.squad.watch.timezone)
  if (obstacle)
    sayOnce(
      watcher,
      'notice',
      `${nameOf(issue)} is not worked on${until ? ` before ${until}` : ''}: ${obstacle.reason}.`,
    )
  return obstacle
}

/** One issue that cannot be checked, perhaps because it was just deleted, must not hold up the rest. */
async function orNoteFailure<T>(watcher: Watcher, issue: Issue, check: () => Promise<T>): Promise<T | undefined> {
  try {
    return await check()
  } catch (error) {
    if (error instanceof RateLimited) throw error
    watcher.ralph.report('error', `${nameOf(issue)} could not be checked, so it waits. ${explain(error)}`)
    watcher.unchecked++
    noteSetback(watcher, issue.number)
    return undefined
  }
}
