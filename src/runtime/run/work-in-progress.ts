import { own } from '../../text'
import type { Worktree } from '../ports'
import type { Run } from '../session/session'

// A worktree also holds the team that we laid over it, and whatever `setup` and `verify` leave behind.

/** After an agent's turn: whatever differs, and was not put there by something else, is its work. */
export async function noteWork(run: Run, worktree: Worktree): Promise<void> {
  run.unread = true
  run.changes = (await worktree.changes(run.base)).filter(({ path, blob }) => own(run.incidental, path) !== blob)
  run.unread = undefined
}

/** After anything else: a file that the agent had not changed is not its work. */
export async function noteIncidental(run: Run, worktree: Worktree): Promise<void> {
  const worked = new Set(run.changes.map(({ path }) => path))
  const changes = await worktree.changes(run.base)
  for (const { path, blob } of changes) if (!worked.has(path)) run.incidental[path] = blob
  run.changes = changes.filter(({ path }) => worked.has(path))
}

/** The same, with the work left as it was noted. Not every host can be kept from writing, and what is committed must be what was reviewed. */
export async function noteOthers(run: Run, worktree: Worktree): Promise<void> {
  const { changes } = run
  await noteIncidental(run, worktree)
  run.changes = changes
}
