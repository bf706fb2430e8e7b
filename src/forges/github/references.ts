import type { Repo } from './address'

// What text says of issues: that it closes them, or depends on them.

/** GitHub looks for no keyword in code or in a comment, where templates keep their examples. */
const NOT_PROSE = /<!--[^]*?(?:-->|$)|```[^]*?(?:```|$)|~~~[^]*?(?:~~~|$)|`[^`\n]*`/g

const NAME = String.raw`[\w.-]{1,100}/[\w.-]{1,100}`
const REFERENCE = String.raw`(?:gh-|(?<short>${NAME})?#|https?://(?:www\.)?(?<host>[^/\s]{1,100})/(?<long>${NAME})/(?<kind>issues|pull)/)(?<number>\d{1,9})(?![a-z\d])`

const CLOSES = String.raw`(?<![a-z\d])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?![a-z\d])[\s:*_<[(]{0,20}`
const CLOSING = new RegExp(CLOSES + REFERENCE, 'g')

const DEPENDS = /(?<![a-z\d]|(?:\bnot|n[’']t|\bno longer) )(?:depends?[ -]on|blocked[ -]by)(?![a-z\d])/g

/** The next in a sentence: after a comma or an "and", and any remark on the one before. */
const IN_LINE = new RegExp(
  String.raw`(?: ?\]?\([^()\n]{0,300}\))?(?:[ \t:*_<>[(,;&+]|and\b|on\b|by\b|issues?\b|pr\b){0,20}?${REFERENCE}`,
  'gy',
)

const ANYWHERE = new RegExp(String.raw`(?<![\w&])${REFERENCE}`)
const OTHER_MATTER = /^[*_]{0,2}(?:none|n\/a|nothing|parent|blocks|related|see)\b/
const BULLET = /^ {0,8}(?:[-*+]|\d{1,3}\.) (?:\[[ x]\] )?/

/** As many as GitHub allows of its own links. */
const MAX_DEPENDENCIES = 50
const MAX_LIST_CHARS = 8000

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
    const rest = prose.slice(index + keyword.length)
    const heading = /^[ \t\r:*_]{0,20}\n/.exec(rest)?.[0]
    const matches = heading
      ? listedIn(rest.slice(heading.length, MAX_LIST_CHARS), prose.slice(prose.lastIndexOf('\n', index) + 1, index))
      : [...rest.matchAll(IN_LINE)]
    found.push(...matches.flatMap(match => read(match, at, url)))
  }
  return found.slice(0, MAX_DEPENDENCIES)
}

/**
 * Below a heading: those that open a line or an item, or else an item's first. The list ends at other text.
 * `before` is what the heading's own line opens with.
 */
function listedIn(text: string, before: string): RegExpMatchArray[] {
  const depth = BULLET.test(before) ? before.search(/\S/) : -1
  const matches: RegExpMatchArray[] = []
  for (const line of text.split('\n')) {
    const item = line.replace(BULLET, '')
    if (OTHER_MATTER.test(item) || (line.trim() && line.search(/\S/) <= depth)) break
    const opening = [...item.matchAll(IN_LINE)]
    const first = item === line ? null : ANYWHERE.exec(item)
    if (opening.length === 0 && item === line && /^\S/.test(line)) break
    matches.push(...(opening.length === 0 && first ? [first] : opening))
  }
  return matches
}

function proseOf(text: string): string {
  return text.toLowerCase().replace(NOT_PROSE, '\0')
}

function read({ groups: { short, long, host, number } = {} }: RegExpMatchArray, at: Repo, url: string): Reference[] {
  const isOurHost = !host || host === 'github.com' || url.includes(`//${host}/`)
  return isOurHost ? [{ repo: short ?? long ?? nameOf(at), number: Number(number) }] : []
}
