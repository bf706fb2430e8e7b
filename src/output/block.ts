import { SquadError } from '../text'

// Build's marked part of .gitignore and .gitattributes. These functions take the file as Latin-1, so that the
// user's bytes come back as they were, whatever their encoding.

const START = '# >>> squadkit: managed by `squad build`'
const END = '# <<< squadkit'
const BLOCK = /(?<=^|^\xEF\xBB\xBF)# >>> squadkit.*\r?\n([^]*?)^# <<< squadkit.*(?:\r?\n)?/m

export function isBlockPath(path: string): boolean {
  return path === '.gitignore' || path === '.gitattributes'
}

/** The lines between the markers, or undefined if the file has no block. */
export function readBlock(path: string, text: string): string | undefined {
  if (text.includes('\0'))
    throw new SquadError(`${path} is saved as UTF-16, which git cannot read.`, 'Save it as UTF-8.')
  const block = BLOCK.exec(text)?.[1]
  if (block === undefined && /# (?:>>>|<<<) squadkit/.test(text)) {
    throw new SquadError(
      `${path} has only one of the two lines that mark squadkit's block.`,
      `Put "${START}" above the block and "${END}" below it, or delete the block.`,
    )
  }
  return block?.replaceAll('\r\n', '\n')
}

export function writeBlock(text: string, lines: string): string {
  const newline = text.includes('\r\n') ? '\r\n' : '\n'
  const block = `${START}\n${lines}${END}\n`.replaceAll('\n', newline)
  if (BLOCK.test(text)) return text.replace(BLOCK, () => block)
  const gap = text === '' ? '' : text.endsWith('\n') ? newline : newline.repeat(2)
  return text + gap + block
}
