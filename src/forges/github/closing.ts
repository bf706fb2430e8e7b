import type { Repo } from './address'

/** GitHub looks for no keyword in code or in a comment, where templates keep their examples. */
const NOT_PROSE = /<!--[^]*?(?:-->|$)|```[^]*?(?:```|$)|~~~[^]*?(?:~~~|$)|`[^`\n]*`/g

const KEYWORD = String.raw`(?<![a-z\d])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?![a-z\d])[\s:*_<[(]{0,20}`
const NAME = String.raw`[\w.-]{1,100}/[\w.-]{1,100}`
const REFERENCE = String.raw`(?:gh-|(?<short>${NAME})?#|https?://(?:www\.)?(?<host>[^/\s]{1,100})/(?<long>${NAME})/issues/)`
const CLOSING = new RegExp(String.raw`${KEYWORD}${REFERENCE}(?<number>\d{1,9})(?![a-z\d])`, 'gi')

/** The issues of this repository that the text of the pull request at `url` says it closes. */
export function closedBy(text: string, { owner, repo }: Repo, url: string): number[] {
  const here = `${owner}/${repo}`.toLowerCase()
  const prose = text.toLowerCase().replace(NOT_PROSE, '\0')
  return [...prose.matchAll(CLOSING)].flatMap(({ groups: { short, long, host, number } = {} }) => {
    const isOurHost = !host || host === 'github.com' || url.includes(`//${host}/`)
    return isOurHost && (short ?? long ?? here) === here ? [Number(number)] : []
  })
}
