import { join, resolve } from 'node:path'
import { gitVersionFault } from '../../io/git'
import { PATHS } from '../../model'
import type { FileChange, Repository } from '../../runtime/ports'
import { SquadError } from '../../text'
import { applyToCheckout } from './apply'
import { createGit, fields, GIT_LOCATION_VARIABLES, lines, pinned, type Git } from './git'
import { stateHome } from './home'
import { changesBetween, createCommitter, mergeTrees, signingSetting, writeTree } from './trees'
import { openWorktree } from './worktree'

export async function openRepository(root: string): Promise<Repository> {
  for (const name of GIT_LOCATION_VARIABLES) delete process.env[name]
  const fault = gitVersionFault()
  if (fault) throw new SquadError(fault.message, fault.fix)
  const git = createGit(root)
  const places = await git(['rev-parse', '--git-common-dir', '--show-prefix']).catch((error: unknown) => {
    const hint = 'Agents work on branches. Run `git init` and commit first.'
    throw /not a git repository/.test(String(error))
      ? new SquadError(`${root} is not in a git repository.`, hint)
      : error
  })
  const [commonDir = '', prefix = ''] = places.split('\n')
  const topFolder = resolve(root, '../'.repeat(prefix.split('/').length - 1))
  const top = createGit(topFolder)
  const commit = createCommitter(top)
  const home = { git, top: topFolder, prefix, commonDir: resolve(root, commonDir), commit }

  return {
    prefix,
    async head(branch) {
      if (branch) return tipOf(git, branch)
      const head = await git.maybe(['rev-parse', '--verify', 'HEAD^{commit}'])
      if (!head)
        throw new SquadError(
          'This repository has no commit yet.',
          'Agents work on a branch from HEAD. Commit something first.',
        )
      return head
    },
    descends: async (later, ancestor) =>
      (await git.maybe(['merge-base', '--is-ancestor', ancestor, later])) !== undefined,
    changes: (from, to) => changesBetween(top, from, to),
    async carry(from, to, onto) {
      const { tree, conflicts } = await mergeTrees(await pinned(topFolder), [from], onto, to)
      return conflicts.length > 0 ? undefined : changesBetween(top, onto, tree)
    },
    // Inside the checkout, the user's test runner and editor would find a second copy of every file.
    worktree: name => openWorktree(home, join(stateHome(root), 'worktrees', name)),
    async commit(base, changes, files, message, parents = [base]) {
      const added = await Promise.all(
        files.map(async ({ path, content }): Promise<FileChange> => ({
          path: prefix + path,
          mode: '100644',
          blob: await top(['hash-object', '-w', '--stdin'], { input: content }),
        })),
      )
      return commit(await writeTree(top, base, [...changes, ...added]), parents, message)
    },
    apply: (from, to, dryRun) => applyToCheckout(topFolder, from, to, dryRun),
    async trySigning(base) {
      if (await signingSetting(top)) await commit(`${base}^{tree}`, [], 'Try signing')
    },
    async diff(base, changes, context = 3) {
      const flags = ['-r', '-p', `-U${context}`, '--no-renames', '--no-ext-diff', '--no-textconv']
      const forScanning = context === 0 ? ['--text', '--irreversible-delete'] : []
      return top(['diff-tree', ...flags, ...forScanning, base, await writeTree(top, base, changes)])
    },
    async ignored(inFolders) {
      const flags = inFolders ? [] : ['--directory', '--no-empty-directory']
      return fields(await git(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', ...flags]))
    },
    async branch(name) {
      const tip = await git.maybe(['rev-parse', '--verify', `refs/heads/${name}`])
      const worktrees = tip ? await git(['worktree', 'list', '--porcelain']) : ''
      const holders = worktrees.split('\n\n').filter(entry => entry.split('\n').includes(`branch refs/heads/${name}`))
      return { tip, checkouts: holders.map(entry => resolve(entry.slice('worktree '.length, entry.indexOf('\n')))) }
    },
    async setBranch(branch, commit) {
      await git(commit ? ['update-ref', `refs/heads/${branch}`, commit] : ['update-ref', '-d', `refs/heads/${branch}`])
    },
    async log(revision, since) {
      const from = `--since=${new Date(since + 1000).toISOString().slice(0, 19)}Z`
      const flags = ['--first-parent', '--no-show-signature', '--max-count=200', from, '--format=%h %s']
      return lines(await git(['log', ...flags, revision, '--', '.', `:!${PATHS.squad}`]))
    },
  }
}

async function tipOf(git: Git, branch: string): Promise<string> {
  const tip =
    (await git.maybe(['rev-parse', '--verify', `refs/heads/${branch}`])) ??
    (await git.maybe(['rev-parse', '--verify', `refs/remotes/origin/${branch}`]))
  if (!tip) throw new SquadError(`There is no branch ${branch}.`, 'Fetch it, or correct run.base or --base.')
  return tip
}
