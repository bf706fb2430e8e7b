// Tests and docs come along with most work. In "Add an endpoint and its tests" they are an aside, and say nothing of
// whose task it is.

const JOINED = String.raw`(?:\b(?:and|with|plus|includ\w{1,3})|[,+&])`
const FILLER = '(?: (?:add|write|update|an?|its|the|some|unit|e2e|integration|regression|test|api)){0,4}'
const ASIDE = new RegExp(
  String.raw`${JOINED}${FILLER} (?:test|testing|coverage|e2e|doc|documentation|readme|changelog|release note)s?\b`,
  'gi',
)

export function withoutAsides(text: string): string {
  return text.replace(ASIDE, ' ')
}

/** For a rule: finds one of these `|`-separated words, singular or plural, where it is no aside. */
export function asSubject(words: string): RegExp {
  return new RegExp(`(?<![a-z0-9])(?=(?:${words})s?(?![a-z0-9]))(?<!${JOINED}${FILLER} )`, 'i')
}
