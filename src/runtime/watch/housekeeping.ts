import { applyCleanup, planCleanup } from '../../memory/cleanup'
import { DAY } from '../../model/duration'
import { explain } from '../../model/errors'
import { pruneSessions, putAside } from '../prune'
import { isRun } from '../session'
import { readSessions, statusOf } from '../session-store'
import { sayOnce, type Watcher } from './watcher'

const RECORD_LIFE = 90 * DAY

/** Housekeeping that fails must not stop the work. */
export async function cleanUp({ ralph }: Watcher): Promise<void> {
  try {
    for (const { path, action } of applyCleanup(ralph.root, planCleanup(ralph.root, ralph.clock.now()))) ralph.report('detail', `Cleanup: ${action} ${path}`)
    for (const { id, what } of await pruneSessions(ralph)) ralph.report('detail', `Cleanup: removed the ${what} of session ${id}`)
  } catch (error) {
    ralph.report('warning', `Cleanup failed. ${explain(error)}`)
  }
}

export async function forgetOldRecords({ ralph, records, backlog }: Watcher): Promise<void> {
  const old = [...records].filter(([number, { lease, touchedAt = 0 }]) => !lease && !backlog.has(number) && ralph.clock.now() - touchedAt > RECORD_LIFE)
  for (const [number, { entry }] of old.slice(0, 10)) await ralph.ledger.remove(`issues/${number}`, entry)
}

/** A run that was cut short has nothing to go back to once its pull request is merged or closed, or its issue withdrawn. */
export async function tidyAfterClosing(watcher: Watcher): Promise<void> {
  const { ralph, backlog, endedPulls, records } = watcher
  for (const run of readSessions(ralph.root).filter(isRun)) {
    const { issue, id } = run
    const isOver = issue !== undefined && records.get(issue)?.pull !== undefined && (endedPulls.has(issue) || !backlog.has(issue))
    if (!isOver || run.settled || !ralph.repository.worktree(id).exists() || statusOf(run) === 'running') continue
    if (!(await putAside(ralph, run))) sayOnce(watcher, 'warning', `The worktree of session ${id} holds work that cannot be committed, and is kept.`)
  }
}
