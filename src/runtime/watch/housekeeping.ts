import { applyCleanup, planCleanup } from '../../memory/cleanup'
import { explain } from '../../text'
import { forgetFinished } from '../ledger/retention'
import { pruneSessions } from '../session/prune'
import type { Watcher } from './watcher'

export function cleanFiles(watcher: Watcher): Promise<void> {
  const { root, clock, emit } = watcher.runtime
  return orWarn(watcher, async () => {
    for (const { path, action } of applyCleanup(root, planCleanup(root, clock.now())))
      emit({ type: 'file-cleaned', action, path })
  })
}

/** This checkout's old sessions, and the ledger's records of finished issues. */
export async function forgetOldWork(watcher: Watcher): Promise<void> {
  const { runtime, records, backlog } = watcher
  await orWarn(watcher, async () => {
    for (const pruned of await pruneSessions(runtime)) runtime.emit({ type: 'session-pruned', ...pruned })
  })
  await orWarn(watcher, async () => {
    for (const number of await forgetFinished(runtime, records, backlog)) records.delete(number)
  })
}

/** Housekeeping that fails must not stop the work. */
export async function orWarn({ runtime }: Watcher, chore: () => Promise<void>): Promise<void> {
  await chore().catch((error: unknown) => runtime.emit({ type: 'cleanup-failed', error: explain(error) }))
}
