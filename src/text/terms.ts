// The terms of a text: the stems of the words that say what it is about.

export const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been but by can could did do does for from had has have how i if in into is it its
  me my no not of on or our please s should so some t than that the their them then there these they this to up us was we were what
  when where which while who why will with would you your`.split(/\s+/),
)

export const ASCII = /^[ -~]*$/

/** A pattern for what `broadStem` takes off. */
export const ENDINGS = '[bdglmnprt]?ers?|ors?|e?ments?|ations?|ly|[bdglmnprt]?(?:ing|ed)|ies|ied|ions?|es|[esy]'

/** `retries`, `retried` and `retry` all give `retr`. */
export function stem(word: string): string {
  if (!ASCII.test(word)) return foreignStem(word)
  const base = /^([a-z]{4,}?)(?:ing|ies|ied|ions?|ed|es|(?<!s)s|[ey])$|^([a-z]{2}[a-rt-z])s$/.exec(word)
  const root = base?.[1] ?? base?.[2] ?? word
  return /(?:ing|ed)$/.test(word) && root !== word ? root.replace(/([bdgmnprt])\1$/, '$1') : root
}

/** For a search, where `deployment` should find `deployer`. It would blur what tells members apart. */
export function broadStem(word: string): string {
  return /^([a-z]{5,}?)(?:ers?|ors?|e?ments?|ations?|ly)$/.exec(word)?.[1] ?? stem(word)
}

/** Without the last letters, where most languages inflect. `search` and `countTerm` let anything follow such a stem. */
function foreignStem(word: string): string {
  const cut = /^[가-힣]{3,}$/.test(word) ? word.slice(0, -1) : word.length >= 7 ? word.slice(0, -2) : word
  return ASCII.test(cut) ? word : cut
}

const WORD_AT = /(?<![a-z0-9])[a-z0-9]*/y

/** How many words of a lower-case text have this stem. A term in another script counts wherever it stands. */
export function countTerm(text: string, term: string): number {
  let count = 0
  for (let at = text.indexOf(term); at >= 0; at = text.indexOf(term, at + term.length)) {
    WORD_AT.lastIndex = at
    const word = WORD_AT.exec(text)?.[0]
    if (word !== undefined && (word.length < term.length || stem(word) === term)) count++
  }
  return count
}
