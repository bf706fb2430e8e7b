import { chmodSync, lstatSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { ancestors, isInside, readBytes, writeAtomic } from '../../io/files'
import type { CompiledFile } from '../../model'
import { cleanUp } from '../cleanup'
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
  // Not decoded: a host passes over a hook that was committed with a byte order mark.
  const isThere = ({ path, content, copy }: CompiledFile): boolean | undefined => {
    const bytes = readBytes(join(worktree.root, path))
    return copy ? bytes?.equals(copy.bytes) : bytes?.toString().replaceAll('\r\n', '\n') === content
  }
  const stale = team.files.filter(file => file.kind === 'generated' && !skip(file.path) && !isThere(file))
  for (const { path, content, copy } of stale) {
    writeInside(worktree.root, path, copy?.bytes ?? content)
    if (copy?.isExecutable) chmodSync(join(worktree.root, path), 0o755)
  }
  return stale.length > 0
}

export function writeInside(root: string, path: string, content: string | Uint8Array): void {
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
  // A kill may have left it.
  if (worktree.exists()) await worktree.remove()
  await worktree.create(base)
  try {
    return await use(worktree)
  } finally {
    await cleanUp(runtime, () => worktree.remove())
  }
}
