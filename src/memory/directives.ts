// Which entries of a decision log are the user's standing rules: those marked `**Rule:** yes`, and the original Squad's
// "directives". That word is also a term of Angular, nginx and C, so alone it proves nothing.

import type { Entry } from './entries'
import { isCode, readBody, readField, readRuleMark, toSentences } from './gist'
import { oneLine } from '../text'

/** Each on one line. */
export interface Rule {
  /** What the entry says, without the signature and the reasons. */
  text: string
  /** The same, without what a directive goes on to explain. */
  core: string
  /** Equal for entries that say the same. */
  said: string
}

/** A directive's rule is in the sentences that begin within so many characters, or twice as many in a list. */
const CORE_CHARS = 260
const COMMAND = /\b(?:always|never|no|not|don't|must|only|should|use|stop)\b/i
const ITEM = /^(?:[-*+]|\d+[.)]) /
/** Not the stars of a glob. */
const BOLD = /(?<![\w/*`])\*\*(?=[\w`"])([^*]{1,200})\*\*(?![\w/*])/g
const WHOSE = '(?:user|owner|operator|human|copilot|standing|team|process)'
const PHRASE = `${WHOSE}(?:'s)?[ -]directives?`
const NAMED = new RegExp(
  `(?:^|[:—–(-] ?)${PHRASE}\\b|\\b${PHRASE}(?: \\d+)?\\s*(?:$|[:—–()-])|^${WHOSE}: .* directive$|(?:^|: )directives?(?: \\d+)?(?:$|:| [—–(-])`,
  'i',
)
const GROUP = new RegExp(`\\b${WHOSE} directives\\b`, 'i')
const FROM_USER = /\bvia (?:copilot|squad)\b|\buser request|\(user directive\)|\b(?:repo|project|product) owner\b/i
/** The original's signature and reason for a directive, whatever heading it got. */
const VIA = /\(via (?:copilot|squad)/i
const ASKED = /^user (?:request|directive)|captured for team memory/i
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
    const lines = statementOf(entry, mark)
    const isParent = !mark && next !== undefined && levelOf(next) > levelOf(entry)
    if (isParent && GROUP.test(entry.title) && !readField(entry.text, 'by')) groupLevel = levelOf(entry)
    if (isParent && lines.length === 0 && NAMED.test(next.title)) continue
    const rule = mark ? markedRule(entry.title, lines) : directive(entry.title, lines)
    if (rule.text) rules.set(entry.line, rule)
  }
  return rules
}

/** The entries that bound a group of rules, such as `## User Directives`. Without them it would hold others. */
export function groupBounds(entries: readonly Entry[]): Entry[] {
  const rules = findRules(entries)
  return entries.flatMap((entry, index) => {
    if (!GROUP.test(entry.title)) return []
    const end = entries.slice(index + 1).find(next => levelOf(next) <= levelOf(entry) || !rules.has(next.line))
    return end === entries[index + 1] ? [] : [entry, end ?? entry]
  })
}

function isDirective({ title, text }: Entry): boolean {
  if (/directive/i.test(title)) return NAMED.test(undated(title)) || FROM_USER.test(text.slice(0, 2000))
  // Only the signature counts: an issue's author can put those words anywhere else. The first test is the quick one.
  return VIA.test(text.slice(0, 400)) && VIA.test(authorOf(text) ?? '') && ASKED.test(readField(text, 'why') ?? '')
}

function authorOf(text: string): string | undefined {
  return readField(text, 'by') ?? readField(text, 'author')
}

function couldBeUsers({ text }: Entry): boolean {
  const author = authorOf(text)
  return author === undefined || FROM_USER.test(author)
}

/** All of a marked rule counts, but for its reasons. */
function statementOf(entry: Entry, isMarked: boolean = false): string[] {
  return readBody(entry)
    .filter(({ part }) => part === 'decided' || (isMarked && part === 'aside'))
    .map(({ text }) => (isCode(text) ? text.replace(/^\s*[`~]{3,}.*$/gm, '') : text.replace(/^> ?/, '')))
    .map(text => oneLine(text.replace(BOLD, '$1')))
}

function markedRule(title: string, lines: readonly string[]): Rule {
  const [name, statement] = [undated(title), lines.join(' ')]
  const text = statement.includes(name) ? statement : statement ? `${name}: ${statement}` : name
  return { text, core: text, said: normalise(text) }
}

function directive(title: string, lines: readonly string[]): Rule {
  const label = trimMarks(undated(title).replace(BOILERPLATE, ' '))
  if (lines.length === 0) return markedRule(/directives/i.test(title) ? '' : label, [])
  const statement = lines.join(' ')
  let core = ''
  for (const line of lines)
    for (const [index, sentence] of toSentences(line).entries())
      if (core.length < CORE_CHARS * (index === 0 && ITEM.test(line) ? 2 : 1)) core += ` ${sentence}`
  const labelled = (text: string): string => (label ? `${label}: ${text}` : text)
  // Most headings only name the topic.
  const isSelfContained = !COMMAND.test(label) && statement.length >= label.length * 2
  const cut = `${core.trim()}${core.length < statement.length ? ' …' : ''}`
  return {
    text: labelled(statement),
    core: isSelfContained ? cut : labelled(cut),
    said: normalise(isSelfContained ? statement : labelled(statement)),
  }
}

function undated(title: string): string {
  return title.replace(/^\[?\d{4}-\d\d-\d\d\S*[\s:—–-]*/, '')
}

function normalise(text: string): string {
  return text.toLowerCase().replace(/`|[.!]+$/g, '')
}

function trimMarks(text: string): string {
  return oneLine(text.replace(STAMP, ' ')).replace(/^[ :—–-]+|[ :—–-]+$/g, '')
}

function levelOf({ text }: Entry): number {
  return /^ *(#*)/.exec(text)?.[1]?.length ?? 0
}
