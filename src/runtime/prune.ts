import { DAY } from '../model/duration'
import type { Runtime } from './ports'
import { noteWork } from './run/work-in-progress'
import { isRun, type Session } from './session'
import { readSessions, removeSession, saveSession, statusOf } from './session-store'

/** An unfinished run keeps its worktree this long, and any session its record. */
const WORKTREE_DAYS = 7
const SESSION_DAYS = 90

export interface Pruned {
  id: string
  what: 'worktree' | 'record'
  /** Where the work of a removed worktree is. */
  branch?: string
}

export async function pruneSessions(runtime: Pick<Runtime, 'root' | 'repository' | 'clock'>, dryRun: boolean = false): Promise<Pruned[]> {
  const pruned: Pruned[] = []
  for (const session of readSessions(runtime.root)) {
    const { id } = session
    const days = (runtime.clock.now() - (session.endedAt ?? session.startedAt)) / DAY
    const hasWorktree = runtime.repository.worktree(id).exists()
    // Only a run's worktree holds work.
    const keepDays = hasWorktree ? (isRun(session) ? WORKTREE_DAYS : 0) : SESSION_DAYS
    if (days < keepDays || statusOf(session) === 'running') continue
    pruned.push(hasWorktree ? { id, what: 'worktree', branch: isRun(session) ? session.branch : undefined } : { id, what: 'record' })
    if (dryRun) continue
    if (hasWorktree) await putAside(runtime, session)
    else removeSession(runtime.root, session)
  }
  return pruned
}

/** Removes a session's worktree. Work in it is committed to the run's local branch first, and the run can still resume. */
export async function putAside(runtime: Pick<Runtime, 'root' | 'repository'>, session: Session): Promise<void> {
  const { repository } = runtime
  const worktree = repository.worktree(session.id)
  if (!isRun(session) || !worktree.exists() || session.ending?.outcome === 'done') return worktree.remove()
  if (session.stage !== 'setup') await noteWork(session, worktree)
  const tip = session.changes.length > 0 ? await repository.commit(session.commit ?? session.base, session.changes, [], `Unfinished work of session ${session.id}`) : session.commit
  saveSession(runtime, session)
  if (tip) await repository.setBranch(session.branch, tip)
  await worktree.remove()
  if (!tip) await repository.setBranch(session.branch, undefined)
}
