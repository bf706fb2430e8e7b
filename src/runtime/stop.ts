import { codeOf, explain, formatDuration } from '../text'
import type { Ending } from './session/session'

/** Thrown to end a session with this ending. Also the reason of an abort. */
export class Stop extends Error {
  readonly ending: Ending

  constructor(ending: Ending) {
    super(ending.reason ?? ending.outcome)
    this.ending = ending
  }
}

export function cancellation(reason: string): Stop {
  return new Stop({ outcome: 'cancelled', reason })
}

/** An error from the system, such as a full disk, is not the work's fault. */
export function endingOf(error: unknown): Ending {
  if (error instanceof Stop) return error.ending
  const reason = explain(error)
  return { outcome: 'failed', reason, outage: codeOf(error) !== undefined || /No space left/.test(reason) }
}

/** For a failure of the machine or the remote, after which the run can go on where it is. */
export function stopForRepair(error: unknown): never {
  throw new Stop({ outcome: 'failed', reason: explain(error), outage: true })
}

/** Counts ticks and not the clock, so that the time a laptop spends asleep is no part of the timeout. */
export async function withTimeout<T>(
  ms: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const controller = new AbortController()
  const forward = (): void => controller.abort(outer.reason)
  const tick = Math.min(ms, 1000)
  let left = ms
  const timer = setInterval(() => {
    left -= tick
    if (left <= 0)
      controller.abort(
        new Stop({ outcome: 'timed-out', reason: `It took longer than the timeout of ${formatDuration(ms)}.` }),
      )
  }, tick)
  outer.addEventListener('abort', forward)
  if (outer.aborted) forward()
  try {
    return await work(controller.signal)
  } finally {
    clearInterval(timer)
    outer.removeEventListener('abort', forward)
  }
}
