import { ASCII, broadStem, ENDINGS, STOP_WORDS, toWords, unique } from '../text'

export interface Query {
  /** The stems that count double: the words of a task's title. */
  leading: Set<string>
  /** Finds the stems of its words, also as parts of an identifier such as `maxRetries`. */
  pattern: RegExp
}

export interface Hit<T> {
  item: T
  /** About 1 for one mention of a word that no other item has. */
  score: number
}

const MAX_TERMS = 80
const MAX_QUERY_CHARS = 20_000
const HUMP = '(?<=[a-z])(?=[A-Z])'
const WORD_START = new RegExp(`(?<![A-Za-z0-9])|${HUMP}`, 'y')
/** BM25's `k1` and `b`. */
const SATURATION = 2
const LENGTH_BIAS = 0.75

export function parseQuery(title: string, body: string = ''): Query {
  const words = (text: string): string[] =>
    toWords(text.slice(0, MAX_QUERY_CHARS))
      .split(' ')
      .filter(word => word && word.length <= 100)
  const stems = (text: string): string[] =>
    words(text)
      .filter(word => !STOP_WORDS.has(word))
      .map(broadStem)
  const parts = stems(`${title}\n${body}`.slice(0, MAX_QUERY_CHARS).replace(new RegExp(HUMP, 'g'), ' '))
  const telling = unique([...stems(title), ...stems(body), ...parts])
  const terms = (telling.length > 0 ? telling : unique(words(title))).slice(0, MAX_TERMS)
  const either = (list: string[]): string =>
    list
      .toSorted((a, b) => b.length - a.length)
      .map(anyCase)
      .join('|') || '(?!)'
  const latin = (term: string): boolean => ASCII.test(term)
  const [short, long] = [
    terms.filter(term => latin(term) && term.length < 3),
    terms.filter(term => latin(term) && term.length >= 3),
  ]
  const word = `(?:(${either(long)})(?:${ENDINGS}|${ENDINGS.toUpperCase()})?|(${either(short)}))`
  // Other scripts match anywhere: they inflect in other ways, or have no spaces.
  const source = `${word}(?:(?![A-Za-z0-9])|${HUMP})|(${either(terms.filter(term => !latin(term)))})`
  return { leading: new Set(stems(title)), pattern: new RegExp(source, 'g') }
}

/**
 * The items that match, best first, by BM25. A search library would index every word to learn an item's length, which
 * takes longer on a large log than all the rest of a command. This is one pass for the query's terms.
 */
export function search<T extends { title: string; text: string }>(items: readonly T[], query: Query): Hit<T>[] {
  const average = items.reduce((sum, { text }) => sum + text.length, 0) / items.length
  const holders = new Map<string, number>()
  const counted = items.flatMap(item => {
    const inText = findTerms(item.text.normalize('NFKC'), query)
    if (inText.length === 0) return []
    const counts = new Map<string, number>()
    const amount = 1 / (1 - LENGTH_BIAS + (LENGTH_BIAS * item.text.length) / average)
    // The text begins with the title, whose words count once more.
    const titleEnd = item.title ? item.text.indexOf(item.title) + item.title.length : 0
    inText.forEach(({ term, at }) => counts.set(term, (counts.get(term) ?? 0) + amount + (at < titleEnd ? 1 : 0)))
    counts.forEach((_, term) => holders.set(term, (holders.get(term) ?? 0) + 1))
    return { item, counts }
  })
  const rarity = (held: number = 1): number => Math.log(1 + (items.length - held + 0.5) / (held + 0.5))
  const scoreOf = ([term, count]: [string, number]): number =>
    ((query.leading.has(term) ? 1 : 0.5) * (rarity(holders.get(term)) / rarity()) * count * (SATURATION + 1)) /
    (count + SATURATION)
  return counted
    .map(({ item, counts }) => ({ item, score: [...counts].reduce((sum, each) => sum + scoreOf(each), 0) }))
    .sort((a, b) => b.score - a.score)
}

export function findTerms(text: string, { pattern }: Query): { term: string; at: number }[] {
  const found = []
  // `matchAll` would copy the long pattern for every entry.
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    // As part of the pattern, this would be tried at every character.
    WORD_START.lastIndex = match.index
    if (match[3] || WORD_START.test(text))
      found.push({ term: (match[1] ?? match[2] ?? match[0]).toLowerCase(), at: match.index })
    else pattern.lastIndex = match.index + 1
  }
  return found
}

/** With the `i` flag, the pattern could not see the humps of an identifier. */
function anyCase(term: string): string {
  return term.replaceAll('+', '\\+').replace(/\p{Ll}/gu, letter => {
    const capital = letter.toUpperCase()
    return capital.length === 1 ? `[${letter}${capital}]` : letter
  })
}
