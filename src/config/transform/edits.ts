import type { Node } from '@babel/types'

/** Puts `text` in the place of a stretch of the source. */
export interface Edit {
  start: number
  end: number
  text: string
}

/** Where a node stands: `key` is the field of `parent` that holds it. */
export interface Place {
  node: Node
  parent: Node
  key: string
}

export function replace({ start, end }: Pick<Node, 'start' | 'end'>, text: string): Edit {
  return { start: start ?? 0, end: end ?? 0, text }
}

export function insert(at: Node['start'], text: string): Edit {
  return replace({ start: at, end: at }, text)
}

/** Line breaks are kept, so that an error names the line that the user wrote. The edits must not overlap. */
export function applyEdits(source: string, edits: readonly Edit[]): string {
  let result = ''
  let done = 0
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    result += source.slice(done, start) + text + source.slice(start, end).replace(/[^\r\n\u2028\u2029]/g, '')
    done = end
  }
  return result + source.slice(done)
}
