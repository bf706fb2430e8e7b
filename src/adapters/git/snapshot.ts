import { createHash } from 'node:crypto'
import { copyFileSync, existsSync, lstatSync, statSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { GITLINK, MAX_CHANGE_BYTES, MAX_FILE_BYTES, UNREAD, type FileChange } from '../../runtime/ports'
import { orUndefined, unique } from '../../text'
import { createGit, fields, withIndex, type Git } from './git'
import { readRawDiff } from './trees'

/** A worktree with the folder in which git keeps its index and HEAD. */
export interface Checkout {
  folder: string
  gitDir: string
  git: Git
}

export interface Snapshot {
  /** An index with every file that git does not ignore, as it is on the disk. */
  env: { GIT_INDEX_FILE: string }
  /** What differs and is not in there: files too large to read, nested repositories, and edits inside submodules. */
  unread: FileChange[]
}

/** So that small edits are still seen beside a large tree that `setup` has left. */
const ALWAYS_READ = 1_000_000

/** Works on a copy of the index, which spares git from hashing every file, and leaves what is staged alone. */
export function withSnapshot<T>(checkout: Checkout, use: (snapshot: Snapshot) => Promise<T>): Promise<T> {
  const { folder, gitDir, git } = checkout
  return withIndex(async env => {
    const index = join(gitDir, 'index')
    if (existsSync(index)) copyIndex(index, env.GIT_INDEX_FILE)
    else await git(['read-tree', 'HEAD'], { env })
    const changed = await listChanged(checkout, env)
    const skipped = await findUnreadable(checkout, env, changed)
    if (changed.length > 0)
      await git(['add', '--all', '--sparse', '--', '.', ...skipped.map(({ path }) => `:(exclude,literal)${path}`)], {
        env,
      })
    const edited = existsSync(join(folder, '.gitmodules')) ? await findEditedSubmodules(checkout, env) : []
    return use({ unread: [...skipped, ...edited], env })
  })
}

/** git compares each file's time with the index's own, to know which entries it can trust. */
export function copyIndex(from: string, to: string): void {
  const { atime, mtimeMs } = statSync(from)
  copyFileSync(from, to)
  utimesSync(to, atime, Math.floor(mtimeMs / 1000))
}

/** The files that `git add` would read. One that git was told to overlook is looked at again, unless it is absent from a sparse checkout. */
async function listChanged({ folder, git }: Checkout, env: NodeJS.ProcessEnv): Promise<string[]> {
  const listed = fields(await git(['ls-files', '-v', '-z', '-cmo', '--exclude-standard'], { env }))
  const tagged = (tag: RegExp): string[] => listed.filter(line => tag.test(line)).map(line => line.slice(2))
  const overlooked = tagged(/^[hsS]/).filter(path => existsSync(join(folder, path)))
  if (overlooked.length > 0) {
    // Entered anew, they lose the flag, and the times by which git could take them for unchanged.
    const paths = new Set(overlooked)
    const entries = fields(await git(['ls-files', '--stage', '-z'], { env }))
    const input = entries.filter(entry => paths.has(entry.slice(entry.indexOf('\t') + 1))).join('\0')
    await git(['update-index', '-z', '--index-info'], { env, input })
  }
  return unique([...tagged(/^[C?M]/), ...overlooked])
}

/** Nested repositories, which git lists as folders, and what is past the limits. Git LFS keeps its files out of the commit. */
async function findUnreadable(
  { folder, git }: Checkout,
  env: NodeJS.ProcessEnv,
  paths: string[],
): Promise<FileChange[]> {
  const nested = paths
    .filter(path => path.endsWith('/'))
    .map(path => ({ path: path.slice(0, -1), mode: GITLINK, blob: UNREAD }))
  const large = paths
    .map(path => ({ path, bytes: orUndefined(() => lstatSync(join(folder, path)).size) ?? 0 }))
    .filter(({ bytes }) => bytes > ALWAYS_READ)
  if (large.length === 0) return nested
  const input = large.map(({ path }) => path).join('\0')
  const filters = (await git(['check-attr', '-z', '--stdin', 'filter'], { env, input })).split('\0')
  const plain = large.filter((_, index) => filters[3 * index + 2] !== 'lfs')
  const total = plain.reduce((sum, { bytes }) => sum + (bytes > MAX_FILE_BYTES ? 0 : bytes), 0)
  const skipped = plain.filter(({ bytes }) => bytes > MAX_FILE_BYTES || total > MAX_CHANGE_BYTES)
  return [...nested, ...skipped.map(({ path, bytes }) => ({ path, bytes, mode: '100644', blob: UNREAD + bytes }))]
}

/** Such edits show only against the working tree. The stand-in for the blob tells one set of them from another. */
async function findEditedSubmodules({ folder, git }: Checkout, env: NodeJS.ProcessEnv): Promise<FileChange[]> {
  const dirty = readRawDiff(
    await git(['diff-files', '--raw', '-z', '--no-abbrev', '--ignore-submodules=none'], { env }),
  )
  const describe = async ({ path, mode }: FileChange): Promise<FileChange> => {
    const inside = createGit(join(folder, path))
    const status = await inside(['--no-optional-locks', 'status', '--porcelain'])
    const edits = await inside(['diff-index', '--patch', '--no-ext-diff', 'HEAD', '--'])
    return {
      path,
      mode,
      blob:
        UNREAD +
        createHash('sha256')
          .update(status + edits)
          .digest('hex'),
    }
  }
  return Promise.all(dirty.filter(({ mode }) => mode === GITLINK).map(describe))
}
