import { unique } from '../../text'
import { fields, lines, type Git } from './git'
import { withSnapshot, type Checkout } from './snapshot'
import { mergeTrees } from './trees'

// Other people's changes that are in a worktree's files, though no commit below its HEAD has them.

const MAX_BRANCHES = 20

/**
 * The files in which `tree` has what one of `commits` changes, be it from `start` or from where it parted from `base`.
 * What a commit that was merged has changed itself is in its place.
 */
export async function findStrays(
  git: Git,
  { base, start, merged }: { base: string; start: string; merged: readonly string[] },
  tree: string,
  commits: readonly string[],
): Promise<string[]> {
  const changed = await pathsBetween(git, start, tree)
  const strays: string[] = []
  for (const commit of commits) {
    const fork = (await git.maybe(['merge-base', base, commit])) ?? start
    const inPlace = merged.includes(commit) ? await pathsBetween(git, fork, commit) : new Set()
    for (const from of unique([start, fork]))
      strays.push(...(await findTaken(git, from, commit, tree)).filter(path => changed.has(path) && !inPlace.has(path)))
  }
  return unique(strays)
}

/**
 * git can forget a merge that was not committed, and leave its files. This finds the branch by those.
 * `known` are the commits that account for the files so far, and may hold a squashed copy of a branch.
 */
export function findForgottenMerges(checkout: Checkout, known: readonly string[]): Promise<string[]> {
  const { git } = checkout
  return withSnapshot(checkout, async ({ env }) => {
    const tree = await git(['write-tree'], { env })
    const flags = [
      ...known.map(id => `--no-merged=${id}`),
      '--no-merged=HEAD',
      '--sort=-committerdate',
      '--format=%(objectname) %(refname)',
    ]
    const refs = lines(await git(['for-each-ref', ...flags, 'refs/heads', 'refs/remotes', 'refs/squadkit']))
    // Another run may well have made the same change.
    const tips = refs.filter(line => !/\/squad[/%-]/.test(line)).map(line => line.slice(0, line.indexOf(' ')))
    const found: string[] = []
    for (const tip of unique(tips).slice(0, MAX_BRANCHES)) {
      const from = await git.maybe(['merge-base', 'HEAD', tip])
      if (!from) continue
      const touched = await pathsBetween(git, from, tree)
      if (![...(await pathsBetween(git, from, tip))].every(path => touched.has(path))) continue
      const taken = new Set(await findTaken(git, from, tip, tree))
      for (const commit of known) for (const path of await findTaken(git, from, tip, commit)) taken.delete(path)
      if (taken.size > 0) found.push(tip)
    }
    return found
  })
}

/** Of the files that differ between two commits, those to which merging that difference into `tree` would add nothing. */
async function findTaken(git: Git, from: string, to: string, tree: string): Promise<string[]> {
  const merge = await mergeTrees(git, [from], tree, to)
  const lacking = new Set([...merge.conflicts, ...(await pathsBetween(git, tree, merge.tree))])
  return [...(await pathsBetween(git, from, to))].filter(path => !lacking.has(path))
}

async function pathsBetween(git: Git, from: string, to: string): Promise<Set<string>> {
  return new Set(fields(await git(['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to])))
}
