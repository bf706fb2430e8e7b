import { linkSync, readFileSync, rmSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { listFolder, makeFolder } from '../io/files'
import { PATHS } from '../model'
import { codeOf } from '../text'
import { locate } from './places'
import { appendBytes, fingerprint, readLog, writeDurably } from './store'

// Agents append with their own tools, and take no lock. So the file that a trim replaces is kept under a second name
// until whatever was appended to it meanwhile has been carried over. That name says which log it was, and how long.

const REPLACED = `${PATHS.state}/trimming`
const NO_HARD_LINKS = new Set<string | undefined>(['EXDEV', 'EPERM', 'ENOTSUP', 'ENOSYS', 'EISDIR'])
/** How long a writer that opened the old file gets to finish. */
const GRACE_MS = 50

/** Replaces the bytes `before`, at the start of the log, with `after`. False if the log no longer starts with them. The caller holds the memory lock. */
export function trimLog(root: string, path: string, before: Buffer, after: Buffer): boolean {
  const current = readLog(root, path)
  if (!current.subarray(0, before.length).equals(before)) return false
  const replaced = join(locate(root, REPLACED), `${fingerprint(Buffer.from(path))}.${current.length}`)
  makeFolder(locate(root, REPLACED))
  const linked = link(locate(root, path), replaced)
  writeDurably(root, path, Buffer.concat([after, current.subarray(before.length)]))
  if (!linked) return true
  let carried = current.length
  for (let late = lateBytes(replaced, carried); late.length > 0; late = lateBytes(replaced, carried)) {
    appendBytes(locate(root, path), late)
    carried += late.length
  }
  rmSync(replaced)
  return true
}

/** Finishes the trim of a nap that was killed. The caller holds the memory lock. */
export function finishTrim(root: string, path: string): void {
  const folder = locate(root, REPLACED)
  for (const { name } of listFolder(folder)) {
    const [log, length] = name.split('.')
    if (log !== fingerprint(Buffer.from(path))) continue
    const file = locate(root, path)
    const late = readFileSync(join(folder, name)).subarray(Number(length))
    const wasReplaced = statSync(join(folder, name)).ino !== statSync(file, { throwIfNoEntry: false })?.ino
    if (wasReplaced && !readLog(root, path).includes(late)) appendBytes(file, late)
    rmSync(join(folder, name))
  }
}

function lateBytes(file: string, from: number): Buffer {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, GRACE_MS)
  return readFileSync(file).subarray(from)
}

function link(file: string, name: string): boolean {
  try {
    linkSync(file, name)
    return true
  } catch (error) {
    if (NO_HARD_LINKS.has(codeOf(error))) return false
    throw error
  }
}
