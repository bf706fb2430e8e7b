import MiniSearch from 'minisearch'
import { toWords, unique } from '../text'

export interface Query {
  /** The stems of its words. */
  terms: string[]
  /** Those that count double: the words of a task's title. */
  leading: Set<string>
  /** Finds the terms in lower-case text. */
  pattern: RegExp
}

export interface Hit<T> {
  item: T
  score: number
}

const MAX_TERMS = 80
const MAX_QUERY_CHARS = 20_000
const ENDINGS = '(?:[bdglmnprt]?(?:ing|ed)|ies|ied|ions?|es|[esy])?'
const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been but by can could did do does for from had has have how i if in into is it its
  me my no not of on or our please s should so some t than that the their them then there these they this to up us was we were what
  when where which while who why will with would you your`.split(/\s+/),
)

export function parseQuery(title: string, body: string = ''): Query {
  const words = (text: string): string[] =>
    toWords(text.slice(0, MAX_QUERY_CHARS))
      .split(' ')
      .filter(word => word && word.length <= 100)
  const stems = (text: string): string[] =>
    words(text)
      .filter(word => !STOP_WORDS.has(word))
      .map(stem)
  const telling = unique([...stems(title), ...stems(body)])
  const terms = (telling.length > 0 ? telling : unique(words(title))).slice(0, MAX_TERMS)
  const either = (list: string[]): string =>
    list
      .toSorted((a, b) => b.length - a.length)
      .join('|')
      .replaceAll('+', '\\+') || '(?!)'
  const latin = (term: string): boolean => /^[a-z0-9]/.test(term)
  const [short, long] = [
    terms.filter(term => latin(term) && term.length < 3),
    terms.filter(term => latin(term) && term.length >= 3),
  ]
  // Other scripts match anywhere: they inflect in other ways, or have no spaces.
  const source = `(?<![a-z0-9])(?:(${either(long)})${ENDINGS}|(${either(short)}))(?![a-z0-9])|(${either(terms.filter(term => !latin(term)))})`
  return { terms, leading: new Set(stems(title)), pattern: new RegExp(source, 'g') }
}

/** The items that match, best first. Only the query's terms are indexed, which makes a search one pass over the text. */
export function search<T extends { title: string; text: string }>(items: readonly T[], query: Query): Hit<T>[] {
  const index = new MiniSearch({
    fields: ['title', 'text'],
    tokenize: text => findTerms(text.normalize('NFKC'), query).map(({ term }) => term),
    processTerm: term => term,
  })
  index.addAll(items.map(({ title, text }, id) => ({ id, title, text })))
  const average = items.reduce((sum, { text }) => sum + text.length, 0) / items.length
  return (
    index
      .search(query.terms.join(' '), {
        tokenize: text => text.split(' '),
        boost: { title: 2 },
        boostTerm: term => (query.leading.has(term) ? 2 : 1),
        // The index does not know an entry's true length, so that part of BM25 is applied here.
        bm25: { k: 1.2, b: 0, d: 0.5 },
        boostDocument: id => 1 / Math.sqrt(0.5 + (0.5 * (items[id]?.text.length ?? 0)) / average),
      })
      // MiniSearch multiplies by the number of terms that match, which lets many common words beat one rare word.
      .map(({ id, score, queryTerms }) => ({ id: Number(id), score: score / queryTerms.length }))
      .sort((a, b) => b.score - a.score || a.id - b.id)
      .flatMap(({ id, score }) => (items[id] ? { item: items[id], score } : []))
  )
}

export function findTerms(text: string, { pattern }: Query): { term: string; at: number }[] {
  return Array.from(text.toLowerCase().matchAll(pattern), match => ({
    term: match[1] ?? match[2] ?? match[3] ?? '',
    at: match.index,
  }))
}

/** `retries`, `retried` and `retry` all give `retr`. `ENDINGS` puts back what this takes off. */
function stem(word: string): string {
  const base = /^([a-z]{4,}?)(?:ing|ies|ied|ions?|ed|es|(?<!s)s|[ey])$|^([a-z]{2}[a-rt-z])s$/.exec(word)
  const root = base?.[1] ?? base?.[2] ?? word
  return /(?:ing|ed)$/.test(word) && root !== word ? root.replace(/([bdgmnprt])\1$/, '$1') : root
}
