// Tests and docs come along with most work. In "Add an endpoint and its tests" they are an aside, and say nothing of
// whose task it is. In "Fix the login and signup tests", or "Help with the docs", they are the task.

// V8 unrolls a repeat of up to three, which would double the time that these take to compile.
const KIND = 'unit|e2e|integration|regression|smoke|lint'
/** Two words at least, or there is no other work. */
const WORK = String.raw`\S \S{1,40}(?<!\b(?:${KIND}|up))`
const AND = String.raw`${WORK}(?:,? (?:and|plus|then|along with|includ\w{1,4}|[+&])|[,;.])`
const WITH = String.raw`${WORK}(?<!\b(?:problems?|issues?|help|wrong|trouble)) with`
/** After one of these, any few words can lead up to the aside. */
const OPENER =
  'add|write|update|document|cover|include|an?|its|their|some|new|more|corresponding|matching|related|relevant'
const LEAD_UP = String.raw`(?: (?:${OPENER})(?: \w{1,20}){0,4}|(?: (?:the|test|api|${KIND})){0,4})`
/** A pointer, and an item of a checklist, are asides wherever they stand. */
const BEFORE = String.raw`(?:(?:${AND}|${WITH})${LEAD_UP}|\bsee(?: the)?|\[[ x]\](?: \w{1,20}){0,4}) `
/** "In checkout, tests are flaky" says something about them. */
const STATEMENT = String.raw`(?! (?:is|are|fail\w{0,4}|breaks?)\b)`

const START = /test|cov|e2e|doc|readme|change|release/i
const ASIDE = new RegExp(
  String.raw`\b(?=${START.source})(?<=${BEFORE})(?:test|testing|coverage|e2e|doc|documentation|readme|changelog|release note)s?\b${STATEMENT}`,
  'gi',
)

export function withoutAsides(text: string): string {
  // `ASIDE` takes milliseconds to compile, and most tasks have none of its words.
  return START.test(text) ? text.replace(ASIDE, ' ') : text
}

/** For a rule: finds one of these `|`-separated words, singular or plural, where it is no aside. */
export function asSubject(words: string): RegExp {
  const word = `(?:${words})s?(?![a-z0-9])`
  return new RegExp(`(?<![a-z0-9])(?=${word})(?!(?<=${BEFORE})${word}${STATEMENT})`, 'i')
}
