import { resolve } from 'node:path'
import { relativePath } from '../../io/files'
import type { Lock } from '../../model'
import { createImporter } from '../load/importer'

/** Who locks what, and on which line. */
export async function describeLock(root: string, { key, preset, file, at }: Lock): Promise<string> {
  const { createLocator } = await import('../load/locate')
  const start = resolve(root, file)
  const found = createLocator(createImporter(start))(start, at)
  return `${preset} locks ${key} (${[relativePath(root, found.file), found.line ?? []].flat().join(':')})`
}
