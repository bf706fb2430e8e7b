import yaml from 'js-yaml'
import { orUndefined, readFrontmatter } from '../text'

/** What opens a line of Markdown, and a line that only draws: a rule, an underline or the top of a table. */
const MARKERS = /^(?:[ \t]*(?:>|(?:[-*+]|\d+[.)]|#+)(?=\s|$)))+|^[-=*_|: \t]+$/gm
/** In prose, code in a line counts whole. Emphasis, escapes, cell borders and quotes do not count. */
const PROSE_TOKENS = /`[^`]+`|[\p{L}\p{N}]+|[^\s\\*_|'"]/gu
const CODE_TOKENS = /[\p{L}\p{N}]+|[^\s\\'"(){},;]/gu

/** Whether `wordingOf` understands the file. In a script, a space or a quote can be the whole edit. */
export function hasWording(path: string): boolean {
  return /\.(?:md|json|toml)$|(?:\/workflows\/[^/]+|^\.squad\/presets)\.yml$/.test(path)
}

/** Whether two texts of a file differ only in what a formatter changes. */
export function saysTheSame(path: string, one: string, other: string): boolean {
  return one === other || (hasWording(path) && wordingOf(one) === wordingOf(other))
}

/** What JSON, a workflow or Markdown says, apart from how it is laid out. A formatter leaves this the same. */
export function wordingOf(text: string): string {
  const json = /^[{[]/.test(text) && orUndefined((): unknown => JSON.parse(text))
  if (json) return JSON.stringify(json)
  const workflow = text.startsWith('# Generated') && orUndefined(() => yaml.load(text, { schema: yaml.CORE_SCHEMA }))
  if (workflow) return dataWording(workflow, text)
  const { data, body } = text.startsWith('---\n') ? readFrontmatter(text) : { data: {}, body: text }
  // Fenced code is formatted as code of its language.
  const parts = body
    .split(/^[ \t>]*(?:`{3,}|~{3,})/m)
    .map((part, index) => (index % 2 === 0 ? proseTokens(part) : codeTokens(part)).join(' '))
  return [dataWording(data, text.slice(0, text.length - body.length)), ...parts].join('\n')
}

function codeTokens(text: string): string[] {
  return text.match(CODE_TOKENS) ?? []
}

function proseTokens(text: string): string[] {
  return (text.replace(MARKERS, '').match(PROSE_TOKENS) ?? []).map(token => token.replace(/\s+/g, ' '))
}

/** The tokens are for the comments, which the data lacks. */
function dataWording(data: unknown, source: string): string {
  return `${orUndefined(() => JSON.stringify(data))} ${codeTokens(source).join(' ')}`
}
