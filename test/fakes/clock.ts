import type { Clock } from '../../src/runtime/ports'

/** A clock that moves only when it is told to, or slept on. */
export function manualClock(start = Date.now()) {
  const clock: Clock & { time: number; onSleep(): unknown } = {
    time: start,
    onSleep() {},
    now: () => clock.time,
    async sleep(ms) {
      clock.time += ms
      await clock.onSleep()
    },
  }
  return clock
}
