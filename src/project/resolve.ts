import { join } from 'node:path'
import { draftOf } from '../config/load/draft'
import { CONFIG_FILE, startFolder } from '../config/load/find'
import { createImporter } from '../config/load/importer'
import { collectSources } from '../config/load/sources'
import type { Squad } from '../model'
import { isData, UsageError } from '../text'

/** No file has this name, so no problem is shown in the wrong one. */
const IN_MEMORY = '<config>'

/** The team that a config object makes. Its names are cast afresh. */
export async function resolveConfig(config: unknown, cwd: string | undefined): Promise<Squad> {
  const written: unknown = await (typeof config === 'function' ? config() : config)
  if (!isData(written))
    throw new UsageError('resolve() takes a config or a preset as an object.', 'To read a config file, use load().')
  const root = startFolder({ cwd })
  const location = { root, file: join(root, IN_MEMORY) }
  const importer = createImporter(location.file)
  const sources = await collectSources(location, importer, { ...written, cwd: undefined })
  const { squad } = await (await draftOf(location, sources, importer)).resolve([])
  return { ...squad, configFile: CONFIG_FILE }
}
