import { wallTime } from '../../model'
import type { IssueRecord } from '../ledger/issue-record'
import type { Runtime } from '../ports'
import { costOf } from '../session/cost'
import { readSessions } from '../session/store'
import { emitOnce, type Watcher } from './watcher'

/** Counts today's runs on every machine, and this checkout's other calls. A restart does not reset it. */
export function isOverBudget({ root, clock, team, emit }: Runtime, records: ReadonlyMap<number, IssueRecord>): boolean {
  const { dailyBudget, timezone } = team.squad.watch
  if (dailyBudget === undefined) return false
  const dayOf = (time: number): string => wallTime(time, timezone).slice(0, 10)
  const today = dayOf(clock.now())

  const shared = [...records.values()].flatMap(({ runs }) => runs).filter(({ endedAt }) => dayOf(endedAt) === today)
  const local = readSessions(root).filter(
    ({ watched, startedAt, endedAt }) => watched && dayOf(endedAt ?? startedAt) === today,
  )
  const spent = new Map([
    ...shared.map(({ id, tokens = 0 }) => [id, tokens] as const),
    ...local.map(({ id, calls }) => [id, costOf(calls).tokens] as const),
  ])
  const total = [...spent.values()].reduce((sum, tokens) => sum + tokens, 0)

  if (local.some(({ endedAt, calls }) => endedAt && costOf(calls).unknownCalls > 0))
    emit({ type: 'daily-usage-unknown', day: today })
  if (total >= dailyBudget) emit({ type: 'daily-budget-spent', day: today, limit: dailyBudget })
  return total >= dailyBudget
}

/** The same for a watcher, which asks in every round and says so once. */
export function isWatcherOverBudget(watcher: Watcher): boolean {
  return isOverBudget({ ...watcher.runtime, emit: event => emitOnce(watcher, event) }, watcher.records)
}
