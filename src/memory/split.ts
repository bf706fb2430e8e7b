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

/** Parts a log into what stays and what is archived. `findAnchors` gives the texts of entries that stay whatever their age. */
export function splitLog(
  log: Buffer,
  retention: Retention,
  findAnchors: (entries: Entry[]) => Set<string>,
): Split | undefined {
  const { bytes, entries: keep, since } = retention
  if (log.length <= bytes) return undefined
  return partLog(log, (entries, sizeOf) => {
    const anchors = findAnchors(entries)
    const first = entries.findIndex(({ title, bare }) => title && !bare)
    const intro = first < 0 ? entries : entries.slice(0, first)
    const isShort = intro.reduce((sum, entry) => sum + sizeOf(entry), byteOrderMark(log).length) <= INTRO_BYTES
    const stands = ({ title, line }: Entry): boolean =>
      STANDING.test(title) || (isShort && intro.some(entry => entry.line === line))

    const old: Entry[] = []
    let size = log.length
    for (const entry of newestFirst(entries)
      .filter(each => !stands(each))
      .slice(keep)
      .reverse()) {
      if (anchors.has(entry.text) || (since && (entry.when >= since || (!entry.date && size <= bytes)))) continue
      old.push(entry)
      size -= sizeOf(entry)
    }
    return old
  })
}

/** `choose` picks the entries that go. Each byte goes to one of the two parts, and a byte order mark to both. */
export function partLog(
  log: Buffer,
  choose: (entries: Entry[], sizeOf: (entry: Entry) => number) => Entry[],
): Split | undefined {
  const entries = parseEntries(decodeText(log))
  const offsets = lineOffsets(log)
  const startOf = (entry?: Entry): number => (entry && offsets[entry.line - 1]) ?? log.length
  const slices = new Map(
    entries.map((entry, index) => [entry.line, log.subarray(startOf(entry), startOf(entries[index + 1]))]),
  )
  const old = new Set(choose(entries, ({ line }) => slices.get(line)?.length ?? 0).map(({ line }) => line))
  const slicesOf = (archived: boolean): Buffer[] =>
    [...slices].flatMap(([line, slice]) => (old.has(line) === archived ? [slice] : []))
  const gather = (archived: boolean): Buffer => Buffer.concat([byteOrderMark(log), ...slicesOf(archived)])
  return old.size > 0 ? { kept: gather(false), archived: gather(true), entries: old.size } : undefined
}
