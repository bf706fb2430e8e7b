import { stripVTControlCharacters } from 'node:util'
import type { Nodes, RootContent } from 'mdast'
import { fromMarkdown } from 'mdast-util-from-markdown'
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table'
import { gfmTable } from 'micromark-extension-gfm-table'
import { oneLine } from '../../text'
import { mendTables } from './mend'

/** A table's row or a list's item. Whoever finds a key for it marks it as used. */
export interface Row {
  cells: string[]
  source: string
  used?: boolean
}

/** A top-level part of a Markdown file. */
export interface Block {
  kind: RootContent['type']
  /** The headings above it, outermost first. */
  under: string[]
  /** Of a heading. */
  depth: number
  /** As it reads, without markup. */
  text: string
  source: string
  /** Of a table. */
  header: string[]
  rows: Row[]
  used?: boolean
}

const EMOJI = /[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{Regional_Indicator}✓✗]|\uFE0F|\u200D|\u20E3|\u200B/gu

/** The marks of a glob or of `__tests__/`, two of which Markdown would take for emphasis and drop. */
const GLOB_MARK = /(?<=\/)\*+(?![\w*`])|(?<![\w*`)\\])\*+(?=\/)|(?<![*\\])\*(?=\.[a-z{])|__(?=[a-z]+__\/)/g

export function readBlocks(markdown: string): Block[] {
  const text = mendTables(markdown)
  const sourceOf = ({ position }: Nodes): string => text.slice(position?.start.offset, position?.end.offset)
  const trail: { depth: number; text: string }[] = []
  // Noncharacters stand in for them, one for one, so that positions hold for the text as it was.
  const masked = text.replace(GLOB_MARK, marks => marks.replaceAll('*', '\uFDD0').replaceAll('_', '\uFDD1'))
  const { children } = fromMarkdown(masked, { extensions: [gfmTable()], mdastExtensions: [gfmTableFromMarkdown()] })
  return children.map((node): Block => {
    const depth = node.type === 'heading' ? node.depth : 0
    while (depth > 0 && (trail.at(-1)?.depth ?? 0) >= depth) trail.pop()
    const block: Block = {
      kind: node.type,
      under: trail.map(heading => heading.text),
      depth,
      text: textOf(node),
      source: sourceOf(node),
      header: [],
      rows: [],
    }
    if (depth > 0) trail.push({ depth, text: bare(block.text) })
    if (node.type === 'list')
      block.rows = node.children.map(item => ({ cells: [textOf(item)], source: sourceOf(item) }))
    if (node.type !== 'table') return block
    const rows = node.children.map(row => ({
      cells: row.children.map(cell => oneLine(textOf(cell))),
      source: sourceOf(row),
    }))
    const [header, ...body] = rows.filter((row, index) => index === 0 || row.cells.some(Boolean))
    return { ...block, header: header?.cells.map(bare) ?? [], rows: body }
  })
}

/** All that nobody used, as Markdown that fits under a `##` heading. Headings with nothing left under them go. */
export function leftOver(blocks: readonly Block[]): string {
  const kept = blocks.filter(block =>
    block.depth > 0 ? !block.used && bodyOf(blocks, block).some(isLeft) : isLeft(block),
  )
  const top = Math.min(...kept.map(({ depth }) => depth || Infinity))
  return kept
    .map(({ kind, depth, source, rows }) => {
      if (depth > 0)
        return `${'#'.repeat(Math.min(6, depth - top + 3))} ${oneLine(source.replace(/^#+|\n[=-]+\s*$/g, ''))}`
      if (!rows.some(row => row.used)) return source
      return [
        ...(kind === 'table' ? source.split('\n').slice(0, 2) : []),
        ...rows.flatMap(row => (row.used ? [] : row.source)),
      ].join('\n')
    })
    .join('\n\n')
}

/** Whether a block has text that nobody used. */
function isLeft({ used, depth, rows, kind }: Block): boolean {
  const hasUnusedRow = kind === 'table' || kind === 'list' ? rows.some(row => !row.used) : true
  return !used && depth === 0 && kind !== 'thematicBreak' && hasUnusedRow
}

/** The blocks under a heading, as far as the next of its rank. */
export function bodyOf(blocks: readonly Block[], heading: Block): Block[] {
  const rest = blocks.slice(blocks.indexOf(heading) + 1)
  const end = rest.findIndex(({ depth }) => depth > 0 && depth <= heading.depth)
  return end < 0 ? rest : rest.slice(0, end)
}

/** Marks the file's title as used, and returns it. */
export function takeTitle(blocks: readonly Block[]): string | undefined {
  const title = blocks.find(({ depth }) => depth > 0)
  if (title?.depth !== 1) return undefined
  title.used = true
  return bare(title.text)
}

/** One line without emoji. A dash or "n/a" that stands for nothing gives nothing. */
export function bare(text: string = ''): string {
  const visible = stripVTControlCharacters(text).normalize()
  const line = oneLine(visible.replace(EMOJI, ' ').replace(/\p{Cc}/gu, ' '))
  return /^(?:[-–—]*|n\/a|none)$/i.test(line) ? '' : line
}

/** A template's `{Name}` that nobody filled in. */
export function isPlaceholder(text: string = ''): boolean {
  return /^(?:\{[^}]*\}|\[[^\]]*\]|TBD)$/i.test(bare(text))
}

function textOf(node: Nodes): string {
  // `List<T>` is a tag to the parser and a word to its author.
  if (node.type === 'html')
    return /^<(?:!--|\/?(?:a|b|i|em|strong|code|span|sub|sup|img)\b)/i.test(node.value)
      ? ''
      : node.value.replace(/^<br\s*\/?>$/i, ', ')
  if (node.type === 'break') return '\n'
  if ('value' in node) return node.value.replaceAll('\uFDD0', '*').replaceAll('\uFDD1', '_')
  const isInline = ['paragraph', 'heading', 'tableCell', 'strong', 'emphasis', 'link'].includes(node.type)
  return 'children' in node ? node.children.map(textOf).join(isInline ? '' : '\n') : ''
}
