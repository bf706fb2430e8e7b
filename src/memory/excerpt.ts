import { clip } from '../text'
import { findTerms, type Query } from './search'

const FENCE_LINE = /^[ \t]*(`{3,}|~{3,})(.*)$/gm

/** The first `max` characters, with any code block closed, so that it does not swallow what follows. */
export function shorten(text: string, max: number): string {
  if (max < 1) return ''
  const cut = clip(text, max)
  const fence = openFence(cut)
  if (!fence) return cut
  const shorter = clip(text, Math.max(1, max - fence.length - 1))
  const closed = [shorter, openFence(shorter)].filter(Boolean).join('\n')
  return closed.length <= max ? closed : shorter
}

/** Where the stretch of `width` characters begins that holds the most terms. A term counts less the more often it occurs. */
export function bestPassage(text: string, width: number, query: Query): number | undefined {
  const hits = findTerms(text, query)
  const totals = new Map<string, number>()
  for (const { term } of hits) totals.set(term, (totals.get(term) ?? 0) + 1)
  let best: { at: number; score: number } | undefined
  for (const [index, { at }] of hits.entries()) {
    const nearby = hits.slice(index, index + 12).filter(hit => hit.at < at + width)
    const terms = new Set(nearby.map(({ term }) => term))
    const score = [...terms].reduce((sum, term) => sum + 1 / Math.sqrt(totals.get(term) ?? 1), 0)
    if (score > (best?.score ?? 0)) best = { at, score }
  }
  return best?.at
}

function openFence(text: string): string | undefined {
  let open: string | undefined
  for (const [, fence = '', rest = ''] of text.matchAll(FENCE_LINE)) {
    if (!open) open = rest.includes('`') ? undefined : fence
    else if (fence.startsWith(open) && !rest.trim()) open = undefined
  }
  return open
}
