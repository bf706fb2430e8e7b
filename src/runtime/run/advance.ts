import type { Stage } from '../session/session'
import { saveSession } from '../session/store'
import { stopForRepair } from '../stop'
import { ensureOwnBranch } from './branch'
import { storable } from './limits'
import { merge, setup } from './prepare'
import { review } from './review'
import type { Running } from './running'
import { huddle, turn } from './turn'
import { verify } from './verify'
import { commitAsItIs } from './work-in-progress'

const STAGES: Partial<Record<Stage, (running: Running) => Promise<Stage>>> = {
  setup,
  merge,
  huddle,
  work: turn,
  verify,
  review,
}

/** Takes work from its stage until it has passed its gates. */
export async function advance(running: Running): Promise<void> {
  const { runtime, run, work, worktree, signal } = running
  if (work.stage === 'setup' || !worktree.exists()) await createWorktree(running)
  for (let stage = STAGES[work.stage]; stage; stage = STAGES[work.stage]) {
    signal.throwIfAborted()
    work.stage = await stage(running)
    saveSession(runtime, run)
  }
}

/** Work that was put aside with its worktree comes back from the record. */
async function createWorktree({ runtime, run, work, worktree }: Running): Promise<void> {
  const { repository } = runtime
  await repository.trySigning(work.base).catch(stopForRepair)
  await ensureOwnBranch(runtime, work)
  const changes = storable(work.changes)
  const tip = await commitAsItIs(repository, work, run.title)
  Object.assign(work, { tip, stage: 'setup', changes, fault: undefined, unread: undefined })
  saveSession(runtime, run)
  await worktree.remove()
  await worktree.create(tip, work.branch)
}
