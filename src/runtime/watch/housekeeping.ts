import { applyCleanup, planCleanup } from '../../memory/cleanup'
import { cleanUp } from '../cleanup'
import { forgetFinished } from '../ledger/retention'
import { pruneSessions } from '../session/prune'
import type { Watcher } from './watcher'

export function cleanFiles({ runtime }: Watcher): Promise<void> {
  const { root, clock, emit } = runtime
  return cleanUp(runtime, async () => {
    for (const { path, action } of applyCleanup(root, planCleanup(root, clock.now())))
      emit({ type: 'file-cleaned', action, path })
  })
}

/** This checkout's old sessions, and the ledger's records of finished issues. */
export async function forgetOldWork({ runtime, records, backlog }: Watcher): Promise<void> {
  await cleanUp(runtime, async () => {
    for (const pruned of await pruneSessions(runtime)) runtime.emit({ type: 'session-pruned', ...pruned })
  })
  await cleanUp(runtime, async () => {
    for (const number of await forgetFinished(runtime, records, backlog)) records.delete(number)
  })
}
