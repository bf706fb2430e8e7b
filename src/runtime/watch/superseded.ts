import { cleanUp } from '../cleanup'
import { readRecords } from '../ledger/issue-record'
import { queueMemory } from '../ledger/memory-branch'
import { ceremonyFiles, memoryFiles } from '../run/finish'
import { putAside, worktreesOf } from '../session/prune'
import { worksOf, type Run } from '../session/session'
import { readRuns, saveSession, statusOf } from '../session/store'
import { emitOnce, type Watcher } from './watcher'

// What is left of this checkout's runs once their issue has moved on without them.

/** Each takes a few calls to git, and a checkout may have thousands of old runs. */
const TIDIED_AT_ONCE = 20

/**
 * `delivered`: its work is on the pull request, be it from this run or another.
 * `overtaken`: it is not, and watch will not resume this run as things stand.
 */
function fateOf(watcher: Watcher, run: Run, runs: readonly Run[]): 'delivered' | 'overtaken' | undefined {
  const { runtime, backlog, endedPulls, records, jobs } = watcher
  const { issue, owner, answers } = run
  if (issue === undefined || [...jobs].some(job => job.issues.includes(issue))) return undefined
  // One of our own that could not save its ending still looks as if it ran.
  if (owner.id !== runtime.owner.id && statusOf(run) === 'running') return undefined
  const { pull, handover, answered = [] } = records.get(issue) ?? {}
  if (answers ? answers.some(id => answered.includes(id)) : pull !== undefined) return 'delivered'
  const isReplaced = (): boolean => runs.some(other => other.issue === issue && other.startedAt > run.startedAt)
  return !backlog.has(issue) || endedPulls.has(issue) || handover || isReplaced() ? 'overtaken' : undefined
}

/** For a watcher that exits, which has no next round to see to what its last runs have superseded. */
export function tidyAtExit(watcher: Watcher): Promise<void> {
  return cleanUp(watcher.runtime, async () => {
    watcher.records = await readRecords(watcher.runtime)
    await salvageMemory(watcher)
    await tidyRuns(watcher)
  })
}

/** A run that was cut short is never settled if its issue moves on, so what it learned is passed on here. */
export async function salvageMemory(watcher: Watcher): Promise<void> {
  const { runtime } = watcher
  const findLeft = (): Run[] =>
    readRuns(runtime.root).filter((run, _, all) => !run.settled && !run.salvaged && fateOf(watcher, run, all))
  const runs = findLeft()
  if (runs.length === 0) return
  watcher.memoryDue = true
  await queueMemory(
    runtime,
    runs.flatMap(run => [...memoryFiles(runtime, run), ...ceremonyFiles(run)]),
  )
  // Read again, since another process may have resumed one meanwhile.
  for (const run of findLeft()) {
    if (runs.some(({ id, resumes }) => id === run.id && resumes === run.resumes))
      saveSession(runtime, Object.assign(run, { salvaged: true }))
  }
}

/** Once an issue has its pull request, its runs need no worktree, and only work that never got there needs a branch. */
export async function tidyRuns(watcher: Watcher): Promise<void> {
  const { runtime, records } = watcher
  const runs = readRuns(runtime.root).filter(({ issue = 0 }) => records.get(issue)?.pull !== undefined)
  let left = TIDIED_AT_ONCE
  for (const run of runs.toReversed()) {
    // Its worktree has the only copy of those files, and goes with age.
    if (worksOf(run).some(({ ignored }) => ignored) && run.settled && run.ending?.outcome === 'done') continue
    const hasWorktree = worktreesOf(runtime, run).some(worktree => worktree.exists())
    const fate = hasWorktree || worksOf(run).some(({ tip }) => tip) ? fateOf(watcher, run, runs) : undefined
    if (!fate || (fate === 'overtaken' && (run.settled || !hasWorktree)) || watcher.isStopping()) continue
    await cleanUp(runtime, async () => {
      if (!(await putAside(runtime, run))) return emitOnce(watcher, { type: 'worktree-kept', session: run.id })
      if (fate === 'delivered') await dropBranches(watcher, run)
      left--
    })
    if (left === 0) return
  }
}

/** A branch that a person has moved or checked out is theirs. */
async function dropBranches({ runtime }: Watcher, run: Run): Promise<void> {
  for (const work of worksOf(run)) {
    const { tip, checkouts } = await runtime.repository.branch(work.branch)
    if (tip && [work.tip, work.commit, ...(work.commits ?? [])].includes(tip) && checkouts.length === 0)
      await runtime.repository.setBranch(work.branch, undefined)
    work.tip = undefined
  }
  saveSession(runtime, run)
}
