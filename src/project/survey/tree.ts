import { statSync } from 'node:fs'
import { join, posix } from 'node:path'
import { listFolder, readText } from '../../io/files'
import { askGit } from '../../io/git'
import { orUndefined, unique } from '../../text'

/** A repository as a fresh worktree would have it. Paths are from its top, which is the folder `.`. */
export interface Tree {
  files: string[]
  folders: string[]
  has(path: string): boolean
  /** Empty for a file that is missing or cannot be read. */
  read(path: string): string
  /** The same tree, with paths from `folder`. */
  at(folder: string): Folder
}

export interface Folder extends Pick<Tree, 'has' | 'read'> {
  /** Of the files directly in it. */
  names: string[]
  /** Whether a file at any depth in it has such a name. */
  holds(name: RegExp): boolean
}

const MAX_BYTES = 1024 * 1024
const MAX_FOLDERS = 2000

/** Hidden folders, other people's code, and names that no line of a config can hold. */
const UNREAD =
  /(?:^|\/)(?:\.[^/]*|node_modules|vendor|third[-_]party|venv|dist|target)\/|[\p{Cc}\u2028\u2029\\]|^.{200}/u

export function readTree(root: string): Tree {
  const listed = askGit(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])
  const files = unique(listed ? listed.split('\0') : walk(root)).filter(path => path && !UNREAD.test(path))
  const names = new Map<string, string[]>()
  for (const path of files.sort()) {
    const folder = posix.dirname(path)
    if (!names.has(folder)) for (const above of foldersAbove(path)) names.set(above, names.get(above) ?? [])
    names.get(folder)?.push(posix.basename(path))
  }
  const has = (path: string): boolean =>
    names.has(path) || Boolean(names.get(posix.dirname(path))?.includes(posix.basename(path)))
  const read = (path: string): string =>
    orUndefined(() => {
      const stats = statSync(join(root, path))
      return stats.isFile() && stats.size <= MAX_BYTES ? readText(join(root, path)) : undefined
    }) ?? ''
  const at = (folder: string): Folder => ({
    names: names.get(folder) ?? [],
    holds: name => files.some(path => isBelow(folder, path) && name.test(posix.basename(path))),
    has: path => has(posix.join(folder, path)),
    read: path => (has(posix.join(folder, path)) ? read(posix.join(folder, path)) : ''),
  })
  return { files, folders: [...names.keys()].sort(), has, read, at }
}

/** The nearest first, and `.` last. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path)
  return path === '.' ? [] : [folder, ...foldersAbove(folder)]
}

export function isBelow(folder: string, path: string): boolean {
  return folder === '.' ? path !== '.' : path.startsWith(`${folder}/`)
}

export function outermost(folders: readonly string[]): string[] {
  const all = new Set(folders)
  return [...all].filter(folder => !foldersAbove(folder).some(above => all.has(above)))
}

export function pathFrom(folder: string, path: string): string {
  return folder === '.' ? path : path.slice(folder.length + 1)
}

/** A glob for all that is in a folder, whatever its name. */
export function globOf(folder: string): string {
  return folder === '.' ? '**' : `${folder.replace(/[*?[\]{}()!+@|"^$]/g, '\\$&')}/**`
}

/** A name as one word of a shell command, and never an option. */
export function shellWord(name: string): string {
  const path = name.replace(/^-/, './-')
  if (/^[\w./-]+$/.test(path)) return path
  // cmd.exe knows only double quotes.
  return /["$`\\]/.test(path) ? `'${path.replaceAll("'", String.raw`'\''`)}'` : `"${path}"`
}

export function within(folder: string, command: string): string {
  return folder === '.' ? command : `cd ${shellWord(folder)} && ${command}`
}

/** Without git. Level by level, so that what the limit cuts off is the deepest. */
function walk(root: string): string[] {
  const [folders, files]: [string[], string[]] = [[''], []]
  for (const folder of folders) {
    for (const entry of orUndefined(() => listFolder(join(root, folder))) ?? []) {
      const path = folder + entry.name
      if (!entry.isDirectory()) files.push(path)
      else if (folders.length < MAX_FOLDERS && !UNREAD.test(`${path}/`)) folders.push(`${path}/`)
    }
  }
  return files
}
