import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { unique } from '../../text'
import { identity, type Git } from './git'
import { unmerged } from './trees'

const UNITED = '**/.squad/decisions.md merge=union\n**/.squad/agents/*/history.md merge=union\n'

/** `git merge`, in which the memory logs keep the entries of both sides. */
export async function merge(git: Git, flags: readonly string[], commit: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'squadkit-merge-'))
  const attributes = join(folder, 'attributes')
  writeFileSync(attributes, UNITED)
  // A resolution that git remembers is one that nobody has checked here.
  const settings = ['-c', `core.attributesFile=${attributes}`, '-c', 'rerere.enabled=false']
  try {
    const args = ['merge', '--quiet', '--no-edit', '--no-verify-signatures', ...flags, commit]
    await git([...settings, ...args], { env: await identity(git) })
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

/** Not by a reset, which the reflog would show as if the agent had made one. */
export async function mergeOnto(git: Git, own: string, other: string): Promise<string[]> {
  await git(['merge', '--quit'])
  await git(['read-tree', '--reset', '-u', own])
  await git(['update-ref', 'HEAD', own])
  await git(['clean', '-fdq'])
  try {
    await merge(git, ['--no-ff', '--no-commit'], other)
    return []
  } catch (error) {
    const conflicts = unique((await unmerged(git)).map(({ path }) => path))
    if (conflicts.length === 0) throw error
    return conflicts
  }
}
