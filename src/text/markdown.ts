/** The user's text as inline Markdown that renders as that text, also inside a table cell or heading. */
export function plain(text: string): string {
  return text
    .trim()
    .replace(/[\\`*[\]<>|~]|&(?=#?\w+;)|_(?:(?<![\p{L}\p{N}]_)|(?![\p{L}\p{N}]))|#(?=#*$)/gu, '\\$&')
    .replace(/^[#+=-]/, '\\$&')
    .replace(/^(\d+)([.)])(?=\s|$)/, '$1\\$2')
    .replace(/\r\n?|\n/g, '<br>')
    .replace(/[\p{Cc}\u2028\u2029\uFEFF]/gu, character => `&#${character.codePointAt(0)};`)
}

/** Inline code that no backtick in `text` can close. */
export function code(text: string): string {
  const flat = text.replace(/\r\n?|\n/g, ' ')
  const ticks = '`'.repeat(longestRun(flat) + 1)
  const pad = /^`|`$/.test(flat) ? ' ' : ''
  return `${ticks}${pad}${flat}${pad}${ticks}`
}

/** Inline code in a table cell, where even a code span ends at a bare `|`. */
export function cellCode(text: string): string {
  return text.includes('\\|') || text.endsWith('\\') ? plain(text) : code(text).replaceAll('|', '\\|')
}

/** A code block that nothing in `text` can close. */
export function fenced(text: string, language: string = 'text'): string {
  const fence = '`'.repeat(Math.max(3, longestRun(text) + 1))
  return `${fence}${language}\n${text}\n${fence}`
}

/** Cells must be escaped already. Unpadded, since a model reads it and pays for each space. */
export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const row = (cells: readonly string[]): string => `| ${cells.map(cell => cell || '—').join(' | ')} |`
  return [row(header), `|${'---|'.repeat(header.length)}`, ...rows.map(row)].join('\n')
}

export type Part = string | false | undefined

/** Joins the parts that are there, with a blank line between them. */
export function paragraphs(...parts: Part[]): string {
  return parts.filter(Boolean).join('\n\n')
}

export function bullets(...items: Part[]): string {
  return items.flatMap(item => (item ? `- ${item}` : [])).join('\n')
}

/** Nothing, if there is nothing to put under the heading. */
export function section(title: string, ...parts: Part[]): string {
  const body = paragraphs(...parts)
  return body && `## ${title}\n\n${body}`
}

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0)
}
