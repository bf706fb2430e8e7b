import { randomBytes } from 'node:crypto'
import { renameSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { hostname } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, MINUTE, slug, SquadError } from '../text'
import { listFolder, makeFolder } from './files'

// Not proper-lockfile: it installs signal handlers, its heartbeat stops during synchronous work, and two waiters can
// both take over one stale lock. Here a lock is a folder with one file, named for its holder. A folder cannot be renamed
// onto one that holds a file, and removing a dead holder's file by name cannot release anyone else's lock.

/** For a holder that cannot be asked: one on another machine, or one whose process id is in use again. */
const ABANDONED_AFTER = MINUTE
const PATIENCE = 2 * MINUTE
const TAKEN = new Set<string | undefined>(['ENOTEMPTY', 'EEXIST', ...(process.platform === 'win32' ? ['EPERM'] : [])])

/** Runs short, synchronous `work` while no other process holds `lock`. The lock of a killed process is taken over at once. */
export async function withLock<T>(lock: string, work: () => T): Promise<T> {
  const holder = `${process.pid}.${randomBytes(6).toString('hex')}.${slug(hostname())}`
  const deadline = Date.now() + PATIENCE
  while (!take(lock, holder)) {
    if (Date.now() > deadline)
      throw new SquadError(
        `Another process holds the lock ${lock}.`,
        'Try again, or delete that folder if no squad command is running.',
      )
    const abandoned = listFolder(lock).flatMap(({ name }) => (isGone(lock, name) ? name : []))
    release(lock, abandoned)
    await sleep(5 + Math.random() * 30)
  }
  try {
    return work()
  } finally {
    release(lock, [holder])
  }
}

function take(lock: string, holder: string): boolean {
  const bid = `${lock}.${holder}`
  makeFolder(bid)
  try {
    writeFileSync(join(bid, holder), '')
    renameSync(bid, lock)
    return true
  } catch (error) {
    rmSync(bid, { recursive: true, force: true })
    if (TAKEN.has(codeOf(error))) return false
    throw error
  }
}

function release(lock: string, holders: readonly string[]): void {
  for (const holder of holders) rmSync(join(lock, holder), { force: true })
  try {
    rmdirSync(lock)
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' && !TAKEN.has(codeOf(error))) throw error
  }
}

function isGone(lock: string, holder: string): boolean {
  const [pid, , host] = holder.split('.')
  const since = statSync(join(lock, holder), { throwIfNoEntry: false })?.mtimeMs ?? 0
  if (Date.now() - since > ABANDONED_AFTER) return true
  if (host !== slug(hostname())) return false
  try {
    process.kill(Number(pid), 0)
    return false
  } catch (error) {
    return codeOf(error) === 'ESRCH'
  }
}
