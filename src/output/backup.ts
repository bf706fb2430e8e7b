import { copyFileSync, mkdirSync, mkdtempSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { PATHS } from '../model'
import { createResolver } from './target'

/** Copies files into a new folder, which no later backup touches, and returns its path from the root. */
export function backUp(root: string, paths: readonly string[]): string {
  const resolveTarget = createResolver(root)
  const prefix = resolveTarget(`${PATHS.backup}/${new Date().toISOString().replace(/[:.]/g, '-').slice(0, 19)}-`)
  mkdirSync(dirname(prefix), { recursive: true })
  const folder = mkdtempSync(prefix)
  for (const path of paths) {
    mkdirSync(dirname(join(folder, path)), { recursive: true })
    copyFileSync(resolveTarget(path), join(folder, path))
  }
  return `${PATHS.backup}/${basename(folder)}`
}
