import { join } from 'node:path'
import type { Version } from '../config/changes/change'
import { loadDraft } from '../config/load/draft'
import { configIn } from '../config/load/find'
import { loadWithPresets, parseRecord } from '../config/load/recorded'
import { isFile, isFolder, readText } from '../io/files'
import { parseRegistry, PATHS } from '../model'

/**
 * The team in a copy of an earlier commit, or undefined if that has no config. The packages that were installed then
 * are gone, so its presets come from the record that build wrote, if there is one.
 */
export async function openEarlier(root: string, configFile: string): Promise<Version | undefined> {
  const file = isFile(join(root, configFile)) ? join(root, configFile) : isFolder(root) && configIn(root)
  if (!file) return undefined
  const read = (path: string): string => readText(join(root, path)) ?? ''
  const presets = parseRecord(read(PATHS.presets), join(root, PATHS.presets))
  const draft = await (presets ? loadWithPresets({ root, file }, presets) : loadDraft({ root, file }))
  const { squad } = await draft.resolve(parseRegistry(read(PATHS.registry)) ?? [], { skipExamples: true })
  return { draft, squad }
}
