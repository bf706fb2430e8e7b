import { join } from 'node:path'
import { readText } from '../../io/files'
import { unique } from '../../text'
import { lines, type Git } from './git'
import type { Checkout } from './snapshot'

// Which of the commits below a worktree's HEAD are the run's own, and which are other people's.

/** In a worktree's git folder: the tips of all refs when it was made, since an agent can move or delete those. */
export const KNOWN_TIPS = 'squad-known'

/** How the reflog words a move to a commit that was made just then. */
const MAKES =
  /^(?:commit|cherry-pick(?!: fast-forward)|revert|am)\b(?! --abort)|^[^:]*\((?:pick|continue|reword|edit|squash|fixup|merge)\):|^[^:]*: Merge made by/

const RESETS = /^reset:|^[^:]*\(start\):/

export interface History {
  /** Going down from `heads` through the run's own commits, the first ones that are not. */
  othersBelow(heads: readonly string[]): Promise<string[]>
  /** The commits that HEAD has left by a reset or a rebase. Unlike a checkout, those can take its changes along. */
  left: string[]
  /** Whether there was a checkout, reset, stash or rebase, each of which drops a merge that is under way. */
  mayHaveForgotten: boolean
  /** The commits that a merge has fast-forwarded to. */
  forwardedTo: string[]
}

export interface Lineage {
  base: string
  branch: string
  /** The commits that we made for the run. */
  ours: readonly string[]
}

/** A commit is the run's own if it was made in its worktree, or if no ref but the run's branch has it. `home` is the user's checkout. */
export async function readHistory(
  { git, gitDir }: Checkout,
  home: Git,
  { base, branch, ours }: Lineage,
): Promise<History> {
  const log = await git.maybe(['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', 'HEAD', '--'])
  const entries = lines(log).map(line => ({
    to: line.slice(0, line.indexOf(' ')),
    how: line.slice(line.indexOf(' ') + 1),
  }))
  const moves = entries.map((entry, index) => ({ ...entry, from: entries[index + 1]?.to ?? entry.to }))
  const movesBy = (how: RegExp): typeof moves => moves.filter(move => move.from !== move.to && how.test(move.how))
  const made = new Set([...ours, ...movesBy(MAKES).map(({ to }) => to), entries.at(-1)?.to])
  // An amended commit holds all of the one that it replaced, and so stands on it.
  const amended = new Map(movesBy(/^commit \(amend\)/).map(({ from, to }) => [to, [from]]))

  async function othersBelow(heads: readonly string[]): Promise<string[]> {
    if (heads.every(head => head === base)) return unique(heads)
    const list = async (not: string[], ...flags: string[]): Promise<string[]> => {
      const input = [...heads, ...[...amended.values()].flat(), ...not.map(tip => `^${tip}`), ''].join('\n')
      return lines(await git(['rev-list', '--ignore-missing', '--stdin', ...flags], { input }))
    }
    const known = [...lines(await home.maybe(['rev-parse', 'HEAD'])), ...lines(readText(join(gitDir, KNOWN_TIPS)))]
    const refs = [`--exclude=${branch}`, '--branches', '--remotes', '--glob=refs/squadkit']
    const unshared = new Set(await list([base, 'FETCH_HEAD', ...known], '--not', ...refs))
    const parents = new Map(
      (await list([base], '--parents')).map(line => [line.split(' ')[0], line.split(' ').slice(1)]),
    )
    const isOwn = (id: string): boolean => parents.has(id) && (made.has(id) || unshared.has(id))
    const reached = new Set(heads)
    for (const id of reached)
      for (const parent of isOwn(id) ? (amended.get(id) ?? parents.get(id) ?? []) : []) reached.add(parent)
    return [...reached].filter(id => !isOwn(id))
  }

  return {
    othersBelow,
    // The first checkout is ours.
    mayHaveForgotten: moves
      .slice(
        0,
        moves.findLastIndex(({ how }) => how.startsWith('checkout:')),
      )
      .some(({ how }) => RESETS.test(how) || how.startsWith('checkout:')),
    left: movesBy(RESETS).map(({ from }) => from),
    forwardedTo: movesBy(/^(?:merge|pull)\b.*: Fast-forward/).map(({ to }) => to),
  }
}
