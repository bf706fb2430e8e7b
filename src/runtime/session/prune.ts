import { DAY, holdsSecret } from '../../text'
import type { Runtime } from '../ports'
import { ensureOwnBranch, moveBranch } from '../run/branch'
import { whyTooLarge, whyUnstorable } from '../run/limits'
import { noteAfterPause, startOf } from '../run/work-in-progress'
import { isRun, type Session } from './session'
import { readSessions, removeSession, saveSession, statusOf } from './store'

/** An unfinished run keeps its worktree this long, and any session its record. */
const WORKTREE_DAYS = 7
const SESSION_DAYS = 90

export interface Pruned {
  id: string
  what: 'worktree' | 'record'
  /** Where the work of a removed worktree is. */
  branch?: string
}

export async function pruneSessions(
  runtime: Pick<Runtime, 'root' | 'repository' | 'clock'>,
  dryRun: boolean = false,
): Promise<Pruned[]> {
  const pruned: Pruned[] = []
  for (const session of readSessions(runtime.root)) {
    const { id } = session
    const days = (runtime.clock.now() - (session.endedAt ?? session.startedAt)) / DAY
    const hasWorktree = runtime.repository.worktree(id).exists()
    // Only a run's worktree holds work.
    const keepDays = hasWorktree ? (isRun(session) ? WORKTREE_DAYS : 0) : SESSION_DAYS
    if (days < keepDays || statusOf(session) === 'running') continue
    if (!dryRun && !hasWorktree) removeSession(runtime.root, session)
    if (!dryRun && hasWorktree && !(await putAside(runtime, session))) continue
    const branch = isRun(session) ? session.branch : undefined
    pruned.push(hasWorktree ? { id, what: 'worktree', branch } : { id, what: 'record' })
  }
  return pruned
}

/**
 * Removes a session's worktree. Work in it is committed to the run's local branch first, and the run can still resume.
 * Work that cannot be committed, or holds a secret and must not be, keeps its worktree: then this resolves to false.
 */
export async function putAside(runtime: Pick<Runtime, 'root' | 'repository'>, session: Session): Promise<boolean> {
  const { repository } = runtime
  const worktree = repository.worktree(session.id)
  if (isRun(session) && worktree.exists() && session.ending?.outcome !== 'done') {
    const wasKilled = session.endedAt === undefined
    const gone = session.stage === 'setup' ? [] : await noteAfterPause(session, worktree, wasKilled).catch(() => [])
    const { changes, commit, merge, unread } = session
    const start = startOf(session)
    if (unread || gone.length > 0 || changes.some(whyUnstorable) || whyTooLarge(changes)) return false
    if (holdsSecret((await repository.diff(start, changes, 0)).replace(/^[^+].*/gm, ''))) return false
    const message = `Unfinished work of session ${session.id}`
    // What was learned may stand on an earlier start, if the run was resumed since.
    const parent = merge ? start : (commit ?? start)
    const tip = changes.length > 0 || merge ? await repository.commit(parent, changes, [], message) : commit
    await ensureOwnBranch(runtime, session)
    await moveBranch(runtime, session, tip)
    saveSession(runtime, session)
  }
  await worktree.remove()
  return true
}
