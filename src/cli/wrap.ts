import { fits } from './width'

/** A word, or a command in backticks, which has to stay whole to be copied. */
const PIECE = /\s*(?:`[^`]*`|\S)+/g

/** Breaks lines between words, to fit a terminal of `width` columns. A pipe has no width, and gets the text as it is. */
export function wrap(text: string, width: number | undefined): string {
  if (!width) return text
  return text.replace(/^.+$/gm, line => {
    const margin = /^ +/.exec(line)?.[0] ?? '  '
    const rows: string[] = []
    let row = ''
    for (const piece of line.match(PIECE) ?? []) {
      if (row && !fits(row + piece, width)) {
        rows.push(row)
        row = margin + piece.trimStart()
      } else row += piece
    }
    return [...rows, row].join('\n')
  })
}
