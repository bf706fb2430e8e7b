// squadkit's marked lines in a file of the user's. These work on the file's bytes as Latin-1 too, so that the user's
// part comes back as it was, whatever its encoding.

const BLOCK = /(?<=^|^\xEF\xBB\xBF)(?:#|<!--) >>> squadkit.*\r?\n([^]*?)^(?:#|<!--) <<< squadkit.*(?:\r?\n)?/m

/** The two lines that mark the block, as comments of the file's language. */
export function blockMarkers(path: string): [string, string] {
  const comment = (words: string): string => (path.endsWith('.md') ? `<!-- ${words} -->` : `# ${words}`)
  return [comment('>>> squadkit: managed by `squad build`'), comment('<<< squadkit')]
}

/** The lines between the markers, or undefined if there is no block. */
export function readBlock(text: string): string | undefined {
  return BLOCK.exec(text)?.[1]?.replaceAll('\r\n', '\n')
}

export function hasHalfBlock(text: string): boolean {
  return /(?:#|<!--) (?:>>>|<<<) squadkit/.test(text) && !BLOCK.test(text)
}

/** A new block goes last, after one line break of its own, so that `withoutBlock` can undo this to the byte. */
export function withBlock(path: string, text: string | undefined, lines: string): string {
  const newline = text?.includes('\r\n') ? '\r\n' : '\n'
  const [start, end] = blockMarkers(path)
  const block = `${start}\n${lines}${end}\n`.replaceAll('\n', newline)
  if (text === undefined) return block
  if (BLOCK.test(text)) return text.replace(BLOCK, () => block)
  // git's files never lose their block, and so can have an empty line before it.
  return (path.startsWith('.git') && /[^\n]$/.test(text) ? text + newline : text) + newline + block
}

/** Undefined if the block was all that the file held. */
export function withoutBlock(text: string): string | undefined {
  const match = BLOCK.exec(text)
  if (!match) return text
  const [before, after] = [text.slice(0, match.index), text.slice(match.index + match[0].length)]
  if (!before && !after) return undefined
  const newline = match[0].includes('\r\n') ? '\r\n' : '\n'
  const hasOurBreak = before.endsWith(after ? `\n${newline}` : newline)
  return (hasOurBreak ? before.slice(0, -newline.length) : before) + after
}
