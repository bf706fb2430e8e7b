import { lstatSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { isFile, listFiles, listFolder, relativePath } from '../io/files'
import { followLink } from '../io/links'
import { withLock } from '../io/lock'
import { agentFolder, historyPath, PATHS, type Agent } from '../model'
import { SquadError } from '../text'

/** Append-only files with their archives. Paths are from the project root. */
export interface Shelf {
  /** New entries go to the first. */
  logs: [string, ...string[]]
  /** The folder that nap writes to. */
  archive: string
  /** Every archive there is, oldest first. */
  archives: string[]
}

export const LOG_ARCHIVE = `${PATHS.log}/archive`

const DECISIONS_FOLDER = `${PATHS.squad}/decisions`
const TEXT_FILE = /\.(?:md|markdown|txt)$/i

export function decisionShelf(root: string): Shelf {
  const archive = `${DECISIONS_FOLDER}/archive`
  return {
    logs: [PATHS.decisions, `${DECISIONS_FOLDER}/decisions.md`],
    archive,
    archives: [
      ...looseArchives(root, PATHS.squad, 'decisions'),
      ...looseArchives(root, DECISIONS_FOLDER, ''),
      ...textFiles(root, archive),
    ],
  }
}

/** Until the next build moves them, the files of an agent's former ids are its own. */
export function historyShelf(root: string, { id, renamedFrom }: Pick<Agent, 'id' | 'renamedFrom'>): Shelf {
  return {
    logs: [historyPath(id), ...renamedFrom.map(historyPath)],
    archive: `${agentFolder(id)}/archive`,
    archives: [...renamedFrom, id]
      .map(agentFolder)
      .flatMap(folder => [...looseArchives(root, folder, ''), ...textFiles(root, `${folder}/archive`)]),
  }
}

/** The names of the agents' folders, whether or not they are still on the team. */
export function agentFolders(root: string): string[] {
  return listFolder(locate(root, PATHS.agents))
    .filter(entry => entry.isDirectory())
    .map(({ name }) => name)
    .sort()
}

export function filesIn(root: string, folder: string): string[] {
  return listFiles(locate(root, folder)).map(name => `${folder}/${name}`)
}

export function textFiles(root: string, folder: string): string[] {
  return filesIn(root, folder).filter(path => TEXT_FILE.test(path))
}

/** The file or folder to read and write. Links are followed within the project. */
export function locate(root: string, path: string): string {
  const realRoot = realpathSync(root)
  return path.split('/').reduce((folder, name) => {
    if (isFile(folder))
      throw new SquadError(
        `${relativePath(realRoot, folder)} has to be a folder, and is not.`,
        'Move it out of the way.',
      )
    const next = join(folder, name)
    return lstatSync(next, { throwIfNoEntry: false })?.isSymbolicLink() ? followLink(realRoot, next) : next
  }, realRoot)
}

/** One lock covers the decisions, the histories and the inbox. */
export function withMemoryLock<T>(root: string, work: () => T): Promise<T> {
  return withLock(join(locate(root, PATHS.state), 'memory.lock'), work)
}

/** Archives as the original Squad and its Scribes name them, such as `history-archive.md`. */
function looseArchives(root: string, folder: string, prefix: string): string[] {
  return listFolder(locate(root, folder))
    .filter(
      entry =>
        entry.isFile() && entry.name.startsWith(prefix) && /archive/i.test(entry.name) && TEXT_FILE.test(entry.name),
    )
    .map(({ name }) => `${folder}/${name}`)
    .sort()
}
