import { createHash } from 'node:crypto'
import { closeSync, fsyncSync, openSync, readFileSync, truncateSync, writeSync } from 'node:fs'
import { dirname } from 'node:path'
import { isFolder, makeFolder, readBytes, writeAtomic } from '../io/files'
import { EMPTY_DECISIONS, EMPTY_HISTORY, PATHS } from '../model'
import { decodeText, SquadError } from '../text'
import { encodeAddition } from './encoding'
import { locate } from './places'

/** Empty if there is no such file. */
export function readLog(root: string, path: string): Buffer {
  const file = locate(root, path)
  if (isFolder(file)) throw new SquadError(`${path} has to be a file, and is a folder.`, 'Move it out of the way.')
  return readBytes(file) ?? Buffer.alloc(0)
}

export function readLogText(root: string, path: string): string {
  return decodeText(readLog(root, path))
}

/** The bytes that add `text` to the log at `path`, with its title if the log is new. */
export function additionTo(path: string, log: Buffer, text: string): Buffer {
  const title = path === PATHS.decisions ? EMPTY_DECISIONS : EMPTY_HISTORY
  return encodeAddition(log, log.length === 0 ? `${title}\n${text}` : text)
}

/** The caller holds the memory lock. */
export function appendEntry(root: string, path: string, text: string): void {
  appendBytes(locate(root, path), additionTo(path, readLog(root, path), text))
}

/** All of it or none. On the disk when it returns, since the caller may go on to delete the only other copy. */
export function appendBytes(file: string, bytes: Buffer): void {
  makeFolder(dirname(file))
  const descriptor = openSync(file, 'a')
  let written = 0
  try {
    while (written < bytes.length) written += writeSync(descriptor, bytes, written)
    fsyncSync(descriptor)
  } catch (error) {
    // Unless an agent, which takes no lock, has appended behind it.
    const now = readFileSync(file)
    if (now.subarray(now.length - written).equals(bytes.subarray(0, written))) truncateSync(file, now.length - written)
    throw error
  } finally {
    closeSync(descriptor)
  }
}

/** Writes a whole file or nothing, and flushes it to the disk. */
export function writeDurably(root: string, path: string, bytes: Buffer): void {
  const file = locate(root, path)
  writeAtomic(file, bytes, locate(root, PATHS.scratch))
  appendBytes(file, Buffer.alloc(0))
}

export function fingerprint(...parts: Buffer[]): string {
  return parts
    .reduce((hash, part) => hash.update(part), createHash('sha256'))
    .digest('hex')
    .slice(0, 12)
}
