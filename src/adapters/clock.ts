import { setTimeout } from 'node:timers/promises'
import type { Clock } from '../runtime/ports'

export const systemClock: Clock = {
  now: () => Date.now(),
  // The only error is the abort.
  sleep: (ms, signal) => setTimeout(ms, undefined, { signal }).catch(() => {}),
}
