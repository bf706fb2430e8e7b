import { wallTime } from '../../model/schedule'
import { costOf } from '../session/session'
import { readSessions } from '../session/store'
import { sayOnce, type Watcher } from './watcher'

/** Counts today's runs on every machine, and this checkout's other calls. A restart does not reset it. */
export function isOverBudget(watcher: Watcher): boolean {
  const { root, clock, team } = watcher.ralph
  const { dailyBudget, timezone } = team.squad.watch
  if (dailyBudget === undefined) return false
  const dayOf = (time: number): string => wallTime(time, timezone).slice(0, 10)
  const today = dayOf(clock.now())

  const shared = [...watcher.records.values()]
    .flatMap(({ runs }) => runs)
    .filter(({ endedAt }) => dayOf(endedAt) === today)
  const local = readSessions(root).filter(
    ({ watched, startedAt, endedAt }) => watched && dayOf(endedAt ?? startedAt) === today,
  )
  const spent = new Map([
    ...shared.map(({ id, tokens = 0 }) => [id, tokens] as const),
    ...local.map(({ id, calls }) => [id, costOf(calls).tokens] as const),
  ])
  const total = [...spent.values()].reduce((sum, tokens) => sum + tokens, 0)

  if (local.some(({ endedAt, calls }) => endedAt && costOf(calls).unknownCalls > 0)) {
    sayOnce(watcher, 'warning', `Some calls on ${today} reported no usage, so watch.dailyBudget does not count them.`)
  }
  if (total >= dailyBudget)
    sayOnce(
      watcher,
      'warning',
      `The budget of ${dailyBudget} tokens for ${today} is used up. Nothing new starts until tomorrow.`,
    )
  return total >= dailyBudget
}
