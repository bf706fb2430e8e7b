import { isWithin, nextOccurrence } from '../../model/schedule'
import type { Activity } from './health'
import type { Watcher } from './watcher'

export function nextPollAfter({ ralph }: Watcher, time: number): number {
  const { schedule, timezone, intervalMs } = ralph.team.squad.watch
  return schedule ? (nextOccurrence(schedule, timezone, new Date(time))?.getTime() ?? Infinity) : time + intervalMs
}

export function pauseOf({ ralph, state, dryRun }: Watcher): { activity: Activity; until: number } | undefined {
  const { overnight, timezone } = ralph.team.squad.watch
  const now = ralph.clock.now()
  if (overnight && !dryRun && isWithin(overnight, timezone, now)) {
    return {
      activity: 'overnight',
      until: nextOccurrence(`daily at ${overnight.end}`, timezone, new Date(now))?.getTime() ?? now,
    }
  }
  return state.pausedUntil !== undefined && state.pausedUntil > now
    ? { activity: 'paused', until: state.pausedUntil }
    : undefined
}
