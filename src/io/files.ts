import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync, type Dirent } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path'
import { codeOf, decodeText } from '../text'

/** Undefined if there is no such file. Any other failure is thrown. */
export function readBytes(file: string): Buffer | undefined {
  return unlessMissing(() => readFileSync(file))
}

/** The file's text, whatever its encoding and line endings. */
export function readText(file: string): string | undefined {
  const bytes = readBytes(file)
  return bytes && decodeText(bytes)
}

/** The same, and undefined too for a folder. */
export function readIfFile(path: string): string | undefined {
  return isFile(path) ? readText(path) : undefined
}

export function listFolder(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
  } catch (error) {
    if (!isMissing(error)) throw error
    // Where the file system gives no types, as in /proc, Node looks at each entry, and one may be gone by then.
    return (error as NodeJS.ErrnoException).syscall === 'lstat' ? listFolder(folder) : []
  }
}

/** Whether what is imported is named by its path, and not as a package. */
export function isPathSpecifier(specifier: string): boolean {
  return specifier.startsWith('.') || isAbsolute(specifier)
}

/** Every file below `folder`, as sorted paths from it. Links are not followed. */
export function listFiles(folder: string): string[] {
  const namesOf = (entry: Dirent): string[] => {
    if (entry.isDirectory()) return listFiles(join(folder, entry.name)).map(name => `${entry.name}/${name}`)
    return entry.isFile() ? [entry.name] : []
  }
  return listFolder(folder).flatMap(namesOf).sort()
}

export function isFile(path: string): boolean {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }))?.isFile() ?? false
}

/** Changes when the file does, or for a folder, when an entry comes or goes. */
export function stampOf(path: string): string {
  try {
    const { mtimeMs, size, ino } = statSync(path)
    return `${mtimeMs} ${size} ${ino}`
  } catch {
    return 'missing'
  }
}

export function isFolder(path: string): boolean {
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }))?.isDirectory() ?? false
}

/** With its parents. A recursive `mkdirSync` calls a read-only or full disk ENOENT. */
export function makeFolder(folder: string): void {
  if (isFolder(folder)) return
  if (dirname(folder) !== folder) makeFolder(dirname(folder))
  try {
    mkdirSync(folder)
  } catch (error) {
    if (!isFolder(folder)) throw error
  }
}

/** Readers see the old content or the new, even if the process is killed. `scratch` must be on the same disk. */
export function writeAtomic(file: string, content: string | Uint8Array, scratch: string = dirname(file)): void {
  const temporary = join(scratch, `${basename(file)}.${process.pid}.tmp`)
  makeFolder(scratch)
  makeFolder(dirname(file))
  try {
    writeFileSync(temporary, content, { mode: statSync(file, { throwIfNoEntry: false })?.mode })
    renameSync(temporary, file)
  } catch (error) {
    rmSync(temporary, { force: true })
    if (codeOf(error) !== 'EXDEV') throw error
    writeAtomic(file, content)
  }
}

/** `folder`, its parent, and so on to the root of the disk. */
export function ancestors(folder: string): string[] {
  const parent = dirname(folder)
  return parent === folder ? [folder] : [folder, ...ancestors(parent)]
}

/** The path from `root`, with `/` on every platform. */
export function relativePath(root: string, path: string): string {
  return relative(root, path).split(sep).join('/')
}

export function isInside(root: string, path: string): boolean {
  const way = relative(root, path)
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way)
}

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch (error) {
    if (isMissing(error)) return undefined
    throw error
  }
}

function isMissing(error: unknown): boolean {
  return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR'
}
