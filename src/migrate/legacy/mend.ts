const RULER = /^\s*\|?\s*:?[-–—]+:?\s*(?:\|\s*:?[-–—]+:?\s*)*\|?\s*$/
const GAP = /^\s*(?:<!--.*-->\s*)?$/
const FENCE = /^\s*(`{3,}|~{3,})/

/**
 * Tables as people leave them, made into tables that a parser takes: blank lines or comments between rows, text that
 * touches the table, an indent, and a ruler that is missing or has not kept up with the columns.
 */
export function mendTables(text: string): string {
  const lines = text.split('\n')
  const mended: string[] = []
  const isRuler = (index: number): boolean => lines[index]?.includes('|') === true && RULER.test(lines[index] ?? '')
  const isRow = (index: number): boolean => /^\s*\|/.test(lines[index] ?? '')
  const pastGap = (from: number): number => {
    let index = from
    while (index < lines.length && GAP.test(lines[index] ?? '')) index++
    return index
  }
  let fence: string | undefined

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] ?? ''
    const mark = FENCE.exec(line)?.[1]
    if (mark && (!fence || mark.startsWith(fence))) fence = fence ? undefined : mark
    const ruler = line.includes('|') ? pastGap(index + 1) : index
    const isHeader = line.includes('|') && (isRuler(ruler) || (isRow(index) && isRow(index + 1)))
    if (fence || mark || !isHeader) {
      mended.push(line)
      continue
    }

    const rows: string[] = []
    const comments: string[] = []
    if (isRuler(ruler)) index = ruler
    for (;;) {
      const next = pastGap(index + 1)
      const continues = next === index + 1 ? lines[next]?.includes('|') && !lines[next]?.startsWith('#') : isRow(next)
      if (!continues || isRuler(next + 1)) break
      comments.push(...lines.slice(index + 1, next).filter(gap => gap.trim()))
      if (!isRuler(next)) rows.push(lines[next]?.trim() ?? '')
      index = next
    }
    mended.push('', line.trim(), `|${'---|'.repeat(cellCount(line))}`, ...rows, '', ...comments)
  }
  return mended.join('\n')
}

function cellCount(row: string): number {
  const unescaped = row.trim().replace(/\\./g, '_')
  return unescaped.replace(/^\||\|$/g, '').split('|').length
}
