import { DAY } from '../model/duration'
import type { Runtime } from './ports'
import { noteWork } from './run/work-in-progress'
import { isRun, type Session } from './session'
import { readSessions, removeSession, saveSession, statusOf } from './session-store'

/** An unfinished run keeps its worktree this long, and any session its record. */
const WORKTREE_DAYS = 7
const SESSION_DAYS = 90

export interface Prunable {
  session: Session
  /** `worktree` keeps the record, and puts the work on the run's branch. */
  what: 'worktree' | 'session'
}

export function planPruning({ root, repository, clock }: Pick<Runtime, 'root' | 'repository' | 'clock'>): Prunable[] {
  return readSessions(root).flatMap((session): Prunable[] => {
    const days = (clock.now() - (session.endedAt ?? session.startedAt)) / DAY
    if (statusOf(session) === 'running') return []
    // Only a run's worktree holds work.
    if (repository.worktree(session.id).exists()) return days > WORKTREE_DAYS || !isRun(session) ? [{ session, what: 'worktree' }] : []
    return days > SESSION_DAYS ? [{ session, what: 'session' }] : []
  })
}

export async function prune(runtime: Pick<Runtime, 'root' | 'repository'>, items: readonly Prunable[]): Promise<void> {
  for (const { session, what } of items) {
    if (what === 'session') removeSession(runtime.root, session)
    else await putAside(runtime, session)
  }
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
