import type { Repo } from './address'

// What text says of issues: that it closes them, or depends on them.

/** GitHub looks for no keyword in code or in a comment, where templates keep their examples. */
const NOT_PROSE = /<!--[^]*?(?:-->|$)|```[^]*?(?:```|$)|~~~[^]*?(?:~~~|$)|`[^`\n]*`/g

const NAME = String.raw`[\w.-]{1,100}/[\w.-]{1,100}`
const REFERENCE = String.raw`(?:gh-|(?<short>${NAME})?#|https?://(?:www\.)?(?<host>[^/\s]{1,100})/(?<long>${NAME})/(?<kind>issues|pull)/)(?<number>\d{1,9})(?![a-z\d])`

const CLOSES = String.raw`(?<![a-z\d])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?![a-z\d])[\s:*_<[(]{0,20}`
const CLOSING = new RegExp(CLOSES + REFERENCE, 'g')

const DEPENDS = /(?<![a-z\d]|(?:\bnot|n[’']t|\bno longer) )(?:depends?[ -]on|blocked[ -]by)(?![a-z\d])/g

/** The next of a list: after a comma or an "and", or as an item, where a title may follow each. */
const LISTED = new RegExp(
  String.raw`(?:(?:\]\([^()\s]{0,300}\)| ?\([^()\n]{0,200}\))?(?:[\s:*_<>[(,;&+]|and\b|issues?\b|pr\b){0,20}?|[^\n]{0,300}\n\s{0,20}(?:[-*+]|\d{1,3}\.) (?:\[[ x]\] )?[*_[]{0,3})${REFERENCE}`,
  'y',
)

/** As many as GitHub allows of its own links. */
const MAX_DEPENDENCIES = 50

export interface Reference {
  /** As `owner/name`, in lower case. */
  repo: string
  number: number
}

export function nameOf({ owner, repo }: Repo): string {
  return `${owner}/${repo}`.toLowerCase()
}

/** The issues of this repository that the text of the pull request at `url` says it closes. */
export function closedBy(text: string, at: Repo, url: string): number[] {
  return [...proseOf(text).matchAll(CLOSING)]
    .flatMap(match => (match.groups?.kind === 'pull' ? [] : read(match, at, url)))
    .flatMap(({ repo, number }) => (repo === nameOf(at) ? number : []))
}

/** The issues and pull requests that follow "Depends on" or "Blocked by" in the text of the issue at `url`. */
export function dependedOn(text: string, at: Repo, url: string): Reference[] {
  const prose = proseOf(text).replace(/~~[^~\n]+~~/g, '\0')
  const found: Reference[] = []
  for (const { index, 0: keyword } of prose.matchAll(DEPENDS)) {
    if (found.length >= MAX_DEPENDENCIES) break
    LISTED.lastIndex = index + keyword.length
    for (let match = LISTED.exec(prose); match; match = LISTED.exec(prose)) {
      const gap = match[0].slice(0, match[0].search(/\n|$/))
      // In "Depends on the design", what the next line lists is something else.
      if (match.index === index + keyword.length && gap !== match[0] && /[a-z\d]/.test(gap)) break
      found.push(...read(match, at, url))
    }
  }
  return found.slice(0, MAX_DEPENDENCIES)
}

function proseOf(text: string): string {
  return text.toLowerCase().replace(NOT_PROSE, '\0')
}

function read({ groups: { short, long, host, number } = {} }: RegExpMatchArray, at: Repo, url: string): Reference[] {
  const isOurHost = !host || host === 'github.com' || url.includes(`//${host}/`)
  return isOurHost ? [{ repo: short ?? long ?? nameOf(at), number: Number(number) }] : []
}
