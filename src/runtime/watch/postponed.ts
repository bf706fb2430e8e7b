import { HOUR } from '../../text'
import type { Issue } from '../forge'
import { textKey } from '../ledger/issue-record'
import { isWaiting } from '../time'
import type { Postponed } from './state'
import type { Watcher } from './watcher'

// The issues that the coordinator has wait. They are in the watcher's state, so that a wait outlasts `--once`.

/** After this, the coordinator is asked again. */
const LONGEST_WAIT = 6 * HOUR

export function findPostponed({ state }: Watcher, { number }: Issue): Postponed | undefined {
  return state.postponed?.find(({ issue }) => issue === number)
}

/** The coordinator's reason, while it holds. What an issue waits for is mostly another, so any that closes ends it. */
export function whyPostponed(watcher: Watcher, issue: Issue): string | undefined {
  const wait = findPostponed(watcher, issue)
  if (!wait || !isWaiting(wait, watcher.runtime.clock.now()) || wait.text !== textKey(issue)) return undefined
  const stillOpen = [...watcher.backlog.keys()].filter(number => number <= wait.newest).length
  return stillOpen < wait.open ? undefined : wait.reason
}

/** Records a selection: these issues wait, and those that it took no longer do. */
export function postpone(
  { state, backlog, runtime }: Watcher,
  waiting: readonly { issue: Issue; reason: string }[],
  taken: readonly { issue: Issue }[],
): void {
  const from = runtime.clock.now()
  const now = { from, until: from + LONGEST_WAIT, open: backlog.size, newest: Math.max(...backlog.keys()) }
  const settled = new Set([...waiting, ...taken].map(({ issue }) => issue.number))
  const all = [
    ...(state.postponed ?? []).filter(({ issue }) => backlog.has(issue) && !settled.has(issue)),
    ...waiting.map(({ issue, reason }) => ({ ...now, issue: issue.number, text: textKey(issue), reason })),
  ]
  state.postponed = all.length > 0 ? all : undefined
}
