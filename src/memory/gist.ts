// An entry is made of labelled parts, written as `**Why:** …` or as `## Why`. Few of them say what was decided.

interface Line {
  /** In lower case. */
  label?: string
  /** What follows the label. */
  value: string
  text: string
}

const FIELD = /^(?:[-*] )?\*\*([^*:\n]{1,40})(?::\*\*|\*\*:)[ \t]*(.*)$/
const PLAIN_FIELD = /^(by|date|author|status|what|why|rule):[ \t]*(.*)$/i
const HEADING = /^#{1,6}[ \t]+(?:\d+[.)] )?(.*?):?()$/
const DECIDED =
  /^(?:the |key |user )?(?:what|directives?|rules?|decisions?(?: made)?|policy|resolution|recommendations?)$/
const REASONS =
  /^(?:why|reason|rationale|context|background|problem|impact|implications?|consequences|alternatives|related|references|next steps|implementation|files)\b/
const RECORD =
  /^(?:(?:\w+ )?by|authors?|date|when|status|source|captured|(?:decision )?authority|replaces|was|issues?|pr|branch|commit|priority|timestamp)$/
const RULE_MARK = /^(yes|true|no|false|proposed)\W*$/i

/** The value of an entry's first field of this name, which is given in lower case. */
export function readField(text: string, name: string): string | undefined {
  return linesOf(text.slice(0, 2000)).find(({ label }) => label === name)?.value
}

/** What its `**Rule:**` field says of an entry. Agents also use that label for prose, which says nothing. */
export function readRuleMark(text: string): boolean | undefined {
  if (!/rule\**:/i.test(text)) return undefined
  const mark = linesOf(text).find(isRuleMark)
  return mark && /^(?:yes|true)/i.test(mark.value)
}

/** What was decided, without the heading, the signature and the reasons. Empty if the heading says it all. */
export function gist({ title, text }: { title: string; text: string }): string {
  const lines = linesOf(text)
    .slice(title ? 1 : 0)
    .filter(line => !isRuleMark(line) && !/^[\s*_=>-]*$/.test(line.text))
  const first = lines.findIndex(({ label = '' }) => DECIDED.test(label))
  let inReasons = false
  return lines
    .flatMap(({ label, value, text: line }, index) => {
      if (label === undefined) return inReasons ? [] : line
      if (RECORD.test(label) && value) return []
      if (DECIDED.test(label)) {
        inReasons = false
        return value || []
      }
      inReasons ||= REASONS.test(label) || index < first
      return inReasons ? [] : line.replace(/^#+[ \t]+(.*?):?$/, '$1:')
    })
    .join('\n')
}

function isRuleMark({ label, value }: Line): boolean {
  return label === 'rule' && RULE_MARK.test(value)
}

function linesOf(text: string): Line[] {
  let fenced = false
  return text.split('\n').map(raw => {
    const line = raw.trimEnd()
    if (/^\s*(?:```[^`]*$|~~~)/.test(line)) fenced = !fenced
    const [, label, value = ''] = (!fenced && (FIELD.exec(line) ?? PLAIN_FIELD.exec(line) ?? HEADING.exec(line))) || []
    return { label: label?.trim().toLowerCase(), value, text: line }
  })
}
