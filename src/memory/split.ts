import { decodeText } from '../text'
import { byteOrderMark, lineOffsets } from './encoding'
import { parseEntries, type Entry } from './entries'
import { newestFirst } from './recency'

export interface Retention {
  /** A log up to this size is left alone. */
  bytes: number
  /** So many of the newest entries stay. */
  entries: number
  /** Entries from this day on stay. With it, an undated entry goes only while the log is too large. */
  since?: string
}

export interface Split {
  kept: Buffer
  archived: Buffer
  /** How many entries are archived. */
  entries: number
}

const STANDING = /^(?:core|project) context$/i
const INTRO_BYTES = 500

/** Parts a log into what stays and what is archived. Each byte goes to one of the two, and a byte order mark to both. */
export function splitLog(log: Buffer, { bytes, entries: keep, since }: Retention): Split | undefined {
  if (log.length <= bytes) return undefined
  const entries = parseEntries(decodeText(log))
  const offsets = lineOffsets(log)
  const startOf = (entry?: Entry): number => (entry && offsets[entry.line - 1]) ?? log.length
  const slices = new Map(
    entries.map((entry, index) => [entry.line, log.subarray(startOf(entry), startOf(entries[index + 1]))]),
  )
  const introEnd = startOf(entries.find(({ title, bare }) => title && !bare))
  const stands = (entry: Entry): boolean =>
    STANDING.test(entry.title) || (introEnd <= INTRO_BYTES && startOf(entry) < introEnd)

  const old = new Set<number>()
  let size = log.length
  for (const { line, date, when } of newestFirst(entries)
    .filter(entry => !stands(entry))
    .slice(keep)
    .reverse()) {
    if (since && (when >= since || (!date && size <= bytes))) continue
    old.add(line)
    size -= slices.get(line)?.length ?? 0
  }
  const slicesOf = (archived: boolean): Buffer[] =>
    [...slices].flatMap(([line, slice]) => (old.has(line) === archived ? [slice] : []))
  const gather = (archived: boolean): Buffer => Buffer.concat([byteOrderMark(log), ...slicesOf(archived)])
  return old.size > 0 ? { kept: gather(false), archived: gather(true), entries: old.size } : undefined
}
