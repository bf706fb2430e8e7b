// A log keeps the encoding and line endings that it has. These functions work on its bytes, so none is ever changed.

type Encoding = 'bytes' | 'utf-16le' | 'utf-16be'

export function byteOrderMark(log: Buffer): Buffer {
  if (encodingOf(log) !== 'bytes') return log.subarray(0, 2)
  return log.subarray(0, log.toString('latin1', 0, 3) === '\xEF\xBB\xBF' ? 3 : 0)
}

/** The offset at which each line of the decoded text begins. */
export function lineOffsets(log: Buffer): number[] {
  const width = encodingOf(log) === 'bytes' ? 1 : 2
  const breaks = codeUnits(log).matchAll(/\r+\n?|\n/g)
  return [byteOrderMark(log).length, ...Array.from(breaks, match => (match.index + match[0].length) * width)]
}

/** The bytes that add `text` to `log`, after a blank line. */
export function encodeAddition(log: Buffer, text: string): Buffer {
  const units = codeUnits(log)
  const gap = units === '' || /\n\r?\n$/.test(units.slice(-3)) ? '' : units.endsWith('\n') ? '\n' : '\n\n'
  const addition = `${gap}${text}\n`.replaceAll('\n', units[units.lastIndexOf('\n') - 1] === '\r' ? '\r\n' : '\n')
  const encoding = encodingOf(log)
  if (encoding === 'bytes') return Buffer.from(addition)
  const wide = Buffer.from(addition, 'utf16le')
  // A stray odd byte would shift every character after it.
  return Buffer.concat([Buffer.alloc(log.length % 2), encoding === 'utf-16be' ? wide.swap16() : wide])
}

function encodingOf(log: Buffer): Encoding {
  const start = log.toString('hex', 0, 2)
  return start === 'fffe' ? 'utf-16le' : start === 'feff' ? 'utf-16be' : 'bytes'
}

function codeUnits(log: Buffer): string {
  const encoding = encodingOf(log)
  if (encoding === 'bytes') return log.toString('latin1')
  const even = Buffer.from(log.subarray(0, log.length - (log.length % 2)))
  return (encoding === 'utf-16be' ? even.swap16() : even).toString('utf16le')
}
