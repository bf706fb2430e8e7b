import { lstatSync } from 'node:fs'
import { join } from 'node:path'
import type { Application } from '../../runtime/ports'
import { orUndefined, SquadError } from '../../text'
import { fields, pinned } from './git'
import { mergeTrees, readRawDiff, unmerged } from './trees'

export async function applyToCheckout(top: string, from: string, to: string, dryRun?: boolean): Promise<Application> {
  const git = await pinned(top)
  if ((await unmerged(git)).length > 0)
    throw new SquadError('Your checkout has conflicts that are not resolved.', 'Finish or abort that merge first.')
  const staged = await git(['write-tree'])
  const { tree, conflicts } = await mergeTrees(git, [from], staged, to)
  const changes = readRawDiff(
    await git(['diff-tree', '-r', '--raw', '-z', '--no-renames', '--no-abbrev', staged, tree]),
  )
  const files = changes.map(({ path }) => path)

  await git.maybe(['update-index', '-q', '--refresh'])
  const edited = new Set(fields(await git(['diff-files', '--name-only', '-z'])))
  // git would overwrite an ignored file, at this path or in place of one of its folders, without a word.
  const isTaken = (path: string): boolean =>
    path.split('/').some((_, index, parts) => {
      const part = parts.slice(0, index + 1).join('/')
      const found = orUndefined(() => lstatSync(join(top, part)))
      return found && (part === path || (!found.isDirectory() && !files.includes(part)))
    })
  const unsaved = changes
    .filter(({ path, old }) => (/^0+$/.test(old) ? isTaken(path) : edited.has(path)))
    .map(({ path }) => path)
  if (!dryRun && conflicts.length + unsaved.length === 0) await git(['read-tree', '-m', '-u', staged, tree])
  return { files, conflicts, unsaved }
}
