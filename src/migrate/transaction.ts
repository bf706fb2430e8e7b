import { chmodSync, existsSync, lstatSync, rmdirSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ancestors, isFolder, listFolder, readBytes, writeAtomic } from '../io/files'
import { PATHS } from '../model'
import { backUp } from '../output/backup'
import { createResolver } from '../output/target'
import { messageOf, SquadError } from '../text'

/** Holds the steps while they are taken, for a later process to finish if this one is killed. */
export const JOURNAL = `${PATHS.backup}/unfinished.json`

export interface Content {
  bytes: Buffer
  mode?: number
}

/** What each path is to hold, in the order of writing. Undefined removes the file. */
export type Edits = Map<string, Content | undefined>

export interface Step {
  path: string
  action: 'create' | 'update' | 'remove'
  target: string
  before?: Content
  after?: Content
}

/** The edits that change something. Refuses any that would leave the project or go through a link. Writes nothing. */
export function planSteps(root: string, edits: Edits): Step[] {
  const resolveTarget = createResolver(root)
  resolveTarget(`${PATHS.backup}/_`)
  resolveTarget(`${PATHS.scratch}/_`)
  // Where the disk ignores letter case, `Scribe/history.md` and `scribe/history.md` are one file.
  const removed = new Set([...edits].flatMap(([path, after]) => (after ? [] : path.toLowerCase())))
  const written = new Set([...edits].flatMap(([path, after]) => (after ? path.toLowerCase() : [])))
  const steps = [...edits].flatMap(([path, after]): Step[] => {
    const target = resolveTarget(path)
    const bytes = readBytes(target)
    if (after ? bytes?.equals(after.bytes) && !removed.has(path.toLowerCase()) : !bytes) return []
    if (bytes) refuseLinks(root, path)
    const action = !after ? 'remove' : bytes ? 'update' : 'create'
    const before = bytes && { bytes, mode: statSync(target).mode }
    return [{ path, action, target, before, after }]
  })
  const goesFirst = ({ path, after }: Step): number => Number(!after && written.has(path.toLowerCase()))
  return steps.sort((a, b) => goesFirst(b) - goesFirst(a))
}

/** Backs up, takes the steps, then runs `verify`. If anything fails, it puts everything back. Returns the backup's folder. */
export async function takeSteps(
  root: string,
  steps: readonly Step[],
  verify: () => Promise<void>,
  journal?: (backup: string | undefined) => string,
): Promise<string | undefined> {
  const scratch = join(root, PATHS.scratch)
  const folders = [scratch, join(root, PATHS.backup), ...steps.map(({ target }) => dirname(target))]
  const newFolders = new Set(folders.flatMap(ancestors).filter(folder => !existsSync(folder)))
  const replaced = steps.filter(({ before }) => before).map(({ path }) => path)
  const taken: Step[] = []
  let backup: string | undefined
  try {
    backup = replaced.length > 0 ? backUp(root, replaced) : undefined
    if (journal) writeAtomic(join(root, JOURNAL), journal(backup), scratch)
    for (const step of steps) {
      put(step.target, step.after, scratch)
      taken.push(step)
    }
    await verify()
  } catch (error) {
    try {
      for (const { target, before } of taken.reverse()) put(target, before, scratch)
    } catch (second) {
      const message = `${messageOf(error)} Undoing the changes failed too: ${messageOf(second)}`
      throw new SquadError(message, backup && `The files as they were are in ${backup}.`, { cause: error })
    }
    if (journal) rmSync(join(root, JOURNAL), { force: true })
    if (backup) rmSync(join(root, backup), { recursive: true })
    removeEmpty(newFolders)
    throw error
  }
  const removed = steps.filter(({ after }) => !after).map(({ target }) => target)
  removeEmptied(root, removed)
  rmSync(join(root, JOURNAL), { force: true })
  removeEmpty(new Set([scratch, join(root, PATHS.backup)]))
  return backup
}

/** Removes the folders that held nothing but these files. */
export function removeEmptied(root: string, files: readonly string[]): void {
  removeEmpty(new Set(files.flatMap(file => ancestors(dirname(file))).filter(folder => folder.length > root.length)))
}

function put(target: string, content: Content | undefined, scratch: string): void {
  if (!content) return rmSync(target, { force: true })
  writeAtomic(target, content.bytes, scratch)
  if (content.mode !== undefined) chmodSync(target, content.mode)
}

/** What a link leads to was not read as part of the team, and may be someone's source. */
function refuseLinks(root: string, path: string): void {
  for (let part = path; part.includes('/'); part = dirname(part)) {
    if (lstatSync(join(root, part)).isSymbolicLink())
      throw new SquadError(
        `${part} is a link, and what it leads to would be replaced.`,
        'Put a copy in the place of the link, then run the command again.',
      )
  }
}

function removeEmpty(folders: ReadonlySet<string>): void {
  for (const folder of [...folders].sort((a, b) => b.length - a.length)) {
    if (isFolder(folder) && listFolder(folder).length === 0) rmdirSync(folder)
  }
}
