// The terms of a text: the stems of the words that say what it is about.

export const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been but by can could did do does for from had has have how i if in into is it its
  me my no not of on or our please s should so some t than that the their them then there these they this to up us was we were what
  when where which while who why will with would you your`.split(/\s+/),
)

/** A pattern for what `stem` takes off. */
export const ENDINGS = '[bdglmnprt]?ers?|ors?|e?ments?|ations?|ly|[bdglmnprt]?(?:ing|ed)|ies|ied|ions?|es|[esy]'

/** `retries`, `retried` and `retry` all give `retr`. */
export function stem(word: string): string {
  const derived = /^([a-z]{5,}?)(?:ers?|ors?|e?ments?|ations?|ly)$/.exec(word)?.[1]
  if (derived) return derived
  const base = /^([a-z]{4,}?)(?:ing|ies|ied|ions?|ed|es|(?<!s)s|[ey])$|^([a-z]{2}[a-rt-z])s$/.exec(word)
  const root = base?.[1] ?? base?.[2] ?? word
  return /(?:ing|ed)$/.test(word) && root !== word ? root.replace(/([bdgmnprt])\1$/, '$1') : root
}
