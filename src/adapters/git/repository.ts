import { createHash } from 'node:crypto'
import { copyFileSync, existsSync, mkdirSync, statSync, utimesSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { gitVersionFault } from '../../io/git'
import { PATHS } from '../../model'
import { GITLINK, type FileChange, type Repository, type Worktree } from '../../runtime/ports'
import { slug, SquadError } from '../../text'
import { createGit, GIT_LOCATION_VARIABLES, identity, withIndex, type Git } from './git'

/** Where squadkit keeps a project's files that must not be in its checkout. */
export function stateHome(root: string): string {
  const home =
    process.env.XDG_STATE_HOME ||
    (process.platform === 'win32' && process.env.LOCALAPPDATA) ||
    join(homedir(), '.local/state')
  const hash = createHash('sha256').update(root).digest('hex').slice(0, 8)
  return join(home, 'squadkit', `${slug(basename(root)).slice(0, 30)}-${hash}`)
}

export async function openRepository(root: string): Promise<Repository> {
  for (const name of GIT_LOCATION_VARIABLES) delete process.env[name]
  const fault = gitVersionFault()
  if (fault) throw new SquadError(fault.message, fault.fix)
  const git = createGit(root)
  const prefix = await git(['rev-parse', '--show-prefix']).catch((error: unknown) => {
    const hint = 'Agents work on branches. Run `git init` and commit first.'
    throw /not a git repository/.test(String(error))
      ? new SquadError(`${root} is not in a git repository.`, hint)
      : error
  })
  const top = createGit(resolve(root, '../'.repeat(prefix.split('/').length - 1)))
  let author: Promise<{ env: NodeJS.ProcessEnv; sign: boolean }> | undefined

  return {
    prefix,
    async head() {
      const commit = await git.maybe(['rev-parse', '--verify', 'HEAD^{commit}'])
      if (!commit)
        throw new SquadError(
          'This repository has no commit yet.',
          'Agents work on a branch from HEAD. Commit something first.',
        )
      return commit
    },
    // Inside the checkout, the user's test runner and editor would find a second copy of every file.
    worktree: name => openWorktree(git, join(stateHome(root), 'worktrees', name), prefix),
    commit: (base, changes, files, message) =>
      withIndex(async env => {
        const added = await Promise.all(
          files.map(async ({ path, content }): Promise<FileChange> => ({
            path: prefix + path,
            mode: '100644',
            blob: await top(['hash-object', '-w', '--stdin'], { input: content }),
          })),
        )
        await top(['read-tree', base], { env })
        await top(['update-index', '--replace', '-z', '--index-info'], {
          env,
          input: [...changes, ...added].map(({ mode, blob, path }) => `${mode} ${blob}\t${path}\0`).join(''),
        })
        const tree = await top(['write-tree'], { env })
        author ??= Promise.all([identity(git), git.maybe(['config', '--bool', 'commit.gpgSign'])]).then(
          ([who, sign]) => ({ env: who, sign: sign === 'true' }),
        )
        const { env: who, sign } = await author
        return top(['commit-tree', tree, '-p', base, ...(sign ? ['-S'] : [])], {
          env: who,
          input: `${message.replaceAll('\0', '')}\n`,
        })
      }),
    diff: (from, to, context = 3) =>
      top([
        'diff-tree',
        '-r',
        '-p',
        `-U${context}`,
        '--no-renames',
        '--no-ext-diff',
        '--no-textconv',
        ...(context === 0 ? ['--text'] : []),
        from,
        to,
      ]),
    async branch(name) {
      const [tip, worktrees] = await Promise.all([
        git.maybe(['rev-parse', '--verify', `refs/heads/${name}`]),
        git(['worktree', 'list', '--porcelain']),
      ])
      const holders = worktrees.split('\n\n').filter(entry => entry.split('\n').includes(`branch refs/heads/${name}`))
      return { tip, checkouts: holders.map(entry => entry.slice('worktree '.length, entry.indexOf('\n'))) }
    },
    async setBranch(branch, commit) {
      await git(commit ? ['update-ref', `refs/heads/${branch}`, commit] : ['update-ref', '-d', `refs/heads/${branch}`])
    },
    async log(revision, since) {
      const from = `--since=${new Date(since + 1000).toISOString().slice(0, 19)}Z`
      const flags = ['--first-parent', '--no-show-signature', '--max-count=200', from, '--format=%h %s']
      const lines = await git(['log', ...flags, revision, '--', '.', `:!${PATHS.squad}`])
      return lines.split('\n').filter(Boolean)
    },
  }
}

function openWorktree(git: Git, folder: string, prefix: string): Worktree {
  const inside = createGit(folder)
  return {
    root: resolve(folder, prefix),
    exists: () => existsSync(join(folder, '.git')),
    async create(base, branch) {
      // Twice forced, it also replaces the record of a worktree that a kill left locked or missing.
      await git(['worktree', 'add', '--quiet', '--force', '--force', '--detach', folder, base])
      if (branch) await inside(['checkout', '--quiet', '--ignore-other-worktrees', '-B', branch])
      mkdirSync(resolve(folder, prefix), { recursive: true })
    },
    // A copy of the index spares git from hashing every file, and leaves what the agent has staged alone.
    changes: base =>
      withIndex(async env => {
        const index = resolve(folder, await inside(['rev-parse', '--git-path', 'index']))
        copyFileSync(index, env.GIT_INDEX_FILE)
        // git compares each file's time with the index's own, to know which entries it can trust.
        const { atime, mtime } = statSync(index)
        utimesSync(env.GIT_INDEX_FILE, atime, new Date(mtime.getTime() - 1000))
        await inside(['add', '--all', '--sparse'], { env })
        const raw = await inside(['diff-index', '--cached', '--raw', '-z', '--no-renames', '--no-abbrev', base], {
          env,
        })
        // Uncommitted edits inside a submodule show only against the working tree.
        const dirty = existsSync(join(folder, '.gitmodules'))
          ? await inside(['diff-files', '--raw', '-z', '--no-abbrev', '--ignore-submodules=none'], { env })
          : ''
        const entry = /:\d+ (\d+) \w+ (\w+) \w+\0([^\0]+)\0/g
        const read = (text: string): FileChange[] =>
          [...text.matchAll(entry)].map(([, mode = '', blob = '', path = '']) => ({ path, mode, blob }))
        return [...read(raw), ...read(dirty).filter(({ mode }) => mode === GITLINK)]
      }),
    async remove() {
      if (!existsSync(folder)) return
      await rm(folder, { recursive: true, force: true, maxRetries: 3 })
      // Not `worktree prune`, which would also forget the user's worktrees on a disk that is not mounted.
      await git.maybe(['worktree', 'remove', '--force', '--force', folder])
    },
  }
}
