import { scheduledCeremonies } from '../../model/schedule'
import { MINUTE } from '../../text/duration'
import { explain } from '../../text/errors'
import { holdIfDue } from '../ceremony/scheduled'
import { formatCost } from '../session/session'
import { isOverBudget } from './budget'
import { addJob, type Watcher } from './watcher'

/** How soon to look again after a failure, or at a ceremony that another watcher holds. */
const RETRY_MS = 10 * MINUTE

/** Starts the ceremonies that may be due, beside the runs. Between occurrences it asks nobody. */
export function startDueCeremonies(watcher: Watcher): void {
  const { ralph, lookAgain } = watcher
  for (const ceremony of scheduledCeremonies(ralph.team.squad)) {
    if (
      (lookAgain.get(ceremony.id) ?? 0) > ralph.clock.now() ||
      [...watcher.jobs].some(job => job.ceremony === ceremony.id)
    )
      continue
    lookAgain.set(ceremony.id, ralph.clock.now() + RETRY_MS)
    if (isOverBudget(watcher)) continue
    addJob(watcher, { issues: [], ceremony: ceremony.id }, async signal => {
      try {
        const { held, nextAt } = await holdIfDue(ralph, ceremony, signal, MINUTE)
        if (nextAt !== undefined) lookAgain.set(ceremony.id, nextAt)
        if (!held) return
        watcher.ceremoniesHeld.push({ id: ceremony.id, outcome: held.ending.outcome })
        if (held.ending.outcome !== 'done') ralph.report('error', `${held.title} failed. ${held.ending.reason}`)
        else
          ralph.report(
            'success',
            `${held.title} ${held.quiet ? 'had nothing to report' : `was held. Cost: ${formatCost(held.cost)}`}.`,
          )
      } catch (error) {
        watcher.ceremoniesHeld.push({ id: ceremony.id, outcome: signal.aborted ? 'cancelled' : 'failed' })
        ralph.report('error', `${ceremony.name} did not finish, and will be tried again. ${explain(error)}`)
      }
    })
  }
}
