import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readText } from '../../io/files'
import type { Footing } from '../../runtime/ports'
import { clip, unique } from '../../text'
import { lines, type Git } from './git'
import { readHistory, type Lineage } from './history'
import { copyIndex, withSnapshot, type Checkout } from './snapshot'
import { findForgottenMerges, findStrays } from './strays'
import { mergeTrees, unmerged, type Committer } from './trees'

// A worktree's files mean something only beside the commits that they stand on, and an agent can change those with git.

const UNFINISHED = { 'rebase-merge': 'rebase', 'rebase-apply': 'rebase', sequencer: 'cherry-pick or revert' }

export interface Inquiry extends Checkout, Lineage {
  /** The user's checkout. */
  home: Git
  commit: Committer
}

export async function findFooting(inquiry: Inquiry): Promise<Footing> {
  const { git, gitDir, base } = inquiry
  const refuse = (fault: string): Footing => ({ start: base, merged: [], fault })
  const again = `Go back with \`git reset --hard ${short(base)}\`, and make the change there`

  const unfinished = await findUnfinished(inquiry)
  if (unfinished) return refuse(unfinished)
  const head = await git.maybe(['rev-parse', '--verify', 'HEAD'])
  if (!head) return refuse(`HEAD has no commit. ${again}`)
  const history = await readHistory(inquiry, inquiry.home, inquiry)
  const below = await history.othersBelow([head, ...lines(readText(join(gitDir, 'MERGE_HEAD')))])
  // A merge that only fast-forwards leaves no commit that has the base for a parent.
  for (const tip of below.filter(id => history.forwardedTo.includes(id)))
    if ((await git.maybe(['merge-base', base, tip])) === base) below.push(base)
  const visited = (await history.othersBelow(history.left)).filter(id => id !== base)
  const forgotten = history.mayHaveForgotten ? await findForgottenMerges(inquiry, [base, ...below]) : []
  below.push(...forgotten.filter(tip => !below.includes(tip) && !visited.includes(tip)))
  const tips = below.length > 1 ? lines(await git(['merge-base', '--independent', ...below])) : below
  const merged = below.includes(base) ? tips.filter(tip => tip !== base) : []
  const [movedTo, ...more] = below.includes(base) ? [] : tips
  if (below.length === 0 || more.length > 0) return refuse(`HEAD no longer stands on ${short(base)}. ${again}`)

  const start = await mergeAll(inquiry, merged)
  if (!movedTo && visited.length === 0) return { start, merged }
  return withSnapshot(inquiry, async ({ env }) => {
    const found = await git(['write-tree'], { env })
    const { tree, conflicts } = movedTo ? await mergeTrees(git, [movedTo], base, found) : { tree: found, conflicts: [] }
    if (movedTo && conflicts.length > 0)
      return refuse(
        `HEAD was moved to ${short(movedTo)}, and on ${short(base)} the change conflicts in ${listed(conflicts)}. ${again}. To bring in other commits, merge them`,
      )
    const strays = await findStrays(git, { base, start, merged }, tree, visited)
    if (strays.length > 0)
      return refuse(`A reset or rebase has left another commit's changes in ${listed(strays)}. ${again}`)
    if (!movedTo) return { start, merged }
    await git(['read-tree', '--reset', '-u', tree], { env })
    copyIndex(env.GIT_INDEX_FILE, join(gitDir, 'index'))
    await git(['update-ref', '--no-deref', 'HEAD', base])
    await git(['merge', '--quit'])
    return { start, merged, movedFrom: movedTo }
  })
}

/** A conflict counts as resolved once its file was edited or staged. The guard looks for markers that are left. */
async function findUnfinished({ git, gitDir, folder }: Checkout): Promise<string | undefined> {
  const operation = Object.entries(UNFINISHED).find(([name]) => existsSync(join(gitDir, name)))?.[1]
  if (operation) return `A ${operation} is not finished. Finish it or abort it`
  const open: string[] = []
  const sides = (await unmerged(git)).filter(({ stage }) => stage > 1)
  for (const { path, blob } of sides)
    if (existsSync(join(folder, path)) && (await git.maybe(['hash-object', '--', path])) === blob) open.push(path)
  return open.length > 0
    ? `The conflict in ${listed(unique(open))} is not resolved. Resolve it, and \`git add\` the file, or if git cannot write, list it under "resolved" in your reply`
    : undefined
}

/** The base with each commit merged in as far as git can do that alone. What differs from it is the agent's. */
async function mergeAll({ git, base, commit }: Inquiry, merged: readonly string[]): Promise<string> {
  let start = base
  for (const other of merged) {
    const bases = lines(await git.maybe(['merge-base', '--all', start, other]))
    const { tree } = await mergeTrees(git, bases, start, other)
    start = await commit(tree, [start, other], `Merge ${short(other)}`)
  }
  return start
}

function short(commit: string): string {
  return commit.slice(0, 12)
}

function listed(paths: readonly string[]): string {
  return clip(paths.join(', '), 500)
}
