import { DAY } from '../text'

/** A wait ends when its time is up, or when the clock is set back to before it began. */
export interface Wait {
  from: number
  until: number
}

export function isWaiting(wait: Wait | undefined, now: number): boolean {
  return wait !== undefined && wait.from <= now && now < wait.until
}

/** Whether a stored time came from a wrong clock. A little way ahead, it may be ours that is behind. */
export function isFarAhead(time: number, now: number): boolean {
  return time > now + DAY
}
