import { explain, formatDuration, MINUTE } from '../../text'
import { pauseFor } from './pace'
import type { WatchState } from './state'
import type { Watcher } from './watcher'

const PAUSE_MS = 30 * MINUTE

/** Each resolves to what it did. */
const TIERS: ((watcher: Watcher) => Promise<string>)[] = [
  async ({ verdicts }) => {
    verdicts.clear()
    return 'cleared what was known of the work, to try it afresh'
  },
  async ({ runtime: { forge } }) => {
    await forge.account.signIn()
    return `checked the sign-in, which works${forge.account.login ? ` as ${forge.account.login}` : ''}`
  },
  ({ runtime }) => runtime.remote.pull(),
  async watcher => {
    pauseFor(watcher, PAUSE_MS)
    return `pausing for ${formatDuration(PAUSE_MS)}`
  },
]

/** Takes the next tier. After the last comes the first again. */
export async function recover(watcher: Watcher, failedIn: WatchState['failedIn']): Promise<void> {
  const { state, runtime } = watcher
  const tier = state.failures++ % TIERS.length
  state.failedIn = state.failedIn === 'run' ? 'run' : failedIn
  const event = { type: 'recovery-ended', tier: tier + 1, tiers: TIERS.length } as const
  await TIERS[tier]?.(watcher).then(
    did => runtime.emit({ ...event, did }),
    (error: unknown) => runtime.emit({ ...event, error: explain(error) }),
  )
}

export function noteSuccess({ state }: Watcher, of: WatchState['failedIn']): void {
  if (of === 'run' || state.failedIn === 'round') Object.assign(state, { failures: 0, failedIn: undefined })
}
