import { cleanText, isoDate, oneLine, redact } from '../text'

export interface Decision {
  title: string
  what?: string
  why?: string
  /** It is a standing rule of the user. */
  rule?: boolean
}

export interface NewEntry extends Decision {
  /** The heading of an earlier entry. */
  replaces?: string
  /** How the rule that it replaces begins, where other entries have the same heading. */
  was?: string
  /** If it is a rule, nothing shows that the user asked for it. */
  proposed?: boolean
  /** The same entry was made earlier that day, so the heading has the time too. */
  repeated?: boolean
}

export interface Signature {
  /** The author's name. */
  by: string
  time: number | Date
  scrubPii: boolean
}

const HISTORY_MARKER = /^\s*<!--[ \t]*history:([^\n]*?)-->/i

/** A line that a reader could take for a heading, a fence or one of an entry's fields. */
const STRUCTURE =
  /^[ \t]*(?:#|```|~~~|[-=]+[ \t]*$|(?:[-*] )?\*{0,2}(?:by|date|author|decided(?: by)?|what|why|replaces|was|rule|status)\*{0,2}:)/im

const LABEL = /^(?:[-*] )?\*\*[^*\n]+(?::\*\*|\*\*:|\*\*$)/m

/** Whether a decision is marked as a rule, or titled as the original Squad titles one. */
export function setsRule({ title, rule }: Decision): boolean {
  return rule || /^\s*user directive\s*(?:$|[:—–(-])/i.test(title)
}

export function formatDecision(entry: NewEntry, { by, time, scrubPii }: Signature): string {
  const { what, why, proposed, repeated, replaces, was } = entry
  const [title, rule] = [oneLine(safe(entry.title, scrubPii)), setsRule(entry)]
  const field = (label: string, value: string = ''): string[] => {
    const text = safe(value, scrubPii)
    if (!text) return []
    const quoted = text.includes('\n') && (STRUCTURE.test(text) || (rule && LABEL.test(text)))
    return [quoted ? `**${label}:**\n${text.replace(/^/gm, '> ')}\n` : `**${label}:** ${text}`]
  }
  const date = repeated ? new Date(time).toISOString() : isoDate(Number(time))
  const heading = `### ${date}: ${title || 'Untitled decision'}`
  // Unmarked, a title with that word in it could be read as a rule.
  const mark = rule ? (proposed ? 'proposed' : 'yes') : /directive/i.test(title) ? 'no' : undefined
  const fields = { By: oneLine(by), Rule: mark, Replaces: replaces, Was: was, What: what, Why: why }
  return [heading, ...Object.entries(fields).flatMap(([name, value]) => field(name, value))].join('\n').trimEnd()
}

export function formatLearnings(learnings: readonly string[], { time, scrubPii }: Signature): string {
  const items = learnings
    .map(learning => oneLine(safe(learning, scrubPii)))
    .map(text => `- ${STRUCTURE.test(text) ? '\\' : ''}${text}`)
  return [`### ${isoDate(Number(time))}: Learnings`, ...items].join('\n')
}

export function historyMarker(id: string): string {
  return `<!-- history: ${id} -->`
}

/** Whose history an inbox file belongs to, if anyone's, and the rest of its text. */
export function readHistoryMarker(text: string): { owner?: string; body: string } {
  const match = HISTORY_MARKER.exec(text)
  return { owner: match?.[1]?.trim(), body: text.slice(match?.[0].length ?? 0).trim() }
}

/** The heading of the entry that this one replaces. */
export function readReplaces(text: string): string | undefined {
  return /^\*\*Replaces:\*\* (.+)$/m.exec(text.slice(0, 2000))?.[1]?.trim()
}

function safe(text: string, scrubPii: boolean): string {
  const printable = cleanText(text)
    .replace(/[\u2028\u2029]/g, '\n')
    .replace(/(?![\n\t])\p{Cc}/gu, '')
  return redact(printable, { scrubPii }).replaceAll('<!--', '&lt;!--').trim()
}
