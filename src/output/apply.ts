import { appendFileSync, chmodSync, lstatSync, rmdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { listFolder, makeFolder, writeAtomic } from '../io/files'
import { PATHS } from '../model'
import { backUp } from './backup'
import { formatManifest } from './manifest'
import { moveMemory } from './moves'
import type { Plan } from './plan'
import { JOURNAL } from './record'
import { createResolver } from './target'

/** Carries out a plan, and returns the folder of the backup if it needed one. The manifest is the plan's last change. */
export function applyPlan(root: string, { changes, moves, manifest }: Plan): string | undefined {
  const resolveTarget = createResolver(root)
  const journal = resolveTarget(JOURNAL)
  if (changes.length + moves.length === 0) return undefined

  const notOurs = changes.filter(({ author }) => author !== 'build').map(({ path }) => path)
  const backup = notOurs.length > 0 ? backUp(root, notOurs) : undefined
  makeFolder(dirname(journal))
  appendFileSync(journal, `\n${formatManifest(manifest).replaceAll('\n', '')}\n`)

  // A host may load any stray Markdown file beside the agents, so half-written files are kept elsewhere.
  const scratch = join(root, PATHS.scratch)
  for (const { from, to } of moves) moveMemory(resolveTarget(from), resolveTarget(to), scratch)
  for (const { path, kind, after, copy } of changes) {
    if (after === undefined) rmSync(resolveTarget(path), { force: true })
    else
      writeAtomic(resolveTarget(path), copy?.bytes ?? Buffer.from(after, kind === 'block' ? 'latin1' : 'utf8'), scratch)
    if (copy) chmodSync(resolveTarget(path), copy.isExecutable ? 0o755 : 0o644)
  }
  rmSync(journal, { force: true })

  const emptied = [
    ...changes.filter(({ after }) => after === undefined).map(({ path }) => path),
    ...moves.map(({ from }) => from),
  ]
  for (const path of emptied) removeEmptyFolders(root, dirname(path))
  return backup
}

/** An empty folder of a host's would pass for a sign that it is used. The top levels of `.squad` and `.github` stay. */
function removeEmptyFolders(root: string, path: string): void {
  const folder = join(root, path)
  if (
    /^\.(?:(?:squad|github)(?:\/[^/]+)?)?$/.test(path) ||
    !lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() ||
    listFolder(folder).length > 0
  )
    return
  rmdirSync(folder)
  removeEmptyFolders(root, dirname(path))
}
