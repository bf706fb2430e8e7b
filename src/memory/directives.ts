// Which entries of a decision log are the user's standing rules: those marked `**Rule:** yes`, and the original Squad's
// "directives". That word is also a term of Angular, nginx and C, so alone it proves nothing.

import type { Entry } from './entries'
import { gist, readField, readRuleMark } from './gist'
import { oneLine } from '../text'

export interface Rule {
  /** What a directive's heading calls it, if that is not the rule itself. */
  label?: string
  /** The rule, on one line. */
  text: string
}

const WHOSE = '(?:user|owner|operator|human|copilot|standing|team|process)'
const NAMED = new RegExp(`\\b${WHOSE}(?:'s)?[ -]directives?\\b|(?:^|: )directives?(?: \\d+)?(?:$|:| [—–(-])`, 'i')
const GROUP = new RegExp(`\\b${WHOSE} directives\\b`, 'i')
const FROM_USER = /\bvia (?:copilot|squad)\b|\buser request|\b(?:repo|project|product) owner\b/i
const LAPSED = /^\W*(?:superseded|rescinded|revoked|withdrawn|obsolete|deprecated|retired|expired)\b/i
const STAMP = /[[(]?\d{4}-\d\d-\d\d(?:T[\d:.Z+-]*[\dZ])?[\])]?/g
const BOILERPLATE = new RegExp(`\\(?(?:\\b${WHOSE} )?\\bdirectives?\\b\\)?|^\\W*decision:`, 'gi')

/** The rules among the entries of one file, by the line on which each begins. */
export function findRules(entries: readonly Entry[]): Map<number, Rule> {
  const rules = new Map<number, Rule>()
  let groupLevel: number | undefined
  for (const [index, entry] of entries.entries()) {
    // New decisions are appended under whatever heading is last, so a group ends at the first that an agent signed.
    if (groupLevel && (levelOf(entry) <= groupLevel || !couldBeUsers(entry))) groupLevel = undefined
    const mark = readRuleMark(entry.text)
    if (!(mark ?? (groupLevel !== undefined || isDirective(entry)))) continue
    if (LAPSED.test(readField(entry.text, 'status') ?? '')) continue
    const next = entries[index + 1]
    const statement = oneLine(
      gist(entry)
        .replace(/^(?:> ?|\s*```.*)/gm, '')
        .replaceAll('**', ''),
    )
    const isParent = !mark && next !== undefined && levelOf(next) > levelOf(entry)
    if (isParent && isGroupHeading(entry) && !readField(entry.text, 'by')) groupLevel = levelOf(entry)
    if (isParent && !statement && NAMED.test(next.title)) continue
    const rule = mark ? markedRule(entry.title, statement) : directive(entry, statement)
    if (rule.text) rules.set(entry.line, rule)
  }
  return rules
}

/** A heading such as `## User Directives`, which makes rules of the entries under it. */
export function isGroupHeading({ title }: Entry): boolean {
  return GROUP.test(title)
}

function isDirective({ title, text }: Entry): boolean {
  return /directive/i.test(title) && (NAMED.test(undated(title)) || FROM_USER.test(text.slice(0, 2000)))
}

function couldBeUsers({ text }: Entry): boolean {
  return FROM_USER.test(text.slice(0, 2000)) || (readField(text, 'by') ?? readField(text, 'author')) === undefined
}

function markedRule(title: string, statement: string): Rule {
  const name = undated(title)
  return { text: statement.includes(name) ? statement : statement ? `${name}: ${statement}` : name }
}

function directive(entry: Entry, statement: string): Rule {
  const label = trimMarks(undated(entry.title).replace(BOILERPLATE, ' '))
  if (statement) return { label: label || undefined, text: statement }
  return { text: /directives/i.test(entry.title) ? '' : label }
}

function undated(title: string): string {
  return title.replace(/^\d{4}-\d\d-\d\d: /, '').replace(/^\[?\d{4}-\d\d-\d\d\S*[\s:—–-]*/, '')
}

function trimMarks(text: string): string {
  return oneLine(text.replace(STAMP, ' ')).replace(/^[ :—–-]+|[ :—–-]+$/g, '')
}

function levelOf({ text }: Entry): number {
  return /^ *(#*)/.exec(text)?.[1]?.length ?? 0
}
