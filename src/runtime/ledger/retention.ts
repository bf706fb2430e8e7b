import { DAY, HOUR } from '../../text'
import type { ConnectedRuntime } from '../connected'
import { isUnfinished, readRecords, type IssueRecord } from './issue-record'

/** Ceremonies take their facts from the records of finished issues. */
const KEPT_RECORDS = 200
const RECORD_LIFE = 90 * DAY

/** As long as a day can be. */
const BUDGET_DAY = DAY + HOUR

/**
 * Removes the oldest records of issues that have left the backlog, and resolves to their numbers. Such an issue is not
 * worked on again for that: the forge still has its pull request, or its label.
 */
export async function forgetFinished(
  { ledger, forge, clock, team }: ConnectedRuntime,
  records: ReadonlyMap<number, IssueRecord & { entry: string }>,
  backlog: { has(number: number): boolean },
): Promise<number[]> {
  const now = clock.now()
  const isInBudget = ({ runs }: IssueRecord): boolean =>
    team.squad.watch.dailyBudget !== undefined && runs.some(({ endedAt }) => Math.abs(now - endedAt) < BUDGET_DAY)
  const old = [...records]
    .filter(([number, record]) => !backlog.has(number) && !isUnfinished(record))
    .sort(([, a], [, b]) => (b.touchedAt ?? 0) - (a.touchedAt ?? 0))
    .filter(([, { touchedAt = 0 }], index) => index >= KEPT_RECORDS || now - touchedAt > RECORD_LIFE)
    .filter(([, record]) => !isInBudget(record))
  if (old.length === 0) return []

  // A review of an open pull request can still be answered by hand, which takes the record.
  const open = (await forge.pulls.current()).flatMap(({ number, mergedAt }) => (mergedAt ? [] : number))
  const gone = old.filter(([, { pull = 0 }]) => !open.includes(pull))
  await Promise.all(gone.map(([number, { entry }]) => ledger.remove(`issues/${number}`, entry)))
  return gone.map(([number]) => number)
}

/** The same where no watcher runs, and each issue has a job of its own. */
export async function trimLedger(runtime: ConnectedRuntime): Promise<void> {
  const records = await readRecords(runtime)
  if (records.size <= KEPT_RECORDS) return
  const backlog = await runtime.forge.issues.labelled(runtime.team.squad.watch.labels)
  await forgetFinished(runtime, records, new Set(backlog.map(({ number }) => number)))
}
