import { statSync } from 'node:fs'
import { join } from 'node:path'
import { isFile, readBytes, readText } from '../io/files'
import { comparableText, PATHS, type CompiledFile } from '../model'
import { isGeneratedPath, isSharedPath } from '../targets'
import { compareText, decodeText, SquadError, unique } from '../text'
import { hasConflict } from './conflicts'
import { digest, formatManifest, hashText, parseManifest, type Hashes, type Manifest } from './manifest'
import { placePart } from './part'
import type { BuildRecord } from './record'
import { createResolver } from './target'
import { hasWording, saysTheSame, wordingOf } from './wording'

/**
 * Who gave a file the text that it has now. Only `build` can be replaced freely; `merge` and `original` (the
 * original Squad's build) are backed up first; `edit` and `stranger` (a file that build never wrote) need `--force`.
 */
export type Author = 'build' | 'merge' | 'original' | 'edit' | 'stranger'

export interface Change extends Pick<CompiledFile, 'path' | 'kind' | 'keys' | 'copy'> {
  /** Undefined for a file that is not there yet. */
  before?: string
  /** Undefined for a file that goes. */
  after?: string
  author: Author
}

/** Memory that follows an agent to its new id. */
export interface Move {
  from: string
  to: string
}

export interface Plan {
  changes: Change[]
  moves: Move[]
  manifest: Manifest
  /** How many generated files are right as they are. */
  unchanged: number
}

/** What it takes to get from the files on disk to `files`. Writes nothing. */
export function planWrites(
  root: string,
  files: readonly CompiledFile[],
  record: BuildRecord,
  moves: Move[] = [],
): Plan {
  const resolve = createResolver(root)
  // Nothing changes while this plans, so the disk is asked about a path once.
  const targets = new Map<string, string>()
  function resolveTarget(path: string): string {
    const target = targets.get(path) ?? resolve(path)
    targets.set(path, target)
    return target
  }

  const owned = files.filter(({ kind }) => kind !== 'seed')
  const manifest: Manifest = new Map(owned.map(({ path, content }) => [path, hashesFor(path, content, record)]))
  const stale = unique(record.manifests.flatMap(old => [...old.keys()])).filter(path => !manifest.has(path))
  // Two paths are one file through a link, or where the disk ignores letter case. Removing one then removes the other.
  const fileOf = (path: string): string => resolveTarget(path).toLowerCase()
  const twins = new Map(stale.map(path => [fileOf(path), path]))
  const wanted = byFile(owned, fileOf)

  const hashesOf = (path: string): Hashes[] =>
    record.manifests.flatMap(old => old.get(path) ?? old.get(twins.get(fileOf(path)) ?? path) ?? [])

  function authorOf(path: string, text: string, whole: string = text): Author {
    const hashes = hashesOf(path)
    if (text === '' || hashes.some(old => isAsBuilt(path, old, text))) return 'build'
    if (hashes.length === 0) return 'stranger'
    return hasConflict(text) || record.wasMerged(path, whole) ? 'merge' : 'edit'
  }

  function planPart({ path, content, keys }: Pick<CompiledFile, 'path' | 'keys'> & { content?: string }): Change[] {
    const target = resolveTarget(path)
    if (content === undefined && wanted.has(fileOf(path))) return []
    const before = readBytes(target)?.toString('latin1')
    const earlier = hashesOf(path).flatMap(({ entries }) => entries ?? [])
    const { after, block = '', entries, author } = placePart(path, before, content, earlier)
    const hashes = manifest.get(path)
    if (hashes) manifest.set(path, { ...hashes, entries })
    if (after === before) return []
    const whole = readText(target) ?? ''
    const ofEntries = author === 'edit' && record.wasMerged(path, whole) ? 'merge' : author
    return [{ path, kind: 'block', keys, before, after, author: ofEntries ?? authorOf(path, block, whole) }]
  }

  function planFile(file: CompiledFile): Change[] {
    const { path, content, kind, keys, copy } = file
    if (kind === 'block') return planPart(file)
    const target = resolveTarget(path)
    if (kind === 'seed')
      return isFile(target) || moves.some(({ to }) => to === path)
        ? []
        : [{ path, kind, after: content, author: 'build' }]
    const bytes = readBytes(target)
    const before = bytes && textOf(path, bytes)
    if (!bytes || before === undefined) return [{ path, kind, keys, copy, after: content, author: 'build' }]
    const hashes = hashesOf(path)
    const isSame = hashes.length > 0 ? saysTheSame(path, before, content) : before === content
    // What a formatter did stays until the config changes the file, or the two would undo each other for ever.
    const isCurrent = before === content || (isSame && hashes.some(old => old.text === manifest.get(path)?.text))
    if (isCurrent && isUsable(file, target, bytes) && !twins.has(fileOf(path))) return []
    return [{ path, kind, keys, copy, before, after: content, author: isSame ? 'build' : authorOf(path, before) }]
  }

  const removals = stale.flatMap((path): Change[] => {
    if (isSharedPath(path)) return planPart({ path })
    const bytes = readBytes(resolveTarget(path))
    const before = bytes && textOf(path, bytes)
    return before === undefined ? [] : [{ path, kind: 'generated', before, author: authorOf(path, before) }]
  })
  const writes = files.flatMap(planFile)
  const unchanged = owned.length - writes.filter(({ kind }) => kind !== 'seed').length
  resolveTarget(`${PATHS.scratch}/_`)
  const changes = [...removals.sort((a, b) => compareText(a.path, b.path)), ...writes, ...planManifest(root, manifest)]
  return { changes, moves, manifest, unchanged }
}

/** Throws if two paths are one file, and need different texts. */
function byFile(files: readonly CompiledFile[], fileOf: (path: string) => string): Map<string, CompiledFile> {
  const found = new Map(files.map(file => [fileOf(file.path), file]))
  for (const { path, content } of files) {
    const other = found.get(fileOf(path))
    if (other && other.content !== content && other.path.toLowerCase() !== path.toLowerCase())
      throw new SquadError(
        `${path} and ${other.path} are one file, and their hosts need different texts in it.`,
        'Put a copy in the place of the link.',
      )
  }
  return found
}

/** The changes that would lose what someone wrote. */
export function refusals(plan: Plan): Change[] {
  return plan.changes.filter(({ author }) => author === 'edit' || author === 'stranger')
}

/** Whether the generated files differ from the config. A missing seed is not drift: those files are the agents'. */
export function hasDrift({ changes, moves }: Plan): boolean {
  return moves.length > 0 || changes.some(({ kind }) => kind !== 'seed')
}

/** Finding the wording takes time, which a file that stays the same can save. */
function hashesFor(path: string, content: string, { manifests }: BuildRecord): Hashes {
  const text = digest(content)
  if (!hasWording(path)) return { text }
  return manifests.map(old => old.get(path)).find(old => old?.text === text && old.wording) ?? hashText(content)
}

function textOf(path: string, bytes: Buffer): string {
  return isGeneratedPath(path) ? decodeText(bytes) : comparableText(bytes)
}

/** Whether the text is what an earlier build wrote, formatted or not. */
function isAsBuilt(path: string, old: Hashes, text: string): boolean {
  return old.text === digest(text) || (hasWording(path) && old.wording === hashText(text).wording)
}

/** Hosts pass over a file in UTF-16, or with a byte order mark. Copilot takes the mark in all but JSON, and only squadkit reads `.squad`. */
function isUsable({ path, copy }: CompiledFile, target: string, [first]: Buffer): boolean {
  if (copy) return process.platform === 'win32' || copy.isExecutable === ((statSync(target).mode & 0o100) !== 0)
  const marks = /^\.github\/.*(?<!\.json)$/.test(path) ? [0xfe, 0xff] : [0xef, 0xfe, 0xff]
  return path.startsWith(`${PATHS.squad}/`) || !marks.includes(first ?? 0)
}

function planManifest(root: string, manifest: Manifest): Change[] {
  const before = readText(join(root, PATHS.manifest))
  const after = formatManifest(manifest)
  if (before === after || wordingOf(before ?? '') === wordingOf(after)) return []
  const author = !before || parseManifest(before) ? 'build' : 'merge'
  return [{ path: PATHS.manifest, kind: 'generated', before, after, author }]
}
