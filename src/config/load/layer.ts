import { isData, slug, type Data } from '../../text'
import { describe, findingsOf } from '../checks'
import { checkIds } from '../ids'
import { LIMITS } from '../limits'
import { formatPath, startsWith, valueAt, type ConfigPath, type Finding } from '../problems'
import { layerSchema, type LayerConfig } from '../schema'
import { unwrapAppends } from './append'
import { readProse } from './prose'
import { rootPath, type Source, type SourceFinding } from './sources'

/** A config or preset in one form: records, with its prose read and every refused value taken out. */
export interface Layer {
  source: Source
  config: LayerConfig
  /** What was taken out. Later checks keep quiet about these, which are already reported. */
  refused: ConfigPath[]
  /** The keys that it appends to. `config` has what it adds. */
  appended: ReadonlySet<string>
  /** By key, the file that a prose field was read from. */
  proseFiles?: Map<string, string>
  /** Where a path in `config` is in what the user wrote. */
  toWritten(path: ConfigPath): ConfigPath
}

const ARRAY_FORMS = ['agents', 'skills', 'ceremonies'] as const

/** Bad values are dropped, so that the checks that follow can report their problems in the same pass. */
export function readLayer(source: Source, root: string): { layer: Layer; findings: SourceFinding[] } {
  const { extends: _presets, root: home, ...sections } = source.written
  const indexes = new Map<string, Map<string, number>>()
  const findings: Finding[] = []
  const refused: ConfigPath[] = []
  let config: Data = sections
  let appended = new Set<string>()

  const toWritten = (path: ConfigPath): ConfigPath => {
    const index = indexes.get(String(path[0]))?.get(String(path[1]))
    return path.flatMap((key, depth) => [
      depth === 1 ? (index ?? key) : key,
      ...(appended.has(formatPath(path.slice(0, depth + 1))) ? ['append'] : []),
    ])
  }
  const refuse = (found: Finding[]): void => {
    const known = [...refused]
    for (const finding of found) {
      if (!known.some(path => startsWith(path, finding.path) || startsWith(finding.path, path)))
        findings.push({ ...finding, path: toWritten(finding.path) })
      const path = droppable(config, finding.path)
      refused.push(path)
      config = without(config, path) as Data
    }
  }

  if (home !== undefined && !rootPath(home))
    findings.push({ path: ['root'], message: `cannot be ${describe(home)}.`, hint: 'Write `root: import.meta.url`.' })
  for (const section of ARRAY_FORMS) {
    const entries = config[section]
    if (typeof entries !== 'object' || !entries || !(Symbol.iterator in entries)) continue
    const result = toRecord(section, entries as Iterable<unknown>)
    config = { ...config, [section]: result.record }
    indexes.set(section, result.indexes)
    findings.push(...result.findings)
  }
  ;({ config, appended } = unwrapAppends(config))
  refuse(findingsOf(layerSchema, config))
  const prose = readProse(config as LayerConfig, source, root)
  config = prose.config as Data
  refuse(prose.findings)
  findings.push(...checkIds(config as LayerConfig).map(finding => ({ ...finding, path: toWritten(finding.path) })))

  return {
    layer: { source, config: config as LayerConfig, refused, appended, proseFiles: prose.files, toWritten },
    findings: findings.map(finding => ({ ...finding, source })),
  }
}

function toRecord(
  section: string,
  entries: Iterable<unknown>,
): { record: Data; indexes: Map<string, number>; findings: Finding[] } {
  const record = new Map<string, unknown>()
  const indexes = new Map<string, number>()
  const findings: Finding[] = []
  let index = -1
  for (const entry of entries) {
    // One past the limit is enough for the schema to refuse, and ends an endless iterator.
    if (++index > LIMITS.entries) break
    const name = isData(entry) ? entry.name : undefined
    const id = typeof name === 'string' ? slug(name) : ''
    const path = [section, index, 'name']
    if (!isData(entry)) findings.push({ path: [section, index], message: `must be an object, not ${describe(entry)}.` })
    else if (!id) {
      const hint = `Or write \`${section}\` as an object, with ids as its keys.`
      findings.push({ path, message: 'must have letters or digits that an id can be made of.', hint })
    } else if (record.has(id)) {
      const message = `gives the id "${id}", as ${section}[${indexes.get(id)}] does.`
      findings.push({ path, message, hint: 'Rename or remove one.' })
    } else {
      record.set(id, section === 'skills' ? { ...entry, name: undefined } : entry)
      indexes.set(id, index)
    }
  }
  return { record: Object.fromEntries(record), indexes, findings }
}

/** The smallest part that can go without leaving a hole in a list or an object without a required key. */
function droppable(config: Data, path: ConfigPath): ConfigPath {
  const isRule = path[0] === 'routing' && path[1] === 'rules'
  const whole = path.findIndex(
    (key, depth) => (typeof key === 'number' && !(isRule && depth === 2)) || path[depth - 1] === 'model',
  )
  const cut = whole < 0 ? path : path.slice(0, whole)
  return isData(valueAt(config, cut.slice(0, -1))) || isRule ? cut : cut.slice(0, -1)
}

/** A copy without the value at `path`. A rule leaves a disabled one behind, so the others keep their numbers. */
function without(value: unknown, [key, ...rest]: ConfigPath): unknown {
  if (Array.isArray(value) && typeof key === 'number')
    return value.with(key, rest.length > 0 ? without(value[key], rest) : { enabled: false })
  if (!isData(value) || key === undefined) return value
  const { [key]: inner, ...others } = value
  return rest.length > 0 ? { ...value, [key]: without(inner, rest) } : others
}
