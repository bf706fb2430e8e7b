import { existsSync, lstatSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { gzipSync } from 'node:zlib'
import { isFolder, listFiles, listFolder, readBytes } from '../io/files'
import { PATHS } from '../model'
import { DAY } from '../text'
import { LOG_ARCHIVE } from './places'
import { fingerprint, writeDurably } from './store'

export interface CleanupItem {
  /** From the project root. */
  path: string
  action: 'delete' | 'archive'
  bytes: number
  /** When it, or anything in it, last changed. */
  modified: number
}

const SCRATCH_LIFE = 7 * DAY
const LOG_LIFE = 30 * DAY

/** Scratch entries to delete, and logs to archive. */
export function planCleanup(root: string, now: number | Date): CleanupItem[] {
  const entries = isOwnFolder(root, PATHS.scratch) ? listFolder(join(root, PATHS.scratch)) : []
  const scratch = entries.map(({ name }) => `${PATHS.scratch}/${name}`).sort()
  const logs = isOwnFolder(root, PATHS.log) ? listFiles(join(root, PATHS.log)).map(name => `${PATHS.log}/${name}`) : []
  const older = (paths: string[], life: number, action: CleanupItem['action']): CleanupItem[] =>
    paths
      .map(path => ({ path, action, ...measure(join(root, path)) }))
      .filter(({ modified }) => Number(now) - modified > life)
  return [
    // A checkout may hold work that is nowhere else.
    ...older(
      scratch.filter(path => !path.endsWith('/.gitignore') && !existsSync(join(root, path, '.git'))),
      SCRATCH_LIFE,
      'delete',
    ),
    ...older(
      logs.filter(path => !path.startsWith(`${LOG_ARCHIVE}/`) && !path.includes('/.git')),
      LOG_LIFE,
      'archive',
    ),
  ]
}

/** Returns what was done. An item that has changed since the plan is in use, and stays. */
export function applyCleanup(root: string, items: readonly CleanupItem[]): CleanupItem[] {
  const done: CleanupItem[] = []
  for (const item of items) {
    const file = join(root, item.path)
    if (!isOwnFolder(root, dirname(item.path)) || measure(file).modified !== item.modified) continue
    if (item.action === 'archive') archiveLog(root, item.path, readFileSync(file))
    rmSync(file, { recursive: true, force: true })
    done.push(item)
  }
  return done
}

function archiveLog(root: string, path: string, bytes: Buffer): void {
  const packed = gzipSync(bytes)
  const name = `${LOG_ARCHIVE}${path.slice(PATHS.log.length)}`
  const taken = readBytes(join(root, `${name}.gz`))?.equals(packed) === false
  writeDurably(root, `${taken ? name.replace(/(\.\w+)?$/, `-${fingerprint(bytes)}$1`) : name}.gz`, packed)
}

/** Whether the folder is there, with no link on the way to it. */
function isOwnFolder(root: string, path: string): boolean {
  return isFolder(join(root, path)) && realpathSync(join(root, path)) === join(realpathSync(root), path)
}

/** What has vanished counts as just changed. */
function measure(file: string): Pick<CleanupItem, 'bytes' | 'modified'> {
  const stats = lstatSync(file, { throwIfNoEntry: false })
  if (!stats?.isDirectory()) return { bytes: stats?.size ?? 0, modified: stats?.mtimeMs ?? Infinity }
  return listFolder(file)
    .map(({ name }) => measure(join(file, name)))
    .reduce((sum, inner) => ({ bytes: sum.bytes + inner.bytes, modified: Math.max(sum.modified, inner.modified) }), {
      bytes: 0,
      modified: stats.mtimeMs,
    })
}
