import { isData, orUndefined, type Data } from '../text'
import { formatPath, type ConfigPath } from './problems'

// A config as a flat list of keys, such as `run.verify`, which is how people are shown it.

/** The sections whose keys are ids. */
export const RECORDS = ['agents', 'humans', 'skills', 'ceremonies'] as const

/** A value that merging takes whole: text, a number, a list, a model preference, or an entry with nothing in it. */
export interface Leaf {
  key: string
  path: ConfigPath
  value: unknown
}

export function leavesOf(value: unknown, path: ConfigPath = []): Leaf[] {
  if (isData(value) && !isPreference(path)) {
    const inner = Object.entries(value).flatMap(([name, item]) => leavesOf(item, [...path, name]))
    if (inner.length > 0 || !isEntry(path)) return inner
  }
  return value === undefined ? [] : [{ key: formatPath(path), path, value }]
}

export function fromLeaves(leaves: readonly Pick<Leaf, 'path' | 'value'>[]): Data {
  const put = (tree: unknown, [key, ...rest]: ConfigPath, value: unknown): unknown => {
    const record = isData(tree) ? tree : {}
    return key === undefined ? value : { ...record, [key]: put(record[key], rest, value) }
  }
  return leaves.reduce((tree, { path, value }) => put(tree, path, value) as Data, {})
}

/** Undoes `formatPath`. A rule goes by its id, which may be any text. */
export function parseKey(key: string): ConfigPath {
  const [, rule] = /^routing\.rules\.(.+)/s.exec(key) ?? []
  if (rule) return ['routing', 'rules', rule]
  const steps = [...key.matchAll(/\[("(?:[^"\\]|\\.)*")\]|(?:^|\.)([^.[]*)/g)]
  return steps.map(([, quoted, plain = '']) =>
    quoted ? (orUndefined(() => String(JSON.parse(quoted))) ?? quoted) : plain,
  )
}

/** Whether one path leads through the other. */
export function overlaps(one: ConfigPath, other: ConfigPath): boolean {
  return one.slice(0, other.length).every((key, index) => other[index] === key)
}

/** A copy of `config` with the value of each of `fields` that is set passed through `change`. `*` is any id or index. */
export function mapFields<Config>(
  config: Config,
  fields: readonly string[],
  change: (value: unknown, path: ConfigPath) => unknown,
): Config {
  function visit(value: unknown, [key, ...rest]: string[], path: ConfigPath): unknown {
    if (key === undefined) return value === undefined ? undefined : change(value, path)
    if (Array.isArray(value) && key === '*') return value.map((item, index) => visit(item, rest, [...path, index]))
    if (!isData(value) || (key !== '*' && value[key] === undefined)) return value
    if (key !== '*') return { ...value, [key]: visit(value[key], rest, [...path, key]) }
    return Object.fromEntries(Object.entries(value).map(([id, inner]) => [id, visit(inner, rest, [...path, id])]))
  }
  return fields.reduce((result, field) => visit(result, field.split('.'), []) as Config, config)
}

function isPreference(path: ConfigPath): boolean {
  return /^(?:defaults|agents\.[^.]+)\.model$/.test(path.join('.'))
}

/** These declare something even when they are empty. */
function isEntry([section, key, ...rest]: ConfigPath): boolean {
  return rest.length === 0 && (section === 'ceremonies' ? key !== undefined : key === 'actions' && section === 'watch')
}

export function isAppend(value: unknown): value is { append: unknown } {
  return isData(value) && Object.keys(value).join() === 'append'
}
