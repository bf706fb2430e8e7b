import { parseEntries } from './entries'
import type { Shelf } from './places'
import { readLogText } from './store'

/** What a shelf holds, for telling whether a note has been folded before. */
export interface Stored {
  /** Entry by entry, because a nap may since have archived some of them. */
  holds(text: string): boolean
  add(text: string): void
}

export function readStored(root: string, { logs, archives }: Shelf): Stored {
  const lines: string[] = []
  /** Where each line stands, so that a note costs no pass over the whole log. */
  const places = new Map<string, number[]>()
  const add = (text: string): void => {
    for (const line of comparable(text)) {
      const found = places.get(line) ?? []
      places.set(line, found)
      found.push(lines.push(line) - 1)
    }
  }
  const holdsEntry = (wanted: string[]): boolean =>
    (places.get(wanted[0] ?? '') ?? []).some(start => wanted.every((line, index) => lines[start + index] === line))
  for (const path of [...logs, ...archives]) add(readLogText(root, path))
  return { add, holds: text => parseEntries(text, false).every(entry => holdsEntry(comparable(entry.text))) }
}

/** Formatters and merges change blank lines and trailing spaces. */
function comparable(text: string): string[] {
  return text
    .split('\n')
    .map(line => line.trimEnd())
    .filter(Boolean)
}
