import type { CeremonyEvent } from '../../model'

const CHECK = '(?:builds?|tests?|test suite|ci|pipelines?|lint|checks?|runs?|tasks?)'
const CHECKS = `${CHECK}(?:(?:/| or | and | )${CHECK})*`
const FAILURE = new RegExp(
  `^(?:${CHECKS} (?:failures?|errors?|fails?|breaks?|(?:is |are |has |have )?(?:failed|failing|broken))|(?:failed|failing|broken) ${CHECKS}|failures?)$`,
)
const REJECTION =
  /^(?:(?:(?:review(?:er)?|pr) )?rejections?|(?:review(?:er)?|qa|lead) rejects(?: (?:the |a )?(?:work|pr))?|rejected (?:reviews?|prs?|work))$/
const BARE_CHECK = new RegExp(`^${CHECK}$`)

export interface Trigger {
  event: CeremonyEvent
  /** It also named a rejection, and a ceremony has one trigger. */
  lacksRejection: boolean
  /** The alternatives that no event stands for. */
  rest?: string
}

/** The event in a trigger such as "after build failure, test failure, or reviewer rejection", if it names one outright. */
export function readTrigger(prose: string): Trigger | undefined {
  const list = prose.replace(/^(?:auto(?:matic)?\W+)?(?:(?:after|on|upon|when|whenever):? )*|\.$/gi, '')
  // What follows "if" or "on" narrows all that stands before it, and only a reader can judge that.
  if (/[(:]|\b(?:before|if|only|unless|when|on|in|that|which|twice|during)\b/i.test(list)) return undefined
  const parts = list.split(/\s*[,;]\s*(?:or |and )?| (?:or|\/) /i)
  const plain = parts.map(part => part.toLowerCase().replace(/^(?:an?|any|the|every) /, ''))
  // In "build or test failure", the last word is said once for both.
  const isFailure = (index: number): boolean =>
    FAILURE.test(plain[index] ?? '') || (BARE_CHECK.test(plain[index] ?? '') && isFailure(index + 1))
  const fails = parts.some((_, index) => isFailure(index))
  const rejects = plain.some(part => REJECTION.test(part))
  if (!fails && !rejects) return undefined
  const others = parts.filter((_, index) => !isFailure(index) && !REJECTION.test(plain[index] ?? ''))
  return {
    event: fails ? 'run-failed' : 'review-rejected',
    lacksRejection: fails && rejects,
    rest: others.length > 0 ? `after ${others.join(' or ')}` : undefined,
  }
}
