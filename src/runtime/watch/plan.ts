import { readRecords } from '../ledger/issue-record'
import { refreshBacklog, triage } from './backlog'
import { isWatcherOverBudget } from './budget'
import { ensureAllChecked, findCandidates, findFollowUps, findLeftovers } from './candidates'
import { pauseOf } from './pace'
import type { Watcher } from './watcher'

/** The most jobs that a CI matrix takes. */
const MAX_PLANNED = 256

/** Triages, and lists the issues that have work waiting, most urgent first. It claims nothing and calls no model. */
export async function planRound(watcher: Watcher): Promise<number[]> {
  const { runtime } = watcher
  watcher.isPlanning = true
  await refreshBacklog(watcher)
  await triage(watcher)
  if (pauseOf(watcher)) {
    runtime.emit({ type: 'plan-paused' })
    return []
  }
  watcher.records = await readRecords(runtime)
  const fresh = isWatcherOverBudget(watcher)
    ? []
    : [
        ...(await findFollowUps(watcher)),
        ...(await findCandidates(watcher, MAX_PLANNED + 1)).map(({ number }) => number),
      ]
  const planned = [...new Set([...findLeftovers(watcher), ...fresh])]
  if (planned.length === 0) ensureAllChecked(watcher)
  const hasMore = planned.length > MAX_PLANNED
  runtime.emit({ type: 'plan-ended', planned: Math.min(planned.length, MAX_PLANNED), hasMore })
  return planned.slice(0, MAX_PLANNED)
}
