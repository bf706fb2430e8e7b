import { roleKind } from '../../model'
import { isSame } from './members'

/** A bullet or a heading that reads as "name: role". */
export interface Listed {
  name: string
  role?: string
  /** As it is written, with its markup. */
  source: string
}

/** What a team writes down beside its members, in the same form. */
const TOPIC = [
  'owner|stack|tech stack|project|created|updated|universe|description|goal|mission|status|size|team size|repo|repository',
  'note|rule|policy|process|convention|default|important|warning|tip|todo|language|time zone|timezone|hours',
  'review|code review|approval|bug|issue|pr|pull request|commit|merge|branch|deploy|releases|escalation',
  'meeting|standup|cadence|demo|deadline|budget|channel|style|license',
].join('|')
const SENTENCE =
  /^[\d#]|^https?:|\b(?:is|are|must|should|shall|will|can|cannot|may|needs?|needed|requires?|required|go(?:es)? to)\b/i
/** "Never on a Friday", but not "reviews every change". */
const RULE = /^(?!(?!always)\w{3,}s\b).*\b(?:always|never|every|before|after|ask|see)\b/i
const OCCUPATION = /^\p{L}{3,}(?:er|or|ist|ant|ian)$/iu

/**
 * Those of a list's items that are members, and not remarks such as "Reviews: two approvals are needed". An agent's
 * folder is proof. Without one, it takes a role that reads as a title, or the same layout as an item that has one.
 */
export function membersAmong<Item extends Listed>(items: readonly Item[], folders: readonly string[]): Item[] {
  const hasFolder = ({ name }: Item): boolean =>
    folders.some(folder => isSame(folder, name) || isSame(folder, name.split(' ')[0]))
  const titleOf = ({ role = '' }: Item): string => role.split(/[,.;(]| (?:who|that|for) /)[0] ?? ''
  const isTopic = ({ name }: Item): boolean => new RegExp(`^(?:${TOPIC})(?:e?s)?$`, 'i').test(name)
  const namesAnother = (item: Item): boolean => items.some(other => other !== item && isSame(other.name, titleOf(item)))
  const possible = items.filter(
    item =>
      hasFolder(item) ||
      !(
        isTopic(item) ||
        [SENTENCE, RULE].some(form => form.test(titleOf(item))) ||
        (namesAnother(item) && isNoun(item))
      ),
  )
  const sure = possible.filter(item => {
    const words = titleOf(item).trim().split(' ')
    return hasFolder(item) || (words.length <= 5 && (roleKind(titleOf(item)) || OCCUPATION.test(words.at(-1) ?? '')))
  })
  const layouts = new Set(sure.map(layoutOf))
  const fitsIn = (item: Item): boolean =>
    layouts.has(layoutOf(item)) &&
    (readsAsRole(item) || !sure.some(readsAsRole)) &&
    (!isNoun(item) || sure.some(({ name }) => roleKind(name)))
  return possible.filter(item => sure.length === 0 || sure.includes(item) || fitsIn(item))
}

/** "Captain" or "flies the ship", but not "tight this quarter". */
function readsAsRole({ role = '' }: Listed): boolean {
  return /^(?:[\p{Lu}\p{Lo}]|\p{Ll}{3,}s |\p{Ll}+$)/u.test(role)
}

/** "Testing" or "Secrets: in the vault", but not "Dallas: Captain" or "Dallas: flies the ship". */
function isNoun({ name, role = '' }: Listed): boolean {
  return (
    Boolean(roleKind(name)) ||
    /.{3}(?:ing|tion|ment)s?$/.test(name) ||
    (name.endsWith('s') && /^(?!\w{3,}s\b)[a-z]/.test(role))
  )
}

/** Whether the name is bold, and the mark that follows it. */
function layoutOf({ source }: Listed): string {
  const text = source.replace(/^\s*(?:[-*+#]+|\d+[.)])\s+/, '')
  return `${/^[^\p{L}]*\*\*/u.test(text)} ${/[:(]/.exec(/\s[-–]\s|[—:(]/.exec(text)?.[0] ?? '')?.[0] ?? '-'}`
}
