// Whole-word matching for routing patterns and skill triggers. The expressions built here have no
// quantifiers, so matching takes linear time whatever an issue says.

/** Scripts that are written without spaces: each character counts as a word. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu
const WORD = /[\p{L}\p{N}*][\p{L}\p{N}\p{M}*]*(?:\+\+|(?<=[cf])#)?/gu

/** Words that only look like the plural of another word. */
const NOT_PLURAL = new Set(['ios', 'https', 'news', 'aws', 'dns', 'tls', 'cors', 'its', 'has', 'was', 'this', 'ops'])
const IRREGULAR = [
  ['index', 'indices'],
  ['matrix', 'matrices'],
  ['schema', 'schemata'],
  ['analysis', 'analyses'],
]

/** Text prepared for matching: lower-case words, with one space around each. */
export type Words = string & { readonly prepared: unique symbol }

/** The part of a phrase between two wildcards: for each word, the forms that it may take. */
type Segment = string[][]

interface Phrase {
  text: string
  segments: Segment[]
  /** The forms of its first whole word, if it has one. */
  anchor?: string[]
}

// A rule's pattern meets every task, and the few texts of a task meet every rule.
const patterns = new Map<string, Phrase[]>()
const vocabularies = new Map<Words, Set<string>>()
const KEPT_VOCABULARIES = 64

export function toWords(text: string): Words {
  return ` ${tokens(text.replaceAll('*', ' ')).join(' ')} ` as Words
}

export function alternatives(pattern: string): string[] {
  return pattern
    .split('|')
    .map(part => part.trim())
    .filter(Boolean)
}

/** The first of the pattern's `|`-separated alternatives that occurs in `words`. */
export function findPhrase(pattern: string, words: Words): string | undefined {
  let phrases = patterns.get(pattern)
  if (!phrases) patterns.set(pattern, (phrases = alternatives(pattern).map(readPhrase)))
  const vocabulary = vocabularyOf(words)
  const mayOccur = ({ anchor }: Phrase): boolean => anchor?.some(form => vocabulary.has(form)) ?? true
  return phrases.find(phrase => mayOccur(phrase) && occurs(phrase.segments, words))?.text
}

/** Whether `phrase` occurs as whole words, in the singular or plural. `*` and `.*` stand for any text. */
export function hasPhrase(phrase: string, words: Words): boolean {
  return occurs(readPhrase(phrase).segments, words)
}

/** A phrase with no word and no wildcard matches nothing. */
export function canMatch(phrase: string): boolean {
  return /[\p{L}\p{N}*]/u.test(phrase)
}

function readPhrase(text: string): Phrase {
  const segments = canMatch(text) ? ` ${tokens(text.replaceAll('.*', '*')).join(' ')} `.split('*').map(choicesOf) : []
  return { text, segments, anchor: segments.flatMap(segment => segment.slice(1, -1))[0] }
}

function vocabularyOf(words: Words): Set<string> {
  if (vocabularies.size > KEPT_VOCABULARIES) vocabularies.clear()
  let vocabulary = vocabularies.get(words)
  if (!vocabulary) vocabularies.set(words, (vocabulary = new Set(words.split(' '))))
  return vocabulary
}

function occurs(segments: readonly Segment[], words: Words): boolean {
  let position = 0
  for (const choices of segments) {
    // Far quicker than compiling an expression, and it settles nearly every phrase.
    if (!choices.every(choice => choice.some(form => !form || words.includes(form)))) return false
    const source = choices.map(choice => `(?:${choice.join('|')})`).join(' ')
    const expression = new RegExp(source.replaceAll('+', '\\+'), 'g')
    expression.lastIndex = position
    const match = expression.exec(words)
    if (!match) return false
    // The space that ends one word also begins the next.
    position = match.index + match[0].trimEnd().length
  }
  return segments.length > 0
}

function tokens(text: string): string[] {
  return text.normalize('NFKC').toLowerCase().replace(UNSPACED, ' $& ').match(WORD) ?? []
}

/** A word that a wildcard continues is matched as written; one that ends, in any number. */
function choicesOf(segment: string): Segment {
  const words = segment.split(' ')
  return words.map((word, index) => (word && index < words.length - 1 ? forms(word) : [word]))
}

function forms(word: string): string[] {
  if (word.length < 2 || NOT_PLURAL.has(word)) return [word]
  const singulars = [word.slice(0, -1), word.slice(0, -2), `${word.slice(0, -3)}y`]
  const regular = singulars.filter(singular => singular.length > 1 && plurals(singular).includes(word))
  const irregular = IRREGULAR.find(pair => pair.includes(word)) ?? []
  return [word, ...plurals(word), ...regular, ...irregular].filter(form => !NOT_PLURAL.has(form))
}

function plurals(word: string): string[] {
  if (/(?:s|x|z|sh)$/.test(word)) return [`${word}es`]
  if (/(?:ch|[^aeiou]o)$/.test(word) && word.length > 3) return [`${word}es`, `${word}s`]
  return /[^aeiou]y$/.test(word) ? [`${word.slice(0, -1)}ies`] : [`${word}s`]
}
