import { applyCleanup, planCleanup } from '../../memory/cleanup'
import { DAY, explain } from '../../text'
import { queueMemory } from '../ledger/memory-branch'
import { ceremonyFiles, memoryFiles } from '../run/finish'
import { pruneSessions, putAside } from '../session/prune'
import type { Run } from '../session/session'
import { readRuns, saveSession, statusOf } from '../session/store'
import { emitOnce, type Watcher } from './watcher'

const RECORD_LIFE = 90 * DAY

/** Housekeeping that fails must not stop the work. */
export async function cleanUp({ runtime }: Watcher): Promise<void> {
  try {
    for (const { path, action } of applyCleanup(runtime.root, planCleanup(runtime.root, runtime.clock.now())))
      runtime.emit({ type: 'file-cleaned', action, path })
    for (const pruned of await pruneSessions(runtime)) runtime.emit({ type: 'session-pruned', ...pruned })
  } catch (error) {
    runtime.emit({ type: 'cleanup-failed', error: explain(error) })
  }
}

export async function forgetOldRecords({ runtime, records, backlog }: Watcher): Promise<void> {
  const old = [...records].filter(
    ([number, { lease, touchedAt = 0 }]) =>
      !lease && !backlog.has(number) && runtime.clock.now() - touchedAt > RECORD_LIFE,
  )
  for (const [number, { entry }] of old.slice(0, 10)) await runtime.ledger.remove(`issues/${number}`, entry)
}

/** A run that was cut short has nothing to go back to once its pull request is merged or closed, or its issue withdrawn. */
export async function tidyAfterClosing(watcher: Watcher): Promise<void> {
  const { runtime, backlog, endedPulls, records } = watcher
  for (const run of readRuns(runtime.root)) {
    const { issue, id } = run
    const isOver =
      issue !== undefined && records.get(issue)?.pull !== undefined && (endedPulls.has(issue) || !backlog.has(issue))
    if (!isOver || run.settled || !runtime.repository.worktree(id).exists() || statusOf(run) === 'running') continue
    if (!(await putAside(runtime, run))) emitOnce(watcher, { type: 'worktree-kept', session: id })
  }
}

/** A run that was cut short is never settled if its issue is finished elsewhere, so what it learned is passed on here. */
export async function salvageMemory(watcher: Watcher): Promise<void> {
  const { runtime } = watcher
  const findOvertaken = (): Run[] =>
    readRuns(runtime.root).filter(run => !run.settled && !run.salvaged && isOvertaken(watcher, run))
  const runs = findOvertaken()
  if (runs.length === 0) return
  watcher.memoryDue = true
  await queueMemory(
    runtime,
    runs.flatMap(run => [...memoryFiles(runtime, run), ...ceremonyFiles(run)]),
  )
  // Read again, since another process may have resumed one meanwhile.
  for (const run of findOvertaken()) {
    if (runs.some(({ id, resumes }) => id === run.id && resumes === run.resumes))
      saveSession(runtime, Object.assign(run, { salvaged: true }))
  }
}

function isOvertaken({ runtime, backlog, endedPulls, records, jobs }: Watcher, run: Run): boolean {
  const { issue, owner, answers } = run
  if (issue === undefined) return false
  // One of our own that could not save its ending still looks as if it ran.
  const isRunning =
    owner.id === runtime.owner.id ? [...jobs].some(job => job.issues.includes(issue)) : statusOf(run) === 'running'
  const { pull, handover } = records.get(issue) ?? {}
  return (
    !isRunning &&
    (!backlog.has(issue) || endedPulls.has(issue) || handover !== undefined || (pull !== undefined && !answers))
  )
}
