import { lstatSync, realpathSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isFolder } from '../io/files'
import { followLink } from '../io/links'
import { SquadError } from '../text'

/** Turns a path from the project root into the file to read and write. Links are followed within the project. */
export function createResolver(root: string): (path: string) => string {
  const realRoot = realpathSync(root)
  const folders = new Map([['.', realRoot]])

  function follow(path: string, want: 'file' | 'folder'): string {
    const file = join(folderAt(dirname(path)), basename(path))
    const stats = lstatSync(file, { throwIfNoEntry: false })
    if (!stats) return file
    const real = stats.isSymbolicLink() ? followLink(realRoot, file) : file
    if ((real === file ? stats.isDirectory() : isFolder(real)) !== (want === 'folder')) {
      throw new SquadError(`${path} has to be a ${want}, and is not.`, 'Move it out of the way.')
    }
    return real
  }

  function folderAt(path: string): string {
    const folder = folders.get(path) ?? follow(path, 'folder')
    folders.set(path, folder)
    return folder
  }

  return path => follow(path, 'file')
}
