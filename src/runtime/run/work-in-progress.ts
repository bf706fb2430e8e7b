import { isText, own } from '../../text'
import type { FileChange, Footing, Worktree } from '../ports'
import type { Run } from '../session/session'
import { ignoredSources } from './ignored'

// What a run delivers is the agent's own change, exactly as it passed the gates. If that cannot hold, it is not done.
//
// - The change is `run.changes`, on `startOf(run)`. Only `noteWork` reads it, from a worktree that the agent or a person has had.
//   It leaves out other people's commits, and what we, `setup` or a gate put there. What it cannot tell apart is a `fault`.
// - A gate runs inside `asGate`, and whatever it does to the worktree is undone. Only `verify` may rewrite the change's
//   files, and then it has to pass on what it wrote.
// - A change that was read anew passes every gate anew, and the commit is made from the record, not from the worktree.

/** In `run.incidental`, for a file that git ignores and so has no blob. */
const IGNORED = 'ignored'

export function startOf({ base, merge }: Run): string {
  return merge?.start ?? base
}

/** Resolves to the commit that the change had to be carried back from, if any. */
export async function noteWork(run: Run, worktree: Worktree): Promise<Footing['movedFrom']> {
  run.unread = true
  const ours = [run.commit, run.merge?.start].filter(isText)
  const { start, merged, movedFrom, fault } = await worktree.footing(run.base, run.branch, ours)
  run.fault = fault
  if (fault) return undefined
  const isOwn = (path: string, blob: string): boolean =>
    own(run.incidental, path) !== blob && !run.copied?.includes(path)
  run.merge = merged.length > 0 ? { start, commits: merged } : undefined
  run.changes = (await worktree.changes(start)).filter(({ path, blob }) => isOwn(path, blob))
  const ignored = (await ignoredSources(worktree)).filter(path => isOwn(path, IGNORED))
  run.ignored = ignored.length > 0 ? ignored : undefined
  run.unread = undefined
  return movedFrom
}

/**
 * After a pause, in which a person may have edited the worktree. If we were killed in a gate, its doings look like such
 * edits. Then this resolves to the files of the change that are gone, which only a person can judge.
 */
export async function noteAfterPause(run: Run, worktree: Worktree, wasKilled: boolean): Promise<string[]> {
  const wasInGate = wasKilled && (run.stage === 'verify' || run.stage === 'review')
  const { changes } = run
  // Nobody edits the worktree of a watcher that restarts.
  if (wasInGate && run.watched) await worktree.putBack()
  else await noteWork(run, worktree)
  const left = new Set(run.changes.map(({ path }) => path))
  return wasInGate ? changes.map(({ path }) => path).filter(path => !left.has(path)) : []
}

/** After anything but the agent's turn: a file that the agent had not changed is not its work. */
export async function noteIncidental(run: Run, worktree: Worktree): Promise<void> {
  const worked = new Set([...run.changes.map(({ path }) => path), ...(run.ignored ?? [])])
  const ignored = (await ignoredSources(worktree)).map(path => ({ path, blob: IGNORED }))
  for (const { path, blob } of [...(await worktree.changes(startOf(run))), ...ignored])
    if (!worked.has(path)) run.incidental[path] = blob
}

/** `keep` names files of the change that stay as the gate left them. */
export async function asGate<T>(run: Run, worktree: Worktree, gate: (keep: FileChange[]) => Promise<T>): Promise<T> {
  const keep: FileChange[] = []
  await worktree.mark()
  try {
    return await gate(keep)
  } finally {
    await worktree.putBack(keep)
    const kept = new Map(keep.map(change => [change.path, change]))
    run.changes = run.changes.map(change => kept.get(change.path) ?? change)
    await noteIncidental(run, worktree)
  }
}

/** The same for the same work. */
export function fingerprint({ changes, merge, fault }: Run): string {
  return JSON.stringify([changes.map(({ path, mode, blob }) => [path, mode, blob]), merge?.commits, fault])
}
