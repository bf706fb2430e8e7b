import { count } from '../../text/strings'
import { readRecords } from '../ledger/issue-record'
import { refreshBacklog, triage } from './backlog'
import { isOverBudget } from './budget'
import { ensureAllChecked, findCandidates, findFollowUps, findLeftovers } from './candidates'
import { pauseOf } from './pace'
import type { Watcher } from './watcher'

/** The most jobs in a matrix of GitHub Actions. */
const MAX_PLANNED = 256

/** Triages, and lists the issues that have work waiting, most urgent first. It claims nothing and calls no model. */
export async function planRound(watcher: Watcher): Promise<number[]> {
  const { ralph } = watcher
  await refreshBacklog(watcher)
  await triage(watcher)
  if (pauseOf(watcher)) {
    ralph.report('notice', 'It is the overnight pause, so no work is planned.')
    return []
  }
  watcher.records = await readRecords(ralph)
  const fresh = isOverBudget(watcher)
    ? []
    : [
        ...(await findFollowUps(watcher)),
        ...(await findCandidates(watcher, MAX_PLANNED + 1)).map(({ number }) => number),
      ]
  const planned = [...new Set([...findLeftovers(watcher), ...fresh])]
  if (planned.length === 0) ensureAllChecked(watcher)
  ralph.report(
    'notice',
    planned.length > MAX_PLANNED
      ? `${MAX_PLANNED} issues are planned. The rest wait for the next run.`
      : `Planned: ${count(planned.length, 'issue')}.`,
  )
  return planned.slice(0, MAX_PLANNED)
}
