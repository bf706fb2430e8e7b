import { cpSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { listFolder, makeFolder, readText } from '../../io/files'
import type { FileChange } from '../../runtime/ports'
import { lines } from './git'
import { copyIndex, withSnapshot, type Checkout } from './snapshot'
import { writeTree } from './trees'

// A mark is a worktree's state, saved in its git folder so that it outlasts a crash: the files as a tree, and a copy of
// what git keeps there, such as HEAD, the index and a merge that is under way.

const MARK = 'squad-mark'

export async function mark(checkout: Checkout): Promise<void> {
  const { git, gitDir } = checkout
  unmark(checkout)
  const tree = await withSnapshot(checkout, ({ env }) => git(['write-tree'], { env }))
  makeFolder(join(gitDir, MARK, 'state'))
  copyState(gitDir, join(gitDir, MARK, 'state'))
  const head = await git(['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'])
  writeFileSync(join(gitDir, MARK, 'ids'), `${tree}\n${head}`)
}

export async function putBack(checkout: Checkout, keep: readonly FileChange[]): Promise<void> {
  const { git, gitDir } = checkout
  const [marked, head, ref] = readText(join(gitDir, MARK, 'ids'))?.split('\n') ?? []
  if (!marked || !head || !ref) return
  const wanted = keep.length > 0 ? await writeTree(git, marked, keep) : marked
  const [now, refNow] = lines(await git.maybe(['rev-parse', ref, '--symbolic-full-name', 'HEAD']))
  // First, so that the files are read beside the index that they had. What a gate staged may be an ignored file of the user's.
  for (const name of stateIn(gitDir)) rmSync(join(gitDir, name), { recursive: true, force: true })
  copyState(join(gitDir, MARK, 'state'), gitDir)
  // A branch that has moved while this worktree was not on it is someone else's by now.
  if (now !== head) await git(['update-ref', '--no-deref', refNow === ref ? ref : 'HEAD', head])
  await withSnapshot(checkout, async ({ env }) => {
    if ((await git(['write-tree'], { env })) !== wanted) await git(['read-tree', '--reset', '-u', wanted], { env })
  })
  unmark(checkout)
}

export function unmark({ gitDir }: Checkout): void {
  rmSync(join(gitDir, MARK, 'ids'), { force: true })
  rmSync(join(gitDir, MARK), { recursive: true, force: true })
}

function copyState(from: string, to: string): void {
  for (const name of stateIn(from)) {
    if (name === 'index') copyIndex(join(from, name), join(to, name))
    else cpSync(join(from, name), join(to, name), { recursive: true })
  }
}

/** Not what ties the worktree to its repository, nor its submodules' repositories. */
function stateIn(folder: string): string[] {
  return listFolder(folder)
    .filter(entry => entry.isFile() || entry.isDirectory())
    .map(({ name }) => name)
    .filter(name => ![MARK, 'modules', 'gitdir', 'commondir'].includes(name))
}
