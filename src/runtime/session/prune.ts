import { codeOf, DAY, holdsSecret, idsOf } from '../../text'
import type { Runtime, Worktree } from '../ports'
import { ensureOwnBranch, moveBranch } from '../run/branch'
import { whyTooLarge, whyUnstorable } from '../run/limits'
import { scratchName } from '../run/running'
import { commitAsItIs, noteAfterPause, startOf } from '../run/work-in-progress'
import { isRun, unlanded, worksOf, type Run, type Session, type Work } from './session'
import { readSessions, removeSession, saveSession, statusOf } from './store'

/** An unfinished run keeps its worktree this long, and any session its record. */
export const WORKTREE_DAYS = 7
const SESSION_DAYS = 90

/** How Windows refuses to move a folder that a program has open. */
const IN_USE = new Set<string | undefined>(['EBUSY', 'EPERM'])

type Ports = Pick<Runtime, 'root' | 'repository'>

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
    const hasWorktree = worktreesOf(runtime, session).some(worktree => worktree.exists())
    // Only a run's worktree holds work.
    const keepDays = hasWorktree ? (isRun(session) ? WORKTREE_DAYS : 0) : SESSION_DAYS
    if (days < keepDays || statusOf(session) === 'running') continue
    if (!dryRun && !hasWorktree) removeSession(runtime.root, session)
    if (!dryRun && hasWorktree && !(await putAside(runtime, session))) continue
    const branch = isRun(session) ? (unlanded(session).findLast(({ tip }) => tip) ?? session).branch : undefined
    pruned.push(hasWorktree ? { id, what: 'worktree', branch } : { id, what: 'record' })
  }
  return pruned
}

/** All that it may have. */
export function worktreesOf({ repository }: Pick<Runtime, 'repository'>, session: Session): Worktree[] {
  const names = isRun(session) ? [...idsOf(worksOf(session)), scratchName(session)] : [session.id]
  return names.map(name => repository.worktree(name))
}

/**
 * Removes a session's worktrees. Work in one is committed to its local branch first, and the run can still resume.
 * Work that cannot be committed, or holds a secret and must not be, keeps its worktree, and so does one that is in use:
 * then this resolves to false.
 */
export async function putAside(runtime: Ports, session: Session): Promise<boolean> {
  if (isRun(session) && session.ending?.outcome !== 'done')
    for (const work of unlanded(session)) if (!(await commitUnfinished(runtime, session, work))) return false
  try {
    for (const worktree of worktreesOf(runtime, session)) await worktree.remove()
    return true
  } catch (error) {
    if (!IN_USE.has(codeOf(error))) throw error
    return false
  }
}

async function commitUnfinished(runtime: Ports, run: Run, work: Work): Promise<boolean> {
  const { repository } = runtime
  const worktree = repository.worktree(work.id)
  if (!worktree.exists()) return true
  const isOursAlone = work.stage === 'setup' || work.stage === 'merge'
  const gone = isOursAlone ? [] : await noteAfterPause(run, work, worktree, run.endedAt === undefined).catch(() => [])
  const { changes, commit, merge, unread } = work
  if (unread || gone.length > 0 || changes.some(whyUnstorable) || whyTooLarge(changes)) return false
  if (holdsSecret((await repository.diff(startOf(work), changes, 0)).replace(/^[^+].*/gm, ''))) return false
  const message = `Unfinished work of session ${run.id}`
  // What was learned may stand on an earlier start, if the run was resumed since.
  const tip =
    merge || work.commits
      ? await commitAsItIs(repository, work, message)
      : changes.length > 0
        ? await repository.commit(commit ?? work.base, changes, [], message)
        : commit
  await ensureOwnBranch(runtime, work)
  await moveBranch(runtime, work, tip)
  saveSession(runtime, run)
  return true
}
