import { spawnSync } from 'node:child_process'
import { existsSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { basename, join, resolve } from 'node:path'
import { listFolder, makeFolder, readIfFile, readText } from '../../io/files'
import type { Worktree } from '../../runtime/ports'
import { orUndefined, SquadError } from '../../text'
import { findFooting } from './footing'
import { createGit, fields, type Git } from './git'
import { KNOWN_TIPS } from './history'
import { sandboxFolder } from './home'
import { mark, putBack, unmark } from './mark'
import { mergeOnto } from './merge'
import { withSnapshot, type Checkout } from './snapshot'
import { checkOutSubmodules } from './submodules'
import { changesIn, unmerged, type Committer } from './trees'

/** The user's checkout, which a worktree belongs to. */
export interface Home {
  git: Git
  top: string
  prefix: string
  /** The git folder that all worktrees share. */
  commonDir: string
  commit: Committer
}

/** The reflog of HEAD tells which commits were made in a worktree. Once it is there, git goes on writing it. */
const KEEP_REFLOG = ['-c', 'core.logAllRefUpdates=true']

export function openWorktree(home: Home, folder: string): Worktree {
  const root = resolve(folder, home.prefix)
  const trash = `${folder}.trash`

  async function remove(): Promise<void> {
    const clear = (): Promise<void> => rm(trash, { recursive: true, force: true, maxRetries: 3 })
    await clear()
    const state = sandboxFolder(folder)
    // A cache may have made its folders read-only, as Go's does.
    if (existsSync(state)) spawnSync('chmod', ['-R', 'u+rwX', state])
    await rm(state, { recursive: true, force: true })
    if (!existsSync(folder)) return
    // In one step, since half a worktree would read as work that deletes files.
    renameSync(folder, trash)
    // Not `worktree prune`, which would also forget the user's worktrees on a disk that is not mounted.
    await home.git.maybe(['worktree', 'remove', '--force', '--force', folder])
    await clear()
  }

  return {
    root,
    top: folder,
    exists: () => existsSync(folder),
    remove,
    async create(base, branch) {
      const tips = branch && (await home.git(['rev-parse', `--exclude=refs/heads/${branch}`, '--all']))
      // Twice forced, it also replaces the record of a worktree that a kill left locked or missing.
      await home.git([...KEEP_REFLOG, 'worktree', 'add', '--quiet', '--force', '--force', '--detach', folder, base])
      makeFolder(root)
      if (!branch) return
      try {
        const { git, gitDir } = link(home, folder)
        writeFileSync(join(gitDir, KNOWN_TIPS), tips ?? '')
        await git(['checkout', '--quiet', '--ignore-other-worktrees', '-B', branch])
      } catch (error) {
        await remove()
        throw error
      }
    },
    checkOutSubmodules: (signal, only) => checkOutSubmodules(folder, home.top, signal, only),
    async footing(base, branch, ours) {
      if (!findGitDir(home, folder)) await register(home, folder, base)
      const checkout = link(home, folder)
      unmark(checkout)
      // Or each copy of the index would have git hash again all that was checked out in the same second as it was written.
      await checkout.git.maybe(['update-index', '-q', '--unmerged', '--refresh'])
      return findFooting({ ...checkout, base, branch, ours, home: home.git, commit: home.commit })
    },
    async changes(base) {
      const checkout = link(home, folder)
      return withSnapshot(checkout, async ({ env, unread }) => {
        const read = await changesIn(checkout.git, env, base)
        return [...read.filter(({ path }) => !unread.some(other => other.path === path)), ...unread]
      })
    },
    async ignored() {
      const args = [
        'ls-files',
        '-z',
        '--others',
        '--ignored',
        '--exclude-standard',
        '--directory',
        '--no-empty-directory',
      ]
      return fields(await link(home, folder).git(args))
    },
    async status() {
      const { git, gitDir } = link(home, folder)
      const status = await git(['--no-optional-locks', 'status', '--porcelain=v2', '--branch', '--untracked-files=no'])
      const [head = '', ...blobs] = status.match(/\b[\da-f]{40,}\b/g) ?? []
      return { heads: head + (readText(join(gitDir, 'MERGE_HEAD')) ?? ''), blobs }
    },
    mark: async () => mark(link(home, folder)),
    putBack: async (keep = []) => putBack(link(home, folder), keep),
    merge: async (own, other) => mergeOnto(link(home, folder).git, own, other),
    async resolve(paths) {
      const { git } = link(home, folder)
      const open = (await unmerged(git)).map(({ path }) => path).filter(path => paths.includes(path))
      if (open.length > 0) await git(['add', '--all', '--', ...open.map(path => `:(literal)${path}`)])
    },
    async detach() {
      if (findGitDir(home, folder)) await link(home, folder).git.maybe(['update-ref', '--no-deref', 'HEAD', 'HEAD'])
    },
  }
}

/** git, aimed at the worktree by the repository's own record of it. A `.git` that was deleted or replaced is written again. */
function link(home: Home, folder: string): Checkout {
  const gitDir = findGitDir(home, folder)
  if (!gitDir || !existsSync(folder))
    throw new SquadError(`${folder} is no longer a worktree of this repository.`, 'Resume the run to have it mended.')
  const file = join(folder, '.git')
  const pointer = readIfFile(file)?.replace(/^gitdir: |\s+$/g, '')
  if (pointer === undefined || realPath(resolve(folder, pointer)) !== realPath(gitDir)) {
    rmSync(file, { recursive: true, force: true })
    writeFileSync(file, `gitdir: ${gitDir}\n`)
  }
  return { folder, gitDir, git: createGit(folder, { GIT_DIR: gitDir, GIT_WORK_TREE: folder }) }
}

/** git names it after the worktree, with a number if that name is taken. */
function findGitDir({ commonDir }: Home, folder: string): string | undefined {
  return listFolder(join(commonDir, 'worktrees'))
    .filter(({ name }) => name.startsWith(basename(folder)))
    .map(({ name }) => join(commonDir, 'worktrees', name))
    .find(
      gitDir => realPath(resolve(gitDir, readText(join(gitDir, 'gitdir'))?.trim() ?? '', '..')) === realPath(folder),
    )
}

/** For a worktree that git has forgotten, as it does with one that has no `.git` when anyone prunes. Its files stay. */
async function register(home: Home, folder: string, base: string): Promise<void> {
  const standIn = join(`${folder}.trash`, basename(folder))
  await home.git([
    ...KEEP_REFLOG,
    'worktree',
    'add',
    '--quiet',
    '--force',
    '--force',
    '--detach',
    '--no-checkout',
    standIn,
    base,
  ])
  rmSync(join(folder, '.git'), { recursive: true, force: true })
  renameSync(join(standIn, '.git'), join(folder, '.git'))
  rmSync(`${folder}.trash`, { recursive: true })
  await home.git(['worktree', 'repair', folder])
  await link(home, folder).git(['read-tree', base])
}

function realPath(path: string): string {
  return orUndefined(() => realpathSync.native(path)) ?? path
}
