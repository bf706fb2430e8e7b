import { join } from 'node:path'
import { isFile, readBytes, readText } from '../io/files'
import { PATHS, type CompiledFile } from '../model'
import { compareText, unique } from '../text'
import { isBlockPath, readBlock, writeBlock } from './block'
import { hasConflict } from './conflicts'
import { formatManifest, hashText, parseManifest, type Manifest } from './manifest'
import type { BuildRecord } from './record'
import { createResolver } from './target'

/**
 * Who gave a file the text that it has now. Only `build` can be replaced freely; `merge` and `original` (the
 * original Squad's build) are backed up first; `edit` and `stranger` (a file that build never wrote) need `--force`.
 */
export type Author = 'build' | 'merge' | 'original' | 'edit' | 'stranger'

export interface Change {
  path: string
  kind: CompiledFile['kind']
  /** Undefined for a file that is not there yet. */
  before?: string
  /** Undefined for a file that goes. */
  after?: string
  author: Author
  keys?: string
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
  const resolveTarget = createResolver(root)
  const owned = files.filter(({ kind }) => kind !== 'seed')
  const manifest: Manifest = new Map(owned.map(({ path, content }) => [path, hashText(content)]))
  const stale = unique(record.manifests.flatMap(old => [...old.keys()])).filter(
    path => !manifest.has(path) && !isBlockPath(path),
  )
  // Where the disk ignores letter case, removing `Lead/charter.md` also removes `lead/charter.md`.
  const twins = new Map(stale.map(path => [path.toLowerCase(), path]))

  function authorOf(path: string, text: string, whole: string = text): Author {
    const hashes = record.manifests.flatMap(
      old => old.get(path) ?? old.get(twins.get(path.toLowerCase()) ?? path) ?? [],
    )
    if (text === '' || hashes.includes(hashText(text))) return 'build'
    if (hashes.length === 0) return 'stranger'
    return hasConflict(text) || record.wasMerged(path, whole) ? 'merge' : 'edit'
  }

  function planFile({ path, content, kind, keys }: CompiledFile): Change[] {
    const target = resolveTarget(path)
    if (kind === 'block') {
      const before = readBytes(target)?.toString('latin1')
      const block = readBlock(path, before ?? '')
      if (block === content) return []
      const author = authorOf(path, block ?? '', readText(target))
      return [{ path, kind, before, after: writeBlock(before ?? '', content), author }]
    }
    if (kind === 'seed')
      return isFile(target) || moves.some(({ to }) => to === path)
        ? []
        : [{ path, kind, after: content, author: 'build' }]
    const before = readText(target)
    if (before === content && !twins.has(path.toLowerCase())) return []
    return [{ path, kind, keys, before, after: content, author: authorOf(path, before ?? '') }]
  }

  const removals = stale.flatMap((path): Change[] => {
    const before = readText(resolveTarget(path))
    return before === undefined ? [] : [{ path, kind: 'generated', before, author: authorOf(path, before) }]
  })
  const writes = files.flatMap(planFile)
  const unchanged = owned.length - writes.filter(({ kind }) => kind !== 'seed').length
  resolveTarget(`${PATHS.scratch}/_`)
  const changes = [...removals.sort((a, b) => compareText(a.path, b.path)), ...writes, ...planManifest(root, manifest)]
  return { changes, moves, manifest, unchanged }
}

/** The changes that would lose what someone wrote. */
export function refusals(plan: Plan): Change[] {
  return plan.changes.filter(({ author }) => author === 'edit' || author === 'stranger')
}

/** Whether the generated files differ from the config. A missing seed is not drift: those files are the agents'. */
export function hasDrift({ changes, moves }: Plan): boolean {
  return moves.length > 0 || changes.some(({ kind }) => kind !== 'seed')
}

function planManifest(root: string, manifest: Manifest): Change[] {
  const before = readText(join(root, PATHS.manifest))
  const after = formatManifest(manifest)
  if (before === after) return []
  const author = !before || parseManifest(before) ? 'build' : 'merge'
  return [{ path: PATHS.manifest, kind: 'generated', before, after, author }]
}
