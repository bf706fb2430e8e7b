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

/** A line that may be a heading or a fence, with the lines up to the next such. Most of a large log needs no closer look. */
interface Block {
  first: string
  lines: string[]
  /** Counted from 0. */
  start: number
  offset: number
  /** Whether its first line is part of a code block, and whether the others are. */
  fenced?: 'first' | 'all'
}

const BEFORE_BLOCK = /\n(?= {0,3}#{1,6}[ \t\u00A0]|[ \t]*(?:```|~~~))/
const HEADING = /^ {0,3}(#{1,6})[ \t\u00A0]+(\S.*)$/s
export const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/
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
  const found: Open[] = []
  const begin = (start: number, offset: number, heading?: Heading): Open => {
    const isTitle =
      titled &&
      heading?.level === 1 &&
      found.length < 3 &&
      found.every(({ size }) => size === 0) &&
      !/^decision:/i.test(heading.title)
    const group = !!heading && !heading.signed && (isTitle || GROUP.test(heading.title))
    const begun = { start, offset, heading, group, size: 0, outline: Infinity }
    found.push(begun)
    return begun
  }
  let previous = ''
  for (const block of toBlocks(text)) {
    const heading = block.fenced ? undefined : readHeading(block)
    let open = found.at(-1)
    if (!open || (heading && beginsEntry(heading, open))) {
      open = begin(block.start, block.offset, heading)
    } else if (heading) {
      open.group = false
      open.outline = Math.min(open.outline, heading.level)
    }
    if (block.fenced === 'all' || (open.heading && !open.group)) {
      open.size += block.lines.slice(heading ? 1 : 0).reduce((sum, line) => sum + line.trim().length, 0)
    } else {
      let offset = block.offset
      for (const [index, line] of block.lines.entries()) {
        const isText = index > 0 || !(heading ?? block.fenced)
        if (isText && offset > 0 && beginsNote(line, previous)) open = begin(block.start + index, offset)
        if (index > 0 || !heading) open.size += line.trim().length
        offset += line.length + 1
        previous = line
      }
    }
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

function readHeading({ first, lines }: Block): Heading | undefined {
  const match = HEADING.exec(first)
  if (!match?.[1] || !match[2]) return undefined
  const title = match[2].trimEnd().replace(/ #+$/, '')
  const signature = lines
    .slice(1, 6)
    .filter(line => SIGNATURE.test(line))
    .join(' ')
  const date = findDate(title) ?? findDate(signature)
  return { level: match[1].length, title, date, signed: !!date || !!signature }
}

function toBlocks(whole: string): Block[] {
  let [start, offset] = [0, 0]
  const blocks = whole.split(BEFORE_BLOCK).map((text): Block => {
    const lines = text.split('\n')
    const block = { first: lines[0] ?? '', lines, start, offset, fenced: undefined }
    start += lines.length
    offset += text.length + 1
    return block
  })
  markFenced(blocks)
  return blocks
}

/** A fence that its author did not close is a slip, and must not hide what was appended after it. */
function markFenced(blocks: readonly Block[]): void {
  const unclosed = new Set<string>()
  for (let index = 0; index < blocks.length; index++) {
    const opening = blocks[index]
    const fence = opening && FENCE.exec(opening.first)?.[1]
    if (!fence || unclosed.has(fence)) continue
    // The next code block would seem to close it, so a signed entry far inside gives it away.
    const quotesEntries = fence.length > 3 || /\b(?:md|markdown)\b/i.test(opening.first)
    const isOverrun = (block: Block): boolean =>
      !quotesEntries && block.start - opening.start > LONG_EXAMPLE && !!readHeading(block)?.signed
    let end = index + 1
    let last = blocks[end]
    while (last && !closes(fence, last.first.trim()) && !isOverrun(last)) last = blocks[++end]
    if (!last) {
      unclosed.add(fence)
    } else if (!isOverrun(last)) {
      for (const block of blocks.slice(index, end)) block.fenced = 'all'
      last.fenced = 'first'
      index = end
    }
  }
}

function closes(fence: string, line: string): boolean {
  return line.startsWith(fence) && /^(?:`+|~+)$/.test(line)
}
