import yaml from 'js-yaml'
import { isData, type Data } from './data'
import { messageOf } from './errors'

export interface Frontmatter {
  data: Data
  body: string
  /** Why the block could not be read, if it could not. */
  error?: string
}

/** `more` is from `writeFields`, and comes last. */
export function writeFrontmatter(data: Data, comment?: string, more: string = ''): string {
  return `---\n${comment ? `# ${comment}\n` : ''}${writeFields(data)}${more}---\n`
}

/** Each value stays on one line, so that no text can end the block early. */
export function writeFields(data: Data): string {
  return yaml.dump(data, { skipInvalid: true, lineWidth: -1, noRefs: true, quotingType: '"', forceQuotes: true })
}

export function readFrontmatter(text: string): Frontmatter {
  const match = /^\s*---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/.exec(text)
  if (!match) return { data: {}, body: text }
  const body = text.slice(match[0].length)
  try {
    const data = yaml.load(match[1] ?? '', { schema: yaml.CORE_SCHEMA }) ?? {}
    // Prose between two horizontal rules is no frontmatter.
    return isData(data) ? { data, body } : { data: {}, body: text }
  } catch (error) {
    return { data: {}, body, error: messageOf(error).split('\n')[0] }
  }
}

/** A frontmatter list, written as a YAML list or with commas. */
export function listField(value: unknown): string[] {
  const items: unknown[] = typeof value === 'string' ? value.split(',') : Array.isArray(value) ? value : []
  return items.flatMap(item => textField(item) ?? [])
}

export function textField(value: unknown): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() || undefined : undefined
}
