// Finds the entries in a log as people and agents write it. Heading levels alone do not tell: a `### <date>` entry
// often goes on with `## Rationale`. This scans lines, since a Markdown parser takes seconds on a large log.

export interface Entry {
  /** Its heading, or empty for text that has none. */
  title: string
  /** As `2026-03-02`. */
  date?: string
  /** Counted from 1. An entry runs up to the next one. */
  line: number
  text: string
  /** The heading of the log or of a group of entries, with nothing of its own to say. */
  bare: boolean
}

interface Heading {
  level: number
  title: string
  date?: string
  /** A date or an author shows that it begins an entry. */
  signed: boolean
}

interface Open {
  start: number
  /** In characters. */
  offset: number
  heading?: Heading
  /** Whether the heading is that of the log or of a group. */
  group: boolean
  size: number
  /** The level of the entry's highest section. */
  outline: number
}

const HEADING = /^ {0,3}(#{1,6})[ \t\u00A0]+(\S.*)$/s
const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/
const DATE = /(?<!\d)((?:19|20)\d\d)[-/.](0[1-9]|1[0-2])[-/.](0[1-9]|[12]\d|3[01])(?!\d)/
const SIGNATURE = /^(?:[-*] )?\*{0,2}(?:date|by|author|decided(?: by)?)\*{0,2}:/i
const ITEM = /^(?:[-*+]|\d+[.)]|📌) /u
const GROUP = /^(?:(?:active|team|squad|key|recent) )?(?:decisions? log|decisions|learnings|history|updates)$/i
const LOG_WORD = /decision|history|learnings|updates|context|archive/i
const SECTION =
  /^(?:decision|context|rationale|what|why|impact|consequences|summary|problem|solution|background|status|implementation|pattern|related|references|alternatives(?: considered)?|next steps|open questions|trade-?offs|notes|outcome|conclusion):?$/i

/** Past this size, a subheading is more likely the next entry. */
const LONG_ENTRY = 8000
/** In lines. */
const LONG_EXAMPLE = 30

/** Every line of `text`, which has `\n` line endings, is in exactly one entry. In a `titled` file, a leading `#` heading names the file. */
export function parseEntries(text: string, titled: boolean = true): Entry[] {
  const lines = text.split('\n')
  const fenced = fencedLines(lines)
  const found: Open[] = []
  let open: Open | undefined
  let read = 0
  // A large log has tens of thousands of lines, and is read once by a cold process, in which an iterator is slow.
  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? ''
    const heading = fenced[index] ? undefined : readHeading(lines, index)
    const loose = !heading && !fenced[index] && (!open?.heading || open.group) && beginsNote(line, lines[index - 1])
    if (!open || loose || (heading && beginsEntry(heading, open))) {
      const isTitle =
        titled &&
        heading?.level === 1 &&
        found.length < 3 &&
        found.every(({ size }) => size === 0) &&
        !/^decision:/i.test(heading.title)
      const group = !!heading && !heading.signed && (isTitle || GROUP.test(heading.title))
      open = { start: index, offset: read, heading, group, size: 0, outline: Infinity }
      found.push(open)
    } else if (heading) {
      open.group = false
      open.outline = Math.min(open.outline, heading.level)
    }
    if (!heading) open.size += line.trim().length
    read += line.length + 1
  }
  return found.map(({ start, offset, heading, group }, index) => {
    const body = text.slice(offset, found[index + 1]?.offset).trimEnd()
    return {
      title: heading?.title ?? '',
      date: heading ? heading.date : findDate(body.slice(0, 40)),
      line: start + 1,
      text: body,
      bare: (group && LOG_WORD.test(heading?.title ?? '')) || /^[\s*_=-]*$/.test(body),
    }
  })
}

export function findDate(text: string): string | undefined {
  return DATE.exec(text)?.slice(1).join('-')
}

function beginsEntry(heading: Heading, open: Open): boolean {
  if (!open.heading) return true
  if (SECTION.test(heading.title)) return open.group && GROUP.test(open.heading.title)
  if (heading.signed || open.group || open.size > LONG_ENTRY) return true
  if (heading.level > open.heading.level) return open.size === 0 && open.outline === Infinity && !open.heading.signed
  // A document pasted under an entry's heading brings sections that outrank it.
  const pasted = open.outline < open.heading.level && heading.level >= open.outline
  return !pasted || (heading.level === open.heading.level && !/^\d+[.)]/.test(heading.title))
}

/** Outside any entry's heading, each paragraph and each list item stands alone. */
function beginsNote(line: string, previous: string = ''): boolean {
  return (
    /^\S/.test(line) && (!previous.trim() || ITEM.test(line) || HEADING.test(previous) || !!findDate(line.slice(0, 12)))
  )
}

function readHeading(lines: readonly string[], index: number): Heading | undefined {
  const line = lines[index] ?? ''
  if (line[0] !== '#' && line[0] !== ' ') return undefined
  const match = HEADING.exec(line)
  const [marks, rest] = [match?.[1], match?.[2]]
  if (!marks || !rest) return undefined
  const title = rest.trimEnd().replace(/ #+$/, '')
  const signature: string[] = []
  for (const below of lines.slice(index + 1, index + 6)) {
    if (HEADING.test(below)) break
    if (SIGNATURE.test(below)) signature.push(below)
  }
  const date = findDate([title, ...signature].join(' '))
  return { level: marks.length, title, date, signed: !!date || signature.length > 0 }
}

/** A fence that its author did not close is a slip, and must not hide what was appended after it. */
function fencedLines(lines: readonly string[]): Uint8Array {
  const fenced = new Uint8Array(lines.length)
  const unclosed = new Set<string>()
  for (let start = 0; start < lines.length; start++) {
    const fence = FENCE.exec(lines[start] ?? '')?.[1]
    if (!fence || unclosed.has(fence)) continue
    // The next code block would seem to close it, so a signed entry far inside gives it away.
    const quotesEntries = fence.length > 3 || /\b(?:md|markdown)\b/i.test(lines[start] ?? '')
    const isOverrun = (at: number): boolean =>
      !quotesEntries && at - start > LONG_EXAMPLE && !!readHeading(lines, at)?.signed
    let end = start + 1
    while (end < lines.length && !closes(fence, lines[end]?.trim() ?? '') && !isOverrun(end)) end++
    if (end === lines.length) {
      unclosed.add(fence)
    } else if (!isOverrun(end)) {
      fenced.fill(1, start, end + 1)
      start = end
    }
  }
  return fenced
}

function closes(fence: string, line: string): boolean {
  return line.startsWith(fence) && /^(?:`+|~+)$/.test(line)
}
