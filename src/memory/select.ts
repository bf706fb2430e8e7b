import { redact } from '../text'
import { shorten } from './excerpt'
import { headingOf, joinPassages, toPassages, type Passage } from './passages'
import { sizeOf, type Ranked } from './rank'
import type { Memory } from './read'
import type { Query } from './search'

export interface Selection {
  /** Oldest first, as in a log. */
  text: string
  shown: number
  shortened: number
  omitted: number
}

/** What is worth quoting of some entries, ready to be cut to any length. */
export interface Digest {
  wants: number
  select(maxChars: number): Selection
}

interface Quoted extends Ranked {
  text: string
  heading: string
  passages: Passage[]
}

const GAP = '\n\n'
/** What joins a passage to the next. */
const JOINT = ' …\n'.length
/** A passage's worth times its entry's weight. Below this, it is left out even if there is room. */
const WORTHLESS = 0.07
/** Only the first entry is read to its end. Further down in any other, hardly a passage would be chosen. */
const READ_CHARS = 4000

/** Entries are quoted whole if all of them fit. Otherwise their passages compete for the room, across entries. */
export function digest(
  memories: readonly Memory[],
  ranked: readonly Ranked[],
  { query, scrubPii, shortLog = 0 }: { query?: Query; scrubPii?: boolean; shortLog?: number } = {},
): Digest {
  const entries = ranked.map((each, rank): Quoted => {
    const entry = { ...each.memory, text: redact(each.memory.text, { scrubPii }) }
    const passages = toPassages(rank === 0 ? entry : { ...entry, text: shorten(entry.text, READ_CHARS) }, query)
    if (passages.length === 0) passages.push({ text: '', line: 0, worth: 1 })
    return { ...each, text: entry.text, heading: headingOf(entry), passages }
  })
  const offers = entries
    .flatMap(entry => {
      const lead = entry.passages.reduce((best, passage) => (passage.worth > best.worth ? passage : best))
      const valueOf = (passage: Passage): number => (entry.sure && passage === lead ? 1 : passage.worth * entry.weight)
      return entry.passages.map(passage => ({ entry, passage, value: valueOf(passage) }))
    })
    .filter(({ value }) => value >= WORTHLESS)
    .sort((a, b) => b.value - a.value)

  const cut = (maxChars: number): Map<Quoted, string> => {
    const chosen = new Map<Quoted, Set<Passage>>()
    let room = maxChars + GAP.length
    for (const { entry, passage } of offers) {
      if (passage.text.length > room + JOINT && chosen.size > 0) continue
      const passages = new Set(chosen.get(entry)).add(passage)
      const cost = lengthOf(entry, passages) - lengthOf(entry, chosen.get(entry))
      if (cost > room && chosen.size > 0) continue
      chosen.set(entry, passages)
      room -= cost
    }
    return new Map([...chosen].map(([entry, passages]) => [entry, shorten(quote(entry, passages), maxChars)]))
  }
  const select = (maxChars: number): Selection => {
    const texts =
      sizeOf(entries) <= maxChars + GAP.length ? new Map(entries.map(entry => [entry, entry.text])) : cut(maxChars)
    const shown = [...texts]
      .filter(([, text]) => text)
      .sort(([a], [b]) => memories.indexOf(b.memory) - memories.indexOf(a.memory))
    return {
      text: shown.map(([, text]) => text).join(GAP),
      shown: shown.length,
      shortened: shown.filter(([entry, text]) => text !== entry.text).length,
      omitted: memories.length - shown.length,
    }
  }
  const worthwhile = offers.reduce(
    (sum, { passage }) => sum + passage.text.length + JOINT,
    sizeOf(entries.map(({ heading }) => ({ text: heading }))),
  )
  return { wants: sizeOf(entries) <= shortLog ? sizeOf(entries) : worthwhile, select }
}

function quote({ heading, passages }: Quoted, chosen: ReadonlySet<Passage>): string {
  return `${heading}\n${joinPassages(passages, chosen)}`.trim()
}

function lengthOf(entry: Quoted, chosen: ReadonlySet<Passage> | undefined): number {
  return chosen ? quote(entry, chosen).length + GAP.length : 0
}
