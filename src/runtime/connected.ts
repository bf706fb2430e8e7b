import { SquadError, type Data } from '../text'
import type { Forge } from './forge'
import type { Runtime, Worktree } from './ports'

/** A runtime that has reached the forge and the git remote. Work on issues needs one. */
export interface ConnectedRuntime extends Runtime {
  forge: Forge
  remote: Remote
  ledger: Ledger
}

export function isConnected(runtime: Runtime): runtime is ConnectedRuntime {
  return 'forge' in runtime
}

export interface Remote {
  /** Fetches a branch, and resolves to its commit. Undefined if there is no such branch. */
  fetch(branch: string): Promise<string | undefined>
  /** Moves a branch only if it is at `expected`, or with none, is not there. Resolves to whether it is at `commit` now. */
  push(branch: string, commit: string, expected: string | undefined): Promise<boolean>
  /** The branch with this name, or all those below it. */
  branches(name: string): Promise<string[]>
  /** Whether a commit is in a branch's history. */
  holds(branch: string, commit: string): Promise<boolean>
  /** Fast-forwards the user's checkout if it is clean, and says what it did. */
  pull(): Promise<string>
  /** Merges a commit into a worktree, uniting the memory logs, and resolves to the result. */
  merge(worktree: Worktree, commit: string): Promise<string>
  /** The files below a folder of the project, in a commit. */
  listFiles(commit: string, folder: string): Promise<string[]>
}

export interface LedgerEntry {
  version: string
  value: Data
}

/** Small records that every machine sees. */
export interface Ledger {
  /** The entry with this key, or all those below it in the order of their keys. */
  read(key: string): Promise<Map<string, LedgerEntry>>
  /**
   * Replaces an entry only if it is still at `version`, and resolves to its new version; undefined if someone came
   * first. `carry` is a commit that whoever reads the entry gets with it.
   */
  swap(key: string, version: string | undefined, value: Data, carry?: string): Promise<string | undefined>
  remove(key: string, version: string): Promise<void>
  /** The ref that a person fetches to get what an entry carries. */
  refOf(key: string): string
}

/** The branch that work starts from and pull requests go to. */
export function baseBranch({ team, forge }: ConnectedRuntime): string {
  return team.squad.run.base ?? forge.account.defaultBranch
}

/** The commit of the base branch, or of the one that some work goes `into`. */
export async function fetchBase(runtime: ConnectedRuntime, into?: string): Promise<string> {
  // The default branch may have been renamed.
  await runtime.forge.account.refresh()
  const branch = into ?? baseBranch(runtime)
  const commit = await runtime.remote.fetch(branch)
  if (commit) return commit
  const hint = branch === runtime.team.squad.run.base ? 'Push it, or correct run.base or --base.' : 'Push it first.'
  throw new SquadError(`The remote has no branch ${branch}.`, hint)
}
