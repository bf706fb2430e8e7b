import { dirname, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { isFile, relativePath } from '../../io/files'
import { isGeneratedPath } from '../../targets'
import { isData, slug, type Data } from '../../text'
import { idFault } from '../ids'
import { LIMITS } from '../limits'
import { looksLikePath } from '../load/prose'
import type { ConfigPath } from '../problems'

/** What each part of the translation gets. Paths are those of the config as it was written. */
export interface Context {
  root: string
  file: string
  warn(path: ConfigPath, message: string, hint?: string): void
  /** Records that the value at `path` in the result was written at `from`. */
  moved(path: ConfigPath, from: ConfigPath): void
}

export interface Entry {
  name: string
  fields: Data
  path: ConfigPath
}

/** The named entries of a list or a record. A bare string is an entry that has only a name. */
export function entriesOf({ warn }: Context, section: unknown, at: ConfigPath): Entry[] {
  const items: [string | number, unknown][] = Array.isArray(section)
    ? [...section.entries()]
    : Object.entries(isData(section) ? section : {})
  if (section && typeof section !== 'object') warn(at, 'must be a list. It is ignored.')
  return items.flatMap(([key, item]) => {
    const { id, name = id, ...fields } = isData(item) ? item : { name: item }
    const label = typeof key === 'string' ? key : name
    if (item && typeof label === 'string' && label.trim())
      return [{ name: label.trim().replace(/^@/, ''), fields, path: [...at, key] }]
    if (item) warn([...at, key], 'has no name. It is ignored.')
    return []
  })
}

/** An id for `name` that none of `taken` has in any letter case. */
export function freeId(name: string, taken: Iterable<string>, fallback: string): string {
  const used = new Set([...taken].map(id => id.toLowerCase()))
  const bare = slug(name).replace(/^[_-]+/, '')
  const stem = bare.slice(0, LIMITS.idChars - 4).replace(/-$/, '') || fallback
  let id = stem
  for (let number = 2; used.has(id) || idFault(id); number++) id = `${stem}-${number}`
  return id
}

/** The original took any string here. One that names a file, from the root or from the config, is read from it. */
export function proseOf({ root, file, warn }: Context, value: unknown, path: ConfigPath): unknown {
  if (Array.isArray(value) && value.every(line => typeof line === 'string')) return value.join('\n')
  if (typeof value !== 'string' || !looksLikePath(value.trim())) return value
  const places = [root, dirname(file)].map(folder => resolve(folder, value.trim().replaceAll('\\', '/')))
  if (places.some(place => isGeneratedPath(relativePath(root, place)))) {
    const hint = '`squad migrate` moves such text to a file of your own.'
    warn(path, `names ${value}, which build writes, so it cannot be a source too. It is ignored.`, hint)
    return undefined
  }
  const found = places.find(isFile)
  if (!found) warn(path, `there is no file ${value}. It is ignored.`)
  return found && pathToFileURL(found)
}

export function listOf(value: unknown): unknown[] {
  return value === undefined || value === null ? [] : [value].flat()
}
