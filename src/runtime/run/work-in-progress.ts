import { createHash } from 'node:crypto'
import { isText, own } from '../../text'
import type { FileChange, Footing, Repository, Worktree } from '../ports'
import type { Run, Work } from '../session/session'
import { ignoredSources } from './ignored'
import { storable } from './limits'

// What a run delivers is the agent's own change, exactly as it passed the gates. If that cannot hold, it is not done.
//
// - The change is `work.changes`, on `startOf(work)`. Only `noteWork` reads it, from a worktree that the agent or a person has had.
//   It leaves out other people's commits, and what we, `setup` or a gate put there. What it cannot tell apart is a `fault`.
// - A gate runs inside `asGate`, and whatever it does to the worktree is undone. Only `verify` may rewrite the change's
//   files, and then it has to pass on what it wrote.
// - A change that was read anew passes every gate anew, and the commit is made from the record, not from the worktree.

/** In `work.incidental`, for a file that git ignores and so has no blob. */
const IGNORED = 'ignored'

export function startOf({ base, merge }: Work): string {
  return merge?.start ?? base
}

/** The newest commit that stays. */
export function lastCommit({ base, commits }: Work): string {
  return commits?.at(-1) ?? base
}

/** What work that is not committed stands on. */
export function restingPoint(work: Work): string {
  return work.merge && !work.passed ? work.merge.start : lastCommit(work)
}

/** Makes a commit that holds all of the work one that stays. */
export function keepCommit(work: Work, commit: string, changes: FileChange[] = work.changes): void {
  Object.assign(work, { commits: [...(work.commits ?? []), commit], changes })
  work.committed = fingerprint(work)
}

/** Nothing has changed since the last commit that stays. */
export function isCommitted(work: Work): boolean {
  return work.committed === fingerprint(work)
}

/** A commit with as much of the work as one can hold. No branch moves. */
export async function commitAsItIs(repository: Repository, work: Work, message: string): Promise<string> {
  if (isCommitted(work)) return lastCommit(work)
  const changes = storable(work.changes)
  if (changes.length === 0 && !work.commits) return startOf(work)
  return repository.commit(startOf(work), changes, [], message, [restingPoint(work)])
}

/** The files of the work that are not as they were `before`. */
export function changedSince({ changes }: Work, before: readonly FileChange[]): FileChange[] {
  const known = new Set(before.map(({ path, blob }) => path + blob))
  return changes.filter(({ path, blob }) => !known.has(path + blob))
}

/** Whether a file in the worktree is not as we, `setup` or a gate have put it there. */
export function isOwn({ incidental, copied }: Work, path: string, blob: string): boolean {
  return own(incidental, path) !== blob && !copied?.includes(path)
}

/** Resolves to the commit that the change had to be carried back from, if any. */
export async function noteWork(work: Work, worktree: Worktree): Promise<Footing['movedFrom']> {
  work.unread = true
  const ours = [work.commit, work.merge?.start, ...(work.commits ?? [])].filter(isText)
  const { start, merged, movedFrom, fault } = await worktree.footing(work.base, work.branch, ours)
  work.fault = fault
  if (fault) return undefined
  const changes = (await worktree.changes(start)).filter(({ path, blob }) => isOwn(work, path, blob))
  const ignored = (await ignoredSources(worktree)).filter(path => isOwn(work, path, IGNORED))
  // All at once, since another step may save the session at any time.
  Object.assign(work, {
    merge: merged.length > 0 ? { start, commits: merged } : undefined,
    changes,
    ignored: ignored.length > 0 ? ignored : undefined,
    unread: undefined,
  })
  return movedFrom
}

/**
 * After a pause, in which a person may have edited the worktree. If we were killed in a gate, its doings look like such
 * edits. Then this resolves to the files of the change that are gone, which only a person can judge.
 */
export async function noteAfterPause(run: Run, work: Work, worktree: Worktree, wasKilled: boolean): Promise<string[]> {
  const wasInGate = wasKilled && (work.stage === 'verify' || work.stage === 'review')
  const { changes } = work
  // Nobody edits the worktree of a watcher that restarts.
  if (wasInGate && run.watched) await worktree.putBack()
  else await noteWork(work, worktree)
  const left = new Set(work.changes.map(({ path }) => path))
  return wasInGate ? changes.map(({ path }) => path).filter(path => !left.has(path)) : []
}

/** After anything but the agent's turn: a file that the agent had not changed is not its work. */
export async function noteIncidental(work: Work, worktree: Worktree): Promise<void> {
  const worked = new Set([...work.changes.map(({ path }) => path), ...(work.ignored ?? [])])
  const ignored = (await ignoredSources(worktree)).map(path => ({ path, blob: IGNORED }))
  for (const { path, blob } of [...(await worktree.changes(startOf(work))), ...ignored])
    if (!worked.has(path)) work.incidental[path] = blob
}

/** `keep` names files of the change that stay as the gate left them. */
export async function asGate<T>(work: Work, worktree: Worktree, gate: (keep: FileChange[]) => Promise<T>): Promise<T> {
  const keep: FileChange[] = []
  await worktree.mark()
  try {
    return await gate(keep)
  } finally {
    await worktree.putBack(keep)
    const kept = new Map(keep.map(change => [change.path, change]))
    work.changes = work.changes.map(change => kept.get(change.path) ?? change)
    await noteIncidental(work, worktree)
  }
}

/** The same for the same work. */
export function fingerprint({ changes, merge, fault }: Work): string {
  const files = changes.map(({ path, mode, blob }) => [path, mode, blob].join(' ')).sort()
  return createHash('sha256')
    .update(JSON.stringify([files, merge?.commits, fault]))
    .digest('hex')
}
