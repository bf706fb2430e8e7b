import { join } from 'node:path'
import { readText, writeAtomic } from '../../io/files'
import { PATHS } from '../../model'
import { DAY, formatJson, isData, parseData, refuseNewer } from '../../text'
import { ignoredFolder } from '../session/store'

const VERSION = 1
const FILE = 'models.json'

/** The models that were refused within the last day, each with the time. After that a plan or policy may have changed. */
export function readUnavailable(root: string, now: number): Record<string, number> {
  const data = parseData(readText(join(root, PATHS.state, FILE)) ?? '')
  refuseNewer(`${PATHS.state}/${FILE}`, data?.version, VERSION)
  const entries = Object.entries(isData(data?.unavailable) ? data.unavailable : {})
  return Object.fromEntries(
    entries.flatMap(([model, time]) => (typeof time === 'number' && Math.abs(now - time) < DAY ? [[model, time]] : [])),
  )
}

/** Two hosts can have a model of one name, on different plans. An entry with no host is from a release that had one. */
export function unavailableOn(root: string, host: string, now: number): string[] {
  return Object.keys(readUnavailable(root, now)).map(key =>
    key.endsWith(` on ${host}`) ? key.slice(0, -` on ${host}`.length) : key,
  )
}

export function rememberUnavailable(root: string, host: string, model: string, now: number): void {
  writeAtomic(
    join(ignoredFolder(root, PATHS.state), FILE),
    formatJson({ version: VERSION, unavailable: { ...readUnavailable(root, now), [`${model} on ${host}`]: now } }),
  )
}
