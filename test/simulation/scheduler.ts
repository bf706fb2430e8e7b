import { setImmediate } from 'node:timers/promises'
import { SECOND } from '../../src/text/duration'

export type Scheduler = ReturnType<typeof createScheduler>
export type Dice = ReturnType<typeof createDice>

/** The simulated process whose code runs now. All of them share one thread, and take turns. */
export const running = { process: undefined }

/** Every timer fires late, as on a busy machine, so that an hour is hundreds of steps and not thousands. */
export const GRAIN = 30 * SECOND

export function createDice(seed: number) {
  let state = Math.imul(seed, 0x9e3779b9)
  const next = () => {
    state = (state + 0x6d2b79f5) | 0
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad)
    const more = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97)
    return ((more ^ (more >>> 15)) >>> 0) / 2 ** 32
  }
  const below = (limit: number) => Math.floor(next() * limit)
  return {
    below,
    chance: (share: number) => next() < share,
    pick: <T>(items: readonly T[]) => items[below(items.length)],
  }
}

/** Simulated time. One event runs at a time, until its process waits again. Those of a dead process never run. */
export function createScheduler() {
  let now = Date.UTC(2026, 0, 5)
  const events: { at: number; process?: { dead: boolean }; action(): void }[] = []

  function after(ms: number, action: () => void, process = running.process) {
    const at = now + ms
    events.splice(events.findLastIndex(event => event.at <= at) + 1, 0, { at, process, action })
  }

  return {
    now: () => now,
    after,
    sleep: (ms: number, signal?: AbortSignal) =>
      new Promise<void>(resolve => {
        if (ms !== Infinity) after(ms, resolve)
        if (signal?.aborted) resolve()
        signal?.addEventListener('abort', () => resolve())
      }),
    setInterval(tick: () => void, ms: number) {
      const timer = { cleared: false }
      const fire = () => {
        for (let passed = 0; passed < GRAIN && !timer.cleared; passed += ms) tick()
        if (!timer.cleared) after(GRAIN, fire)
      }
      after(GRAIN, fire)
      return timer
    },
    clearInterval(timer: { cleared: boolean }) {
      timer.cleared = true
    },
    async run(ms: number) {
      const end = now + ms
      while (events[0]?.at <= end) {
        const { at, process, action } = events.shift()
        if (process?.dead) continue
        now = at
        running.process = process
        action()
        await setImmediate()
        running.process = undefined
      }
      now = end
    },
  }
}
