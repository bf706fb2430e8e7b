import yaml from 'js-yaml'
import { PATHS, PRESETS_VERSION } from '../../model'
import { isData, isText, orUndefined, refuseNewer, type Data } from '../../text'
import { fromLeaves, mapFields, parseKey } from '../keys'
import { draftOf, type Draft } from './draft'
import type { Location } from './find'
import { createImporter } from './importer'
import { evaluate, missingModule } from './load-error'
import { builtInPreset, collectSources, type Source } from './sources'

/** Takes the place of a package that is gone: whatever is read from it or called gives the same again. */
const STAND_IN: unknown = new Proxy(() => {}, {
  get: (_, key) => (key === 'then' || typeof key === 'symbol' ? undefined : STAND_IN),
  apply: () => STAND_IN,
})

/** The presets in the text of a record, strongest first. Undefined if it is no record. */
export function parseRecord(text: string, file: string): Source[] | undefined {
  const data: unknown = orUndefined(() => yaml.load(text, { schema: yaml.CORE_SCHEMA }))
  if (!isData(data) || !isData(data.presets)) return undefined
  refuseNewer(PATHS.presets, data.version, PRESETS_VERSION)
  const entries = Object.entries(data.presets).map(([label, values]) => {
    const { extends: bases, ...own } = isData(values) ? values : ({} as Data)
    const leaves = Object.entries(own).map(([key, value]) => ({ path: parseKey(key), value }))
    const patterns = ['routing.rules.*.pattern', 'routing.rules.append.*.pattern']
    const written = builtInPreset(label) ?? mapFields(fromLeaves(leaves), patterns, asPattern)
    const source: Source = { label, file, prefix: [], folder: undefined, written, isRecorded: true }
    return { source, bases: [bases].flat() }
  })
  const sources = entries.map(({ source }) => source)
  for (const { source, bases } of entries) source.bases = new Set(sources.filter(({ label }) => bases.includes(label)))
  return sources
}

/** A config with the presets that it had once, whichever are installed now. */
export async function loadWithPresets(location: Location, presets: readonly Source[]): Promise<Draft> {
  const written = await evaluate(location.root, location.file, () => loadDespitePackages(location.file, presets))
  const importer = createImporter(location.file)
  const { sources, findings } = await collectSources(location, importer, { ...written, extends: [] })
  for (const source of sources) source.bases = new Set(presets)
  return draftOf(location, { sources: [...sources, ...presets], findings }, importer)
}

/** Its imports of presets still have to work, though their results are not used. */
async function loadDespitePackages(file: string, presets: readonly Source[], gone: string[] = []): Promise<Data> {
  try {
    return (await createImporter(file, Object.fromEntries(gone.map(name => [name, STAND_IN]))).load(file)) as Data
  } catch (error) {
    const suspects = [missingModule(error) ?? presets.map(({ label }) => label)]
      .flat()
      .filter(name => !gone.includes(name))
    if (suspects.length === 0) throw error
    return loadDespitePackages(file, presets, [...gone, ...suspects])
  }
}

function asPattern(value: unknown): unknown {
  return isData(value) && isText(value.regexp) ? new RegExp(value.regexp, String(value.flags)) : value
}
