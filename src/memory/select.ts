import { redact, unique } from '../text'
import { excerpt } from './excerpt'
import type { Memory } from './read'
import { search, type Query } from './search'

export interface Selection {
  /** Oldest first, as in a log. */
  text: string
  shown: number
  shortened: number
  omitted: number
}

const MAX_RECENT = 10
const MAX_RELEVANT = 20
/** A match that scores less than this share of the best one is noise. */
const WEAK_MATCH = 0.25
const ENTRY_CHARS = 1800
const MIN_EXCERPT = 200

/** The entries that still hold, newest first, with the last one of each log ahead of the rest. */
export function recentEntries(memories: readonly Memory[]): Memory[] {
  return memories.filter(({ replacedBy }) => !replacedBy).sort((a, b) => Number(b.latest) - Number(a.latest))
}

/** In the order in which they earn a place: by turns the most recent and the most relevant. A short log follows whole. */
export function rankEntries(memories: readonly Memory[], query: Query, maxChars: number): Memory[] {
  const recent = recentEntries(memories)
  const hits = search(memories, query).slice(0, MAX_RELEVANT)
  const relevant = hits
    .filter(({ score }) => score >= WEAK_MATCH * (hits[0]?.score ?? 0))
    .map(({ item }) => inForce(item))
  const live = recent.filter(({ archived }) => !archived)
  const turns = Array.from({ length: MAX_RECENT }, (_, turn) => [
    recent[turn],
    relevant[2 * turn],
    relevant[2 * turn + 1],
  ])
  const latest = recent.filter(memory => memory.latest)
  const all = sizeOf(live) <= maxChars / 2 ? live : []
  return unique([recent[0], relevant[0], ...latest, ...turns.flat(), ...all]).filter(memory => memory !== undefined)
}

export function sizeOf(memories: readonly Memory[]): number {
  return memories.reduce((sum, { text }) => sum + text.length + 2, 0)
}

/** As many of `ranked` as fit. A long entry is shortened, so that it cannot crowd out the others. */
export function selectEntries(
  memories: readonly Memory[],
  ranked: readonly Memory[],
  maxChars: number,
  options: { query?: Query; scrubPii?: boolean } = {},
): Selection {
  const fair = Math.max(maxChars / ranked.length - 2, Math.min(ENTRY_CHARS, Math.max(MIN_EXCERPT, maxChars / 4)))
  const cap = sizeOf(ranked) <= maxChars ? maxChars : Math.floor(fair)
  const chosen = new Map<Memory, string>()
  let room = maxChars
  let shortened = 0
  for (const memory of ranked) {
    if (room < Math.min(MIN_EXCERPT, memory.text.length) && chosen.size > 0) break
    const whole = redact(memory.text, options)
    const text = excerpt(whole, Math.min(cap, room), options.query)
    if (!text) break
    chosen.set(memory, text)
    shortened += Number(text.length < whole.length)
    room -= text.length + 2
  }
  const oldestFirst = memories.flatMap(memory => chosen.get(memory) ?? []).reverse()
  const text = oldestFirst.join('\n\n')
  return { text, shown: chosen.size, shortened, omitted: memories.length - chosen.size }
}

function inForce(memory: Memory): Memory {
  return memory.replacedBy ? inForce(memory.replacedBy) : memory
}
