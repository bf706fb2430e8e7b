import { clip } from '../text'
import { findDate, type Entry } from './entries'
import { shorten } from './excerpt'
import { isCode, readBody, readField, toSentences, type Line } from './gist'
import { findTerms, type Query } from './search'

/** A sentence of an entry, or a code block. */
export interface Passage {
  text: string
  /** Which line of the entry it is from. */
  line: number
  /** How likely a reader is to need it. 1 for the start of what was decided. */
  worth: number
}

/** What the start of each part is worth, and after how many characters that has halved. */
const PARTS: Record<Line['part'], { worth: number; half: number }> = {
  decided: { worth: 1, half: 600 },
  why: { worth: 0.7, half: 250 },
  aside: { worth: 0.15, half: 600 },
}
const CODE_OR_TABLE = 0.2
/** A code block this short is a name, a command or a signature, and counts as a sentence. */
const SNIPPET = 120
/** Of the passage that matches the task best, wherever it stands. */
const BEST_MATCH = 0.7
/** What is left of its worth if it has none of the task's words. */
const NO_MATCH = 0.7
const MAX_PASSAGE = 400
/** Of a sentence that is longer. */
const CHUNK = /[^]{1,120}(?: |$)|[^]{1,120}/gu
const DOUBTFUL = /propos|draft|pending|reject|supersed|rescind|deprecat|revert|defer|obsolete/i

/** In the entry's order. */
export function toPassages(entry: Pick<Entry, 'title' | 'text'>, query?: Query): Passage[] {
  const read = { decided: 0, why: 0, aside: 0 }
  const passages = withLeadIns(readBody(entry)).flatMap(({ part, text: whole }, line) => {
    const isProse = !isCode(whole) && !whole.startsWith('|')
    const texts = isProse
      ? toSentences(whole).flatMap(sentence =>
          sentence.length > MAX_PASSAGE ? (sentence.match(CHUNK) ?? []) : sentence,
        )
      : [shorten(whole, MAX_PASSAGE)]
    const density = isProse || (isCode(whole) && whole.length <= SNIPPET) ? 1 : CODE_OR_TABLE
    return texts.map(text => {
      const worth = (PARTS[part].worth * density) / (1 + (read[part] / PARTS[part].half) ** 2)
      read[part] += text.length * density
      return { text: text.trimEnd(), line, worth }
    })
  })
  // An entry that is all background still has to say something.
  const top = passages.reduce((most, { worth }) => Math.max(most, worth), 0)
  const matches = matchesOf(passages, query)
  const best = matches.indexOf(matches.reduce((most, match) => Math.max(most, match), Number.MIN_VALUE))
  return passages.map((passage, index) => ({
    ...passage,
    worth: Math.max((passage.worth / top) * (matches[index] ? 1 : NO_MATCH), index === best ? BEST_MATCH : 0),
  }))
}

/** The heading, with what the signature that is left out says of the entry's age and standing. */
export function headingOf({ title, text, date }: Pick<Entry, 'title' | 'text' | 'date'>): string {
  if (!title) return ''
  const doubt = /\S+/.exec(DOUBTFUL.exec(readField(text, 'status') ?? '')?.input.replace(/^\W+/, '') ?? '')?.[0]
  const facts = [!findDate(title) && date, doubt].filter(Boolean).join(', ')
  // The time of day and the word "Decision" tell a reader of this section nothing.
  const heading = (text.split('\n', 1)[0] ?? '').replace(/(?<=\d{4}-\d\d-\d\d)T[\d:.Z+-]*[\dZ]|(?<=# )Decision: /g, '')
  return `${clip(heading, MAX_PASSAGE)}${facts && ` (${facts})`}`
}

/** The chosen passages, with a mark where others are left out. */
export function joinPassages(passages: readonly Passage[], chosen: ReadonlySet<Passage>): string {
  const lines: string[] = []
  let last: Passage | undefined
  for (const [index, passage] of passages.entries()) {
    if (!chosen.has(passage)) continue
    const next = passages[index + 1]
    const mark = next && !chosen.has(next) ? (isCode(passage.text) ? '\n…' : ' …') : ''
    lines.push(`${last ? (last.line === passage.line ? ' ' : '\n') : ''}${passage.text}${mark}`)
    last = passage
  }
  return lines.join('')
}

/** A line that ends in a colon says nothing without the next. */
function withLeadIns(lines: readonly Line[]): Line[] {
  let leadIn = ''
  return lines.flatMap(({ part, text }, index) => {
    const next = lines[index + 1]
    const leads = /:\**$/.test(text) && next?.part === part && !isCode(next.text) && !next.text.startsWith('|')
    const joined = `${leadIn}${text}`
    leadIn = leads ? `${joined}\n` : ''
    return leads ? [] : { part, text: joined }
  })
}

/** A term counts less the more passages have it. */
function matchesOf(passages: readonly Passage[], query?: Query): number[] {
  const terms = passages.map(({ text }) => new Set(query ? findTerms(text, query).map(({ term }) => term) : []))
  const holders = new Map<string, number>()
  for (const term of terms.flatMap(each => [...each])) holders.set(term, (holders.get(term) ?? 0) + 1)
  return terms.map(each => [...each].reduce((sum, term) => sum + 1 / (holders.get(term) ?? 1), 0))
}
