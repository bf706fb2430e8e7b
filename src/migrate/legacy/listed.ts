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
const TOPIC =
  /^(?:(?:tech |code |team |house )?(?:owner|stack|project|created|updated|universe|description|note|review|approval|bug|issue|rule|meeting|stand-?up|cadence|escalation|language|time ?zone|hours|repo(?:sitory)?|branch(?:es|ing)?|process|policy|convention|goal|mission|status|size|default|important|warning|tip|todo)s?)$/i
const SENTENCE =
  /^\d|\b(?:is|are|must|should|shall|will|can|cannot|may|needs?|needed|requires?|required|go(?:es)? to|always|never|every|before|after|ask|see)\b/i
const OCCUPATION = /^\p{L}{3,}(?:er|or|ist|ant|ian)$/iu

/**
 * Those of a list's items that are members, and not remarks such as "Reviews: two approvals are needed". An agent's
 * folder is proof. Without one, it takes a role that reads as a title, or the same layout as an item that has one.
 */
export function membersAmong<Item extends Listed>(items: readonly Item[], folders: readonly string[]): Item[] {
  const hasFolder = ({ name }: Item): boolean =>
    folders.some(folder => isSame(folder, name) || isSame(folder, name.split(' ')[0]))
  const titleOf = ({ role = '' }: Item): string => role.split(/[,.;(]| (?:who|that|for) /)[0] ?? ''
  const possible = items.filter(item => hasFolder(item) || !(TOPIC.test(item.name) || SENTENCE.test(titleOf(item))))
  const sure = possible.filter(item => {
    const words = titleOf(item).trim().split(' ')
    return hasFolder(item) || (words.length <= 5 && (roleKind(titleOf(item)) || OCCUPATION.test(words.at(-1) ?? '')))
  })
  const layouts = new Set(sure.map(layoutOf))
  return possible.filter(item => sure.length === 0 || sure.includes(item) || layouts.has(layoutOf(item)))
}

/** Whether the name is bold, and the mark that follows it. */
function layoutOf({ source }: Listed): string {
  const text = source.replace(/^\s*(?:[-*+#]+|\d+[.)])\s+/, '')
  return `${/^[^\p{L}]*\*\*/u.test(text)} ${/[:(]/.exec(/\s[-–]\s|[—:(]/.exec(text)?.[0] ?? '')?.[0] ?? '-'}`
}
