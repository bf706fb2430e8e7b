import * as v from 'valibot'
import { formatJson, isText, parseData, refuseNewer } from '../../text'
import { storedTime } from '../stored'
import type { Wait } from '../time'

const VERSION = 1

/** One watcher's own state. What has to hold across machines is in the ledger. */
export interface WatchState {
  round: number
  /** Failures in a row, which pick the recovery tier. */
  failures: number
  /** What has to succeed to reset them. An idle round says nothing of whether runs work. */
  failedIn?: 'round' | 'run'
  pausedAt?: number
  pausedUntil?: number
  /** What blocked recent work, for the coordinator's snapshot. */
  signals: string[]
  postponed?: Postponed[]
  savedAt: number
}

export interface Postponed extends Wait {
  issue: number
  /** The key of its text at the time. */
  text: string
  reason: string
  /** How many issues the backlog had, and the highest number among them. */
  open: number
  newest: number
}

const storedWait = v.object({
  ...v.entriesFromList(['issue', 'from', 'until', 'open', 'newest'], v.number()),
  ...v.entriesFromList(['text', 'reason'], v.string()),
})

const storedState = v.object({
  round: v.number(),
  failures: v.number(),
  savedAt: v.number(),
  signals: v.pipe(
    v.array(v.unknown()),
    v.transform(signals => signals.filter(isText)),
  ),
  failedIn: v.fallback(v.optional(v.picklist(['round', 'run'])), undefined),
  pausedAt: v.fallback(v.optional(storedTime), undefined),
  pausedUntil: v.fallback(v.optional(storedTime), undefined),
  postponed: v.fallback(v.optional(v.array(storedWait)), undefined),
})

export interface StateStore {
  /** The newest state in any backend, so that it moves over when the backend changes. */
  load(): Promise<WatchState | undefined>
  save(state: WatchState): Promise<void>
}

export function freshState(): WatchState {
  return { round: 0, failures: 0, signals: [], savedAt: 0 }
}

export function formatState(state: WatchState): string {
  return formatJson({ version: VERSION, ...state })
}

/** Undefined if the text is damaged. */
export function parseState(text: string, place: string): WatchState | undefined {
  const data = parseData(text)
  refuseNewer(place, data?.version, VERSION)
  const { success, output } = v.safeParse(storedState, data)
  return success ? output : undefined
}
