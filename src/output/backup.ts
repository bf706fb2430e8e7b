import { copyFileSync, mkdtempSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { makeFolder } from '../io/files'
import { PATHS } from '../model'
import { createResolver } from './target'

/** Copies files into a new folder, which no later backup touches, and returns its path from the root. */
export function backUp(root: string, paths: readonly string[]): string {
  const resolveTarget = createResolver(root)
  const prefix = resolveTarget(`${PATHS.backup}/${new Date().toISOString().replace(/[:.]/g, '-').slice(0, 19)}-`)
  makeFolder(dirname(prefix))
  const folder = mkdtempSync(prefix)
  for (const path of paths) {
    makeFolder(dirname(join(folder, path)))
    copyFileSync(resolveTarget(path), join(folder, path))
  }
  return `${PATHS.backup}/${basename(folder)}`
}
