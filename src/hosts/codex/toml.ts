import { isData, isText, type Data } from '../../text'

// A library would write a prompt on one line, where no diff of it can be read, and has no form for a `-c` flag.

/** A value on one line. */
export function inline(value: unknown): string {
  if (isText(value)) return `"${escaped(value).replaceAll('"', '\\"').replaceAll('\n', '\\n')}"`
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`
  return isData(value) ? `{ ${pairs(value).join(', ')} }` : String(value)
}

/** A line for each key that has a value. */
export function pairs(data: Data): string[] {
  return Object.entries(data).flatMap(([key, value]) =>
    value === undefined ? [] : `${/^[\w-]+$/.test(key) ? key : inline(key)} = ${inline(value)}`,
  )
}

export function multiline(text: string): string {
  return `"""\n${escaped(text).replaceAll('"""', '""\\"')}\n"""`
}

function escaped(text: string): string {
  return text.replace(/\\|(?![\n\t])\p{Cc}/gu, found =>
    found === '\\' ? '\\\\' : `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}
