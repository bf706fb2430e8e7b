import { parseTree, visit, type Node } from 'jsonc-parser'

// Edits of JSON that leave every other byte alone. `removeChild` undoes `addChild`, which the parser's own edits do not.

export function treeOf(text: string): Node {
  return parseTree(withoutMark(text), [], { allowTrailingComma: true }) as Node
}

/** With spaces for its byte order mark, so that offsets hold. */
export function withoutMark(text: string): string {
  return text.replace(/^\xEF\xBB\xBF/, '   ')
}

/** The value at `path`. Of two keys with one name, the last counts, as in `JSON.parse`. */
export function nodeAt(root: Node | undefined, path: readonly string[]): Node | undefined {
  return path.reduce(
    (node, key) =>
      node?.type === 'object'
        ? node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1]
        : undefined,
    root,
  )
}

/** What is between the brackets of a list or object, if that is only white space. */
export function blankInside(text: string, { offset, length }: Node): string | undefined {
  return /^\s*$/.exec(text.slice(offset + 1, offset + length - 1))?.[0]
}

export function withInside(text: string, { offset, length }: Node, inside: string): string {
  return splice(text, offset + 1, offset + length - 1, inside)
}

/** Adds to the end of a list, or with a `key`, of an object. */
export function addChild(text: string, parent: Node, value: unknown, key?: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n'
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const outer = /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', parent.offset) + 1))?.[0] ?? ''
  const written = `${key === undefined ? '' : `${JSON.stringify(key)}: `}${JSON.stringify(value, null, unit)}`
  const child = `\n${written}`.replaceAll('\n', newline + outer + unit)
  const last = parent.children?.at(-1)
  if (last) return splice(text, endOf(last), endOf(last), `,${child}`)
  if (blankInside(text, parent) !== undefined) return withInside(text, parent, child + newline + outer)
  return splice(text, parent.offset + 1, parent.offset + 1, child)
}

/** Takes out an item of a list, or a value with its key. Comments around it stay. */
export function removeChild(text: string, value: Node): string {
  const child = value.parent?.type === 'property' ? value.parent : value
  const siblings = child.parent?.children ?? []
  const previous = siblings[siblings.indexOf(child) - 1]
  const code = withoutComments(text)
  const before = text.slice(0, child.offset)
  // The line break after a comment is what ends it.
  const isAfterComment = code.slice(0, child.offset).trimEnd().length < before.trimEnd().length
  const [start, end] = [isAfterComment ? child.offset : before.trimEnd().length, endOf(child)]
  if (previous) {
    const comma = code.indexOf(',', endOf(previous))
    return splice(splice(text, start, end, ''), comma, comma + 1, '')
  }
  const gap = /^\s*(?=,)/.exec(code.slice(end))?.[0].length
  return splice(gap === undefined ? text : splice(text, end + gap, end + gap + 1, ''), start, end, '')
}

/** With spaces in their place. The parser's `stripComments` moves the offsets. */
function withoutComments(text: string): string {
  let code = withoutMark(text)
  visit(
    code,
    { onComment: (offset, length) => void (code = splice(code, offset, offset + length, ' '.repeat(length))) },
    { allowTrailingComma: true },
  )
  return code
}

function endOf({ offset, length }: Node): number {
  return offset + length
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end)
}
