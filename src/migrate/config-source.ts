import { CONFIG_FILE } from '../config/load/find'
import { looksLikePath, mapProse, trimLines } from '../config/load/prose'
import type { LayerConfig } from '../config/schema'
import { cleanText, isData, own, quote, slug } from '../text'

const WIDTH = 120

/** The order in which a person would read the sections. Any others follow. */
const ORDER = [
  'hosts',
  'team',
  'defaults',
  'coordinator',
  'agents',
  'humans',
  'routing',
  'skills',
  'ceremonies',
  'casting',
]

const FILE_NAMES: Record<string, string> = { team: 'project', agents: 'charters' }

export interface ConfigSource {
  /** The config and the Markdown files that it points to, by path. */
  files: Map<string, string>
  /** The config as it will read back. */
  config: LayerConfig
}

/** Writes a config as TypeScript. Every value is a literal, so nothing in it can run. `isFree` says where prose may go. */
export function writeConfig(given: LayerConfig, isFree: (path: string, text: string) => boolean): ConfigSource {
  const files = new Map<string, string>()
  const config = mapProse(given, prose => trimLines(cleanText(String(prose))))
  const pointing = mapProse(config, (prose, [section = '', id, field]) => {
    const text = String(prose)
    const isShort = text.length < 80 && !text.includes('\n') && section !== 'agents' && section !== 'skills'
    // A text file can hold neither a NUL nor half a surrogate pair.
    if ((!text || isShort || text.includes('\0') || /\p{Cs}/u.test(text)) && !looksLikePath(text)) return text
    const stem = `squad/${own(FILE_NAMES, section) ?? section}${field ? `/${slug(id ?? '')}` : ''}`
    let path = `${stem}.md`
    for (let number = 2; files.has(path) || !isFree(path, `${text}\n`); number++) path = `${stem}-${number}.md`
    files.set(path, `${text}\n`)
    return `./${path}`
  })
  const rank = (key: string): number => (ORDER.includes(key) ? ORDER.indexOf(key) : ORDER.length)
  const sections = Object.entries(pointing)
    .filter(([, value]) => !isBlank(value))
    .sort(([a], [b]) => rank(a) - rank(b))
  files.set(
    CONFIG_FILE,
    `import { defineSquad } from 'squadkit'\n\nexport default defineSquad(${literal(Object.fromEntries(sections), '', Infinity)})\n`,
  )
  return { files, config }
}

/** On one line if that fits after `used` characters. */
function literal(value: unknown, indent: string, used: number): string {
  if (typeof value === 'string') return quote(value)
  if (value instanceof RegExp) return String(value)
  if (!Array.isArray(value) && !isData(value)) return JSON.stringify(value)
  const inner = `${indent}  `
  const entries: [string, unknown][] = Array.isArray(value)
    ? value.map(item => ['', item])
    : Object.entries(value)
        .filter(([, item]) => item !== undefined)
        .map(([key, item]) => [`${keyOf(key)}: `, item])
  const items = entries.map(([key, item]) => key + literal(item, inner, inner.length + key.length))
  const [open, close] = Array.isArray(value) ? ['[', ']'] : ['{', '}']
  const flat =
    Array.isArray(value) || items.length === 0 ? `${open}${items.join(', ')}${close}` : `{ ${items.join(', ')} }`
  const isCollection =
    entries.some(([, item]) => isData(item)) &&
    indent.length <= 4 &&
    entries.every(([, item]) => typeof item === 'object')
  if (items.length === 0 || (!isCollection && !flat.includes('\n') && used + flat.length < WIDTH)) return flat
  const lines = Array.isArray(value) && !isCollection ? fill(items, WIDTH - inner.length) : items
  return `${open}\n${lines.map(line => `${inner}${line},\n`).join('')}${indent}${close}`
}

function fill(items: readonly string[], width: number): string[] {
  const lines: string[] = []
  for (const item of items)
    lines.push(lines.length > 0 && `${lines.at(-1)}, ${item},`.length <= width ? `${lines.pop()}, ${item}` : item)
  return lines
}

/** As a plain key, `__proto__` would set the prototype. */
function keyOf(key: string): string {
  if (key === '__proto__') return `[${quote(key)}]`
  return /^[a-z_$][\w$]*$/i.test(key) ? key : quote(key)
}

/** A section that sets nothing. An entry that sets nothing, such as `retro: {}`, still declares something. */
function isBlank(section: unknown): boolean {
  const isNothing = (value: unknown): boolean => value === undefined || (Array.isArray(value) && value.length === 0)
  return section === undefined || (isData(section) && Object.values(section).every(isNothing))
}
