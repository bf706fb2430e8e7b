import { formatJson, parseData } from '../../text/data'
import { refuseNewer } from '../../text/errors'
import { isTime } from '../stored'

const VERSION = 1

/** One watcher's own state. What has to hold across machines is in the ledger. */
export interface WatchState {
  round: number
  /** Failures in a row, which pick the recovery tier. */
  failures: number
  /** What has to succeed to reset them. An idle round says nothing of whether runs work. */
  failedIn?: 'round' | 'run'
  pausedUntil?: number
  /** What blocked recent work, for the coordinator's snapshot. */
  signals: string[]
  savedAt: number
}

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
  const { version, round, failures, failedIn, pausedUntil, signals, savedAt } = parseData(text) ?? {}
  refuseNewer(place, version, VERSION)
  if (
    typeof round !== 'number' ||
    typeof failures !== 'number' ||
    typeof savedAt !== 'number' ||
    !Array.isArray(signals)
  )
    return undefined
  return {
    round,
    failures,
    savedAt,
    signals: signals.filter(signal => typeof signal === 'string'),
    failedIn: failedIn === 'round' || failedIn === 'run' ? failedIn : undefined,
    pausedUntil: isTime(pausedUntil) ? pausedUntil : undefined,
  }
}
