import type { StateStore, WatchState } from '../../src/runtime/watch/state'
import { atOnce } from './port'

export function fakeStateStore(): StateStore {
  let saved: WatchState | undefined
  return atOnce<StateStore>({ load: () => saved, save: state => void (saved = structuredClone(state)) })
}
