import { lstatSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { ancestors, isInside, readText, writeAtomic } from '../../io/files'
import type { Runtime, Worktree } from '../ports'

/**
 * Lays the compiled team over a worktree, so that the host finds it even if it was never committed.
 * Returns whether anything had to be written.
 */
export function layTeam(
  { team }: Pick<Runtime, 'team'>,
  worktree: Worktree,
  skip: (path: string) => boolean = () => false,
): boolean {
  const stale = team.files.filter(
    ({ path, kind, content }) => kind === 'generated' && !skip(path) && readText(join(worktree.root, path)) !== content,
  )
  for (const { path, content } of stale) writeInside(worktree.root, path, content)
  return stale.length > 0
}

export function writeInside(root: string, path: string, content: string): void {
  clearWay(root, path)
  writeAtomic(join(root, path), content)
}

/** A worktree holds whatever was committed, which can be a link to anywhere. A link on the way to `path` is removed. */
export function clearWay(root: string, path: string): void {
  for (const step of ancestors(join(root, path))
    .filter(folder => folder !== root && isInside(root, folder))
    .reverse()) {
    if (lstatSync(step, { throwIfNoEntry: false })?.isSymbolicLink()) rmSync(step)
  }
}

/** A worktree with no branch, for calls that only read. It is gone afterwards. */
export async function withScratchWorktree<T>(
  runtime: Runtime,
  name: string,
  base: string,
  use: (worktree: Worktree) => Promise<T>,
): Promise<T> {
  const worktree = runtime.repository.worktree(name)
  await worktree.create(base)
  try {
    return await use(worktree)
  } finally {
    await worktree.remove()
  }
}
