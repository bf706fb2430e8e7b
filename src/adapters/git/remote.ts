import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { listFolder } from '../../io/files'
import type { Remote } from '../../runtime/connected'
import { CiFilesRefused, Refused } from '../../runtime/forge'
import { messageOf, SquadError } from '../../text'
import { createGit, identity } from './git'

/** git, for commands that talk to `origin`. */
export interface Origin {
  git(args: readonly string[], input?: string): Promise<string>
  /** By name, the commit of each ref that matches. */
  list(...patterns: string[]): Promise<Map<string, string>>
  /** Makes sure that these commits are here. No ref of the checkout moves. */
  download(refs: Map<string, string>): Promise<void>
  /** Sends a commit's Git LFS files, as the hook that we skip would before a push. */
  uploadLargeFiles(commit: string): Promise<void>
  /** A compare-and-swap. An empty `commit` deletes the ref. */
  swap(ref: string, commit: string, expected: string | undefined): Promise<boolean>
}

/** What git has to know of the forge behind `origin`. */
export interface OriginAccess {
  /** Asked for each command, since a token can be renewed. */
  credentials(): NodeJS.ProcessEnv
  /** How it words the refusal of a push that changes CI files. */
  ciRefusal?: RegExp
}

export function openOrigin(root: string, { credentials, ciRefusal }: OriginAccess): Origin {
  const local = createGit(root)
  const git: Origin['git'] = (args, input) => local(args, { input, env: credentials() })
  const list: Origin['list'] = async (...patterns) => {
    const lines = (await git(['ls-remote', 'origin', ...patterns])).split('\n').filter(Boolean)
    return new Map(lines.map(line => [line.slice(line.indexOf('\t') + 1), line.slice(0, line.indexOf('\t'))]))
  }
  /** A delivery sends the same commit with each write of its claim, and again with its branch. */
  let uploaded: string | undefined
  return {
    git,
    list,
    async download(refs) {
      if (refs.size === 0) return
      const answers = (
        await local(['cat-file', '--batch-check'], { input: `${[...refs.values()].join('\n')}\n` })
      ).split('\n')
      // By name, since a server need not hand out a commit by its id.
      const missing = [...refs.keys()].filter((_, index) => answers[index]?.endsWith(' missing'))
      const flags = ['--quiet', '--no-tags', '--no-write-fetch-head', '--recurse-submodules=no', '--refmap=', '--stdin']
      if (missing.length > 0) await git(['fetch', ...flags, 'origin'], `${missing.join('\n')}\n`)
    },
    async uploadLargeFiles(commit) {
      if (commit === uploaded) return
      const store = resolve(root, await local(['rev-parse', '--git-common-dir']), 'lfs/objects')
      if (listFolder(store).length > 0 && (await local.maybe(['lfs', 'ls-files', '--name-only', commit])))
        await git(['lfs', 'push', 'origin', commit])
      uploaded = commit
    },
    async swap(ref, commit, expected) {
      try {
        const lease = `--force-with-lease=${ref}:${expected ?? ''}`
        await git([
          'push',
          '--quiet',
          '--no-follow-tags',
          '--recurse-submodules=no',
          lease,
          'origin',
          `${commit}:${ref}`,
        ])
        return true
      } catch (error) {
        // The remote knows best whether we lost a race, were refused, or only missed the reply.
        const now = (await list(ref)).get(ref)
        if ((now ?? '') === commit) return true
        if (now !== expected || /cannot lock ref|failed to update ref|stale info/.test(String(error))) return false
        if (ciRefusal?.test(String(error))) throw new CiFilesRefused(messageOf(error))
        if (commit && String(error).includes(`bad object ${commit}`))
          throw new Refused(`The commit ${commit} is not on this machine.`)
        throw /\[remote rejected\](?!.*(?:Internal Server Error|failure|timed out))/.test(String(error))
          ? new Refused(messageOf(error))
          : error
      }
    },
  }
}

export function createRemote(root: string, origin: Origin): Remote {
  const local = createGit(root)
  async function fetch(branch: string): Promise<string | undefined> {
    const ref = `refs/heads/${branch}`
    const commit = (await origin.list(ref)).get(ref)
    if (commit) await origin.download(new Map([[ref, commit]]))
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
      (await local(['ls-tree', '-r', '-z', '--name-only', commit, '--', `${folder}/`])).split('\0').filter(Boolean),
  }
}
