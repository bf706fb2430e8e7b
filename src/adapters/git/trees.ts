import { dirname } from 'node:path'
import { isDeletion, type FileChange } from '../../runtime/ports'
import { messageOf, SquadError, unique } from '../../text'
import { identity, withIndex, type Git } from './git'

// Trees and commits, made without a checkout. `git` runs at the top of a worktree.

/** What turns a commit into an index. */
export async function changesIn(git: Git, env: NodeJS.ProcessEnv, base: string): Promise<FileChange[]> {
  const flags = ['--cached', '--raw', '-z', '--no-renames', '--no-abbrev', '--ignore-submodules=none']
  const entries = readRawDiff(await git(['diff-index', ...flags, base], { env }))
  if (entries.length === 0) return []
  const input = entries.map(({ old, blob }) => `${old}\n${blob}\n`).join('')
  const sizes = (await git(['cat-file', '--batch-check=%(objectsize)'], { input })).split('\n')
  return entries.map(({ old: _old, ...change }, index) => {
    const [before = 0, after = 0] = sizes.slice(2 * index, 2 * index + 2).map(size => Number(size) || 0)
    return { ...change, bytes: isDeletion(change) ? 0 : Math.max(before, after) }
  })
}

export function changesBetween(git: Git, from: string, to: string): Promise<FileChange[]> {
  return withIndex(async env => {
    await git(['read-tree', to], { env })
    return changesIn(git, env, from)
  })
}

export function readRawDiff(text: string): (FileChange & { old: string })[] {
  const entries = text.matchAll(/:\d+ (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g)
  return [...entries].map(([, mode = '', old = '', blob = '', path = '']) => ({ path, mode, blob, old }))
}

export function writeTree(git: Git, base: string, changes: readonly FileChange[]): Promise<string> {
  return withIndex(async env => {
    await git(['read-tree', base], { env })
    return applyToIndex(git, env, changes)
  })
}

async function applyToIndex(git: Git, env: NodeJS.ProcessEnv, changes: readonly FileChange[]): Promise<string> {
  const input = changes.map(({ mode, blob, path }) => `${mode} ${blob}\t${path}\0`).join('')
  await git(['update-index', '--replace', '-z', '--index-info'], { env, input })
  return git(['write-tree'], { env })
}

/** The entries of an index that are in conflict. Stage 2 is our side, and 3 theirs. */
export async function unmerged(git: Git, env?: NodeJS.ProcessEnv): Promise<(FileChange & { stage: number })[]> {
  const entries = (await git(['ls-files', '--unmerged', '-z'], { env })).matchAll(/(\d+) (\w+) (\d)\t([^\0]+)\0/g)
  return [...entries].map(([, mode = '', blob = '', stage, path = '']) => ({ path, mode, blob, stage: Number(stage) }))
}

/** A three-way merge, with our side of each file in conflict. `merge-tree` can do this only from git 2.40. */
export function mergeTrees(
  git: Git,
  bases: readonly string[],
  ours: string,
  theirs: string,
): Promise<{ tree: string; conflicts: string[] }> {
  return withIndex(async index => {
    const env = { ...index, GIT_WORK_TREE: dirname(index.GIT_INDEX_FILE), GIT_LFS_SKIP_SMUDGE: '1' }
    const options = { env, cwd: env.GIT_WORK_TREE }
    const scratch: Git = Object.assign((args: readonly string[], more = {}) => git(args, { ...options, ...more }), git)
    await scratch(['read-tree', ours])
    const failure = await scratch(['merge-recursive', ...bases, '--', ours, theirs]).then(() => undefined, messageOf)
    const entries = await unmerged(scratch, env)
    if (failure && entries.length === 0) throw new SquadError(failure)
    const removals = entries.map(entry => ({ ...entry, mode: '0' }))
    const tree = await applyToIndex(scratch, env, [...removals, ...entries.filter(({ stage }) => stage === 2)])
    return { tree, conflicts: unique(entries.map(({ path }) => path)) }
  })
}

export type Committer = (tree: string, parents: readonly string[], message: string) => Promise<string>

/** Commits as the user, and signs if the user does. */
export function createCommitter(git: Git): Committer {
  let author: Promise<NodeJS.ProcessEnv> | undefined
  return async (tree, parents, message) => {
    const signer = await signingSetting(git)
    const args = ['commit-tree', tree, ...parents.flatMap(parent => ['-p', parent]), ...(signer ? ['-S'] : [])]
    const options = { env: await (author ??= identity(git)), input: `${message.replaceAll('\0', '')}\n` }
    return git(args, options).catch((error: unknown) => {
      if (!signer || /not a valid|No space left/.test(messageOf(error))) throw error
      throw new SquadError(
        `Signing the commit failed, and commit.gpgSign in ${signer} asks for a signature. ${messageOf(error)}`,
        'Make `git commit -S` work without a prompt, or set commit.gpgSign to false for this repository. Then resume.',
      )
    })
  }
}

/** Where `commit.gpgSign` is switched on, if it is. */
export async function signingSetting(git: Git): Promise<string | undefined> {
  const answer = await git.maybe(['config', '--show-origin', '--bool', 'commit.gpgSign'])
  return /^(?:file:)?(.*?):?\ttrue$/.exec(answer ?? '')?.[1]
}
