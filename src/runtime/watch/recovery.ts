import { formatDuration, MINUTE } from '../../text/duration'
import { explain } from '../../text/errors'
import type { WatchState } from './state'
import type { Watcher } from './watcher'

const PAUSE_MS = 30 * MINUTE

/** Each resolves to what it did. */
const TIERS: ((watcher: Watcher) => Promise<string>)[] = [
  async ({ verdicts }) => {
    verdicts.clear()
    return 'cleared what was known of the work, to try it afresh'
  },
  async ({ ralph: { tracker } }) => {
    await tracker.signIn()
    return `checked the sign-in, which works${tracker.account.login ? ` as ${tracker.account.login}` : ''}`
  },
  ({ ralph }) => ralph.remote.pull(),
  async ({ ralph, state }) => {
    state.pausedUntil = ralph.clock.now() + PAUSE_MS
    return `pausing for ${formatDuration(PAUSE_MS)}`
  },
]

/** Takes the next tier. After the last comes the first again. */
export async function recover(watcher: Watcher, failedIn: WatchState['failedIn']): Promise<void> {
  const { state, ralph } = watcher
  const tier = state.failures++ % TIERS.length
  state.failedIn = state.failedIn === 'run' ? 'run' : failedIn
  const name = `Recovery ${tier + 1} of ${TIERS.length}`
  await TIERS[tier]?.(watcher).then(
    did => ralph.report('warning', `${name}: ${did}.`),
    (error: unknown) => ralph.report('error', `${name} failed. ${explain(error)}`),
  )
}

export function noteSuccess({ state }: Watcher, of: WatchState['failedIn']): void {
  if (of === 'run' || state.failedIn === 'round') Object.assign(state, { failures: 0, failedIn: undefined })
}
