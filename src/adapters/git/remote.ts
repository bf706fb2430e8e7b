import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Remote } from '../../runtime/connected'
import { messageOf, SquadError } from '../../text'
import { createGit, fields, identity, lines, type Git } from './git'
import type { Origin } from './origin'

/** git tells a server what it has only by its refs, so the newest branches that were fetched get one each. */
const FETCHED = 'refs/squadkit/fetched'
const MAX_FETCHED = 20

export function createRemote(root: string, origin: Origin): Remote {
  const local = createGit(root)
  /** Most fetches find the same commit as the last. */
  let last: string | undefined
  async function fetch(branch: string): Promise<string | undefined> {
    const ref = `refs/heads/${branch}`
    const commit = (await origin.list(ref)).get(ref)
    if (commit && commit !== last) {
      await origin.download(new Map([[ref, commit]]))
      await rememberFetched(local, branch, commit)
      last = commit
    }
    return commit
  }
  return {
    fetch,
    branches: async name =>
      [...(await origin.list(`refs/heads/${name}`, `refs/heads/${name}/*`)).keys()].map(ref =>
        ref.slice('refs/heads/'.length),
      ),
    async holds(branch, commit) {
      const tip = await fetch(branch)
      return tip !== undefined && (await local.maybe(['merge-base', '--is-ancestor', commit, tip])) !== undefined
    },
    async push(branch, commit, expected) {
      await origin.uploadLargeFiles(commit)
      return origin.swap(`refs/heads/${branch}`, commit, expected)
    },
    async pull() {
      if (await local(['status', '--porcelain', '--untracked-files=no']))
        return 'did not pull, because the checkout has uncommitted changes'
      if (!(await local.maybe(['rev-parse', '--verify', '@{upstream}'])))
        return 'did not pull, because this branch follows no remote branch'
      await origin.git(['pull', '--quiet', '--ff-only', '--no-rebase', '--no-autostash'])
      return 'pulled the checkout up to date'
    },
    async merge(worktree, commit) {
      const git = createGit(worktree.root)
      const isCutOff =
        !(await git.maybe(['merge-base', 'HEAD', commit])) &&
        (await git(['rev-parse', '--is-shallow-repository'])) === 'true'
      if (isCutOff) await origin.git(['fetch', '--quiet', '--unshallow', '--no-write-fetch-head', 'origin'])
      const folder = mkdtempSync(join(tmpdir(), 'squadkit-merge-'))
      const attributes = join(folder, 'attributes')
      writeFileSync(attributes, '**/.squad/decisions.md merge=union\n**/.squad/agents/*/history.md merge=union\n')
      try {
        const merge = ['merge', '--quiet', '--ff', '--no-edit', '--no-verify-signatures', commit]
        await git(['-c', `core.attributesFile=${attributes}`, ...merge], { env: await identity(git) })
      } catch (error) {
        throw new SquadError(
          `The default branch could not be merged into it: ${messageOf(error)}`,
          'Merge it by hand, or close the pull request.',
        )
      } finally {
        rmSync(folder, { recursive: true, force: true })
      }
      return git(['rev-parse', 'HEAD'])
    },
    listFiles: async (commit, folder) =>
      fields(await local(['ls-tree', '-r', '-z', '--name-only', commit, '--', `${folder}/`])),
  }
}

/** Then git packs and prunes as it would after a fetch of the user's, which nobody makes in a watcher's clone. */
async function rememberFetched(git: Git, branch: string, commit: string): Promise<void> {
  const ref = `${FETCHED}/${encodeURIComponent(branch)}`
  const others = lines(await git(['for-each-ref', '--sort=-committerdate', '--format=%(refname)', FETCHED]))
  const stale = others.filter(other => other !== ref).slice(MAX_FETCHED - 1)
  const input = [`update ${ref} ${commit}`, ...stale.map(other => `delete ${other}`), ''].join('\n')
  await git.maybe(['update-ref', '--stdin'], { input })
  await git.maybe(['gc', '--auto', '--quiet'])
}
