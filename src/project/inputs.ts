import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { stampOf } from '../io/files'
import type { ThreadResult } from './thread'

const POLL_MS = 200

/** A file's time can be a little ahead of our clock. One that is far ahead would count as a new edit for ever. */
const CLOCK_SLACK_MS = 100

/** Tells whether any file that a config was made from has changed since. */
export interface Inputs {
  changed(): boolean
}

/**
 * Polled, not subscribed to: that also sees files that are replaced on save, do not exist yet, or lie on a network disk.
 * `startedAt` catches an edit that was saved while the config was being read.
 */
export function trackInputs(files: readonly string[], startedAt: number, isOutput: (file: string) => boolean): Inputs {
  const before = files.map(stampOf)
  const now = Date.now()
  const raced = files.some((file, index) => {
    const time = Number.parseFloat(before[index] ?? '')
    return !isOutput(file) && time >= startedAt && time <= now + CLOCK_SLACK_MS
  })
  return { changed: () => raced || files.some((file, index) => stampOf(file) !== before[index]) }
}

/** After a failure, also the files of the last try and their folders, where a missing import may appear. */
export function filesToTrack(result: ThreadResult<unknown>, earlier: readonly string[]): string[] {
  const files = result.files.filter(file => !/[\\/]squadkit-cache-/.test(file))
  return 'value' in result ? files : [...new Set([...earlier, ...files, ...files.map(file => dirname(file))])]
}

export async function untilChanged(inputs: Inputs): Promise<void> {
  do await sleep(POLL_MS)
  while (!inputs.changed())
}
