import { scheduledCeremonies } from '../../model'
import { explain, MINUTE } from '../../text'
import { holdIfDue } from '../ceremony/scheduled'
import { isWaiting } from '../time'
import { isWatcherOverBudget } from './budget'
import { addJob, type Watcher } from './watcher'

/** How soon to look again after a failure, or at a ceremony that another watcher holds. */
const RETRY_MS = 10 * MINUTE

/** Starts the ceremonies that may be due, beside the runs. Between occurrences it asks nobody. */
export function startDueCeremonies(watcher: Watcher): void {
  const { runtime, lookAgain } = watcher
  for (const ceremony of scheduledCeremonies(runtime.team.squad)) {
    const from = runtime.clock.now()
    if (isWaiting(lookAgain.get(ceremony.id), from) || [...watcher.jobs].some(job => job.ceremony === ceremony.id))
      continue
    lookAgain.set(ceremony.id, { from, until: from + RETRY_MS })
    if (isWatcherOverBudget(watcher)) continue
    addJob(watcher, { issues: [], ceremony: ceremony.id }, async signal => {
      try {
        const { held, nextAt } = await holdIfDue(runtime, ceremony, signal, MINUTE)
        if (nextAt !== undefined) lookAgain.set(ceremony.id, { from, until: nextAt })
        if (!held) return
        watcher.ceremoniesHeld.push({ id: ceremony.id, outcome: held.ending.outcome })
        const { title, ending, quiet, cost } = held
        runtime.emit({ type: 'ceremony-ended', title, ending, quiet, cost })
      } catch (error) {
        watcher.ceremoniesHeld.push({ id: ceremony.id, outcome: signal.aborted ? 'cancelled' : 'failed' })
        runtime.emit({ type: 'ceremony-broke-off', ceremony: ceremony.name, error: explain(error), willRetry: true })
      }
    })
  }
}
