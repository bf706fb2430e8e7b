import { isWithin, nextOccurrence } from '../../model'
import type { Runtime } from '../ports'
import { isWaiting, type Wait } from '../time'
import type { Activity } from './health'
import type { Watcher } from './watcher'

/** From now to the next round. */
export function nextWait({ runtime }: Watcher): Wait {
  const { schedule, timezone, intervalMs } = runtime.team.squad.watch
  const from = runtime.clock.now()
  const until = schedule ? nextOccurrence(schedule, timezone, new Date(from))?.getTime() : from + intervalMs
  return { from, until: until ?? Infinity }
}

/** The same for a watcher that starts, or whose clock was set back. Only a schedule makes it wait. */
export function firstWait(watcher: Watcher): Wait {
  const wait = nextWait(watcher)
  return watcher.runtime.team.squad.watch.schedule ? wait : { ...wait, until: wait.from }
}

export function pauseFor({ runtime, state }: Watcher, ms: number): void {
  state.pausedAt = runtime.clock.now()
  state.pausedUntil = state.pausedAt + ms
}

export function pauseOf({ runtime, state, dryRun }: Watcher): { activity: Activity; until: number } | undefined {
  const morning = dryRun ? undefined : endOfNight(runtime)
  if (morning !== undefined) return { activity: 'overnight', until: morning }
  const { pausedAt: from = state.savedAt, pausedUntil: until = 0 } = state
  if (isWaiting({ from, until }, runtime.clock.now())) return { activity: 'paused', until }
  // Or it would begin anew when the clock comes by again.
  state.pausedAt = state.pausedUntil = undefined
  return undefined
}

/** Undefined unless it is the overnight pause now. */
export function endOfNight({ team, clock }: Runtime): number | undefined {
  const { overnight, timezone } = team.squad.watch
  const now = clock.now()
  if (!overnight || !isWithin(overnight, timezone, now)) return undefined
  return nextOccurrence(`daily at ${overnight.end}`, timezone, new Date(now))?.getTime() ?? now
}
