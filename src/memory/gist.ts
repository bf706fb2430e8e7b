// An entry is made of labelled parts, written as `**Why:** …` or as `## Why`. Few of them say what was decided.

import type { Entry } from './entries'
import { FENCE } from './entries'

/** A line of an entry, or a whole code block. */
export interface Line {
  part: 'decided' | 'why' | 'aside'
  text: string
}

interface Labelled {
  /** In lower case. */
  label?: string
  /** What follows the label. */
  value: string
  text: string
}

const FIELD = /^(?:[-*] )?\*\*([^*:\n]{1,40})(?::\*\*|\*\*:|\*\*$)[ \t]*(.*)$/
const PLAIN_FIELD = /^(?:[-*] )?(by|date|author|status|what|why|rule):[ \t]*(.*)$/i
const HEADING = /^#{1,6}[ \t]+(?:\d+[.)] )?([^:]*):?[ \t]*(.*)$/
const DECIDED = /^(?:the |key |user )?(?:what|directives?|rules?|decisions?(?: made)?|policy|resolution|solution)$/
const WHY = /^(?:why|reason(?:ing|s)?|rationale)\b/
const ASIDE =
  /^(?:context|background|problem|impact|implications?|consequences|alternatives|related|references|next steps|files)\b/
const SIGNATURE = /^(?:(?:\w+ )?by|authors?|(?:decision )?authority|date|status|captured|timestamp|replaces|was)$/
/** These are bookkeeping too, unless a sentence follows. */
const REFERENCE = /^(?:from|owner|lead|agent|when|source|issues?|pr|branch|commit|priority)$/
const MAX_REFERENCE = 60
const RULE_MARK = /^(?:yes|true|no|false|proposed)(?:\W*$|\s*[.(—–]| - )|^yes,/i

/** The value of an entry's first field of this name, which is given in lower case. */
export function readField(text: string, name: string): string | undefined {
  return labelLines(text.slice(0, 2000)).find(({ label }) => label === name)?.value
}

/** What its `**Rule:**` field says of an entry. Agents also use that label for prose, which says nothing. */
export function readRuleMark(text: string): boolean | undefined {
  if (!/(?:ule|ULE)\**:\**[ \t]*[ytnfpYTNFP]/.test(text)) return undefined
  const mark = labelLines(text).find(isRuleMark)
  return mark && /^(?:yes|true)/i.test(mark.value)
}

/** What an entry says, without its heading, its signature and its bookkeeping. */
export function readBody({ title, text }: Pick<Entry, 'title' | 'text'>): Line[] {
  const lines = labelLines(text)
    .slice(title ? 1 : 0)
    .filter(line => !isRuleMark(line) && !/^[\s*_=>|:-]*$/.test(line.text))
  const first = lines.findIndex(({ label = '' }) => DECIDED.test(label))
  let part: Line['part'] = 'decided'
  return lines.flatMap(({ label, value, text: line }, index): Line | [] => {
    if (label === undefined) return { part, text: line }
    // In a list, below what was decided, `- **Branch:** always from dev` is part of it.
    const isReference =
      REFERENCE.test(label) && value.length <= MAX_REFERENCE && !(index > first && /^[-*] /.test(line))
    if (value && (SIGNATURE.test(label) || isReference)) return []
    if (DECIDED.test(label)) {
      part = 'decided'
      return value ? { part, text: value } : []
    }
    // Any other label belongs to the part that it stands in. Before the decision, that is the preamble.
    if (WHY.test(label)) part = 'why'
    else if (ASIDE.test(label) || index < first) part = 'aside'
    else if (first < 0) part = 'decided'
    return { part, text: line.replace(/^#+[ \t]+(.*?):?$/, '$1:') }
  })
}

export function toSentences(line: string): string[] {
  return line.split(/(?<=[^\s\d.A-Z][.!?]) (?![a-z\d])|(?<=。)/)
}

export function isCode(line: string): boolean {
  return FENCE.test(line.split('\n', 1)[0] ?? '')
}

function isRuleMark({ label, value }: Labelled): boolean {
  return label === 'rule' && RULE_MARK.test(value)
}

function labelLines(text: string): Labelled[] {
  const lines = text.split('\n').map(line => line.trimEnd())
  const labelled: Labelled[] = []
  for (let index = 0; index < lines.length; index++) {
    const [start, line] = [index, lines[index] ?? '']
    const fence = FENCE.exec(line)?.[1]
    if (fence)
      do index++
      while (index < lines.length && !lines[index]?.trimStart().startsWith(fence))
    const [, label, value = ''] =
      (line[0] === '#' ? HEADING.exec(line) : (FIELD.exec(line) ?? PLAIN_FIELD.exec(line))) ?? []
    labelled.push({ label: label?.toLowerCase(), value, text: lines.slice(start, index + 1).join('\n') })
  }
  return labelled
}
