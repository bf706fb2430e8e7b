import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { listFolder, readText, writeAtomic } from '../../io/files'
import { isAlive, type Owner } from '../../io/owner'
import { PATHS } from '../../model/paths'
import { formatJson, isText, parseData } from '../../text/data'
import { refuseNewer } from '../../text/errors'
import { ignoredFolder } from '../session/store'
import { isNumber, isOwner, isTime, listOf, optional, shaped } from '../stored'

const VERSION = 1

export type Activity = 'polling' | 'waiting' | 'overnight' | 'paused' | 'stopping' | 'stopped'

/** What a watcher last wrote of itself. */
export interface Health {
  owner: Owner
  repo: string
  activity: Activity
  round: number
  startedAt: number
  nextPoll?: number
  issues: number
  working: number[]
  failures: number
  lastError?: string
}

const isHealth = shaped<Health>({
  owner: isOwner,
  repo: isText,
  activity: isText,
  round: isNumber,
  startedAt: isTime,
  nextPoll: optional(isTime),
  issues: isNumber,
  working: listOf(isNumber),
  lastError: optional(isText),
})

/** One file for each watcher, since a checkout can have several. */
export function writeHealth(root: string, health: Health): void {
  // A schedule that has run out has its next poll at Infinity.
  const nextPoll = isTime(health.nextPoll) ? health.nextPoll : undefined
  writeAtomic(
    join(ignoredFolder(root, PATHS.state), fileOf(health)),
    formatJson({ version: VERSION, ...health, nextPoll }),
  )
}

/** Those that run first, then the newest. A file is not proof of life: the process is looked for. */
export function readHealth(root: string): (Health & { running: boolean })[] {
  return listFolder(join(root, PATHS.state))
    .filter(({ name }) => /^health-[\w-]+\.json$/.test(name))
    .flatMap(({ name }) => {
      const health = parseData(readText(join(root, PATHS.state, name)) ?? '')
      refuseNewer(`${PATHS.state}/${name}`, health?.version, VERSION)
      return isHealth(health) && name === fileOf(health)
        ? [{ ...health, running: health.activity !== 'stopped' && isAlive(health.owner) === true }]
        : []
    })
    .sort((a, b) => Number(b.running) - Number(a.running) || b.startedAt - a.startedAt)
}

export function forgetHealth(root: string, health: Health): void {
  rmSync(join(root, PATHS.state, fileOf(health)), { force: true })
}

function fileOf({ owner }: Health): string {
  return `health-${owner.id}.json`
}
