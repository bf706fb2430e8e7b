import type { Agent } from '../model'
import { toWords } from '../text'
import type { Memory } from './read'
import { inForce } from './replacements'
import { search, type Query } from './search'

export interface Reading {
  query: Query
  agent: Pick<Agent, 'id' | 'name'>
  /** A log that fits in so many characters is given in full, since a search by words can miss. */
  shortLog: number
}

export interface Ranked {
  memory: Memory
  /** How likely the task is to need it. 1 for the best match. */
  weight: number
  /** It gets a sentence before any other gets a second. */
  sure: boolean
}

/** About what it takes to say what an entry decided. */
const GIST_CHARS = 300
/** The least weight in a short log: enough for the first sentences of an entry. */
const UNMATCHED = 0.15
const MAX_RELEVANT = 14
/** A match is noise below this share of the best one. */
const WEAK_MATCH = 0.4
/** So is a low score. The more words a title has, the likelier it is that an entry shares one by chance. */
const MIN_SCORE = { least: 0.3, perWord: 0.13, most: 0.8 }
/** A member tends to be given work in the area in which it has decided before. */
const OWN = 1.3
/** A heading without a date is often just a piece of a pasted document. */
const UNDATED = 0.8
/** Scores fall more slowly down the list than the chance of being needed does. */
const HALF_AT_RANK = 6
const BYLINE = /^\W*(?:\w+ )?(?:by|authors?|owner|lead|agent)\W*:.*/im
const GAP = '\n\n'.length

/** The entries that still hold, newest first, with the last one of each log ahead of the rest. */
export function recentEntries(memories: readonly Memory[]): Memory[] {
  return memories.filter(({ replacedBy }) => !replacedBy).sort((a, b) => Number(b.latest) - Number(a.latest))
}

/** The entries that match, the newest of each log, and the rest of a short log. */
export function rankEntries(memories: readonly Memory[], reading: Reading): Ranked[] {
  const recent = recentEntries(memories)
  const relevant = findRelevant(memories, reading)
  const newest = recent.filter(({ latest }, index) => latest || index === 0)
  const rest = sizeOf(recent, GIST_CHARS) <= reading.shortLog ? recent : []
  return [...new Set([...relevant.keys(), ...newest, ...rest])].map(memory => ({
    memory,
    weight: Math.max(rest.length > 0 ? UNMATCHED : 0, relevant.get(memory) ?? 0),
    sure: newest.includes(memory),
  }))
}

export function sizeOf(entries: readonly { text: string }[], cap: number = Infinity): number {
  return entries.reduce((sum, { text }) => sum + Math.min(cap, text.length) + GAP, 0)
}

/** Each with its score as a share of the best, which comes first. A replaced entry's match counts for its replacement. */
function findRelevant(memories: readonly Memory[], { query, agent }: Reading): Map<Memory, number> {
  const names = [agent.id, agent.name].map(toWords)
  const isOwn = ({ title, text }: Memory): boolean => {
    const byline = toWords(BYLINE.exec(text.slice(0, 400))?.[0] ?? title)
    return names.some(name => byline.includes(name))
  }
  const { least, perWord, most } = MIN_SCORE
  const minScore = Math.max(least, Math.min(most, perWord * query.leading.size))
  const hits = search(memories, query)
    .filter(({ score }) => score >= minScore)
    .slice(0, MAX_RELEVANT * 3)
    .map(({ item, score }) => ({ item, score: score * (isOwn(item) ? OWN : 1) * (item.date ? 1 : UNDATED) }))
    .sort((a, b) => b.score - a.score)
  const relevant = new Map<Memory, number>()
  const said = new Set<string>()
  for (const { item, score } of hits) {
    const share = score / (hits[0]?.score ?? score)
    if (share < WEAK_MATCH || relevant.size === MAX_RELEVANT) break
    const memory = inForce(item)
    // Scribes file the same decision twice, under headings of different levels.
    const words = memory.text.replace(/[\s#-]+/g, '')
    if (memories.includes(memory) && !said.has(words)) relevant.set(memory, share / (1 + relevant.size / HALF_AT_RANK))
    said.add(words)
  }
  return relevant
}
