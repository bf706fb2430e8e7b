import { isWithin, nextOccurrence } from '../../model'
import type { Runtime } from '../ports'
import type { Activity } from './health'
import type { Watcher } from './watcher'

export function nextPollAfter({ runtime }: Watcher, time: number): number {
  const { schedule, timezone, intervalMs } = runtime.team.squad.watch
  return schedule ? (nextOccurrence(schedule, timezone, new Date(time))?.getTime() ?? Infinity) : time + intervalMs
}

export function pauseOf({ runtime, state, dryRun }: Watcher): { activity: Activity; until: number } | undefined {
  const morning = dryRun ? undefined : endOfNight(runtime)
  if (morning !== undefined) return { activity: 'overnight', until: morning }
  const until = state.pausedUntil ?? 0
  return until > runtime.clock.now() ? { activity: 'paused', until } : undefined
}

/** Undefined unless it is the overnight pause now. */
export function endOfNight({ team, clock }: Runtime): number | undefined {
  const { overnight, timezone } = team.squad.watch
  const now = clock.now()
  if (!overnight || !isWithin(overnight, timezone, now)) return undefined
  return nextOccurrence(`daily at ${overnight.end}`, timezone, new Date(now))?.getTime() ?? now
}
