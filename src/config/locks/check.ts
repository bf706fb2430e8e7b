import { isDeepStrictEqual } from 'node:util'
import { relativePath } from '../../io/files'
import { isBuiltIn, type Lock } from '../../model'
import { suggest, type Data } from '../../text'
import { findingsOf } from '../checks'
import { fromLeaves, parseKey, RECORDS } from '../keys'
import type { Layer } from '../load/layer'
import { mergeLayers, type Merged } from '../load/merge'
import type { SourceFinding } from '../load/sources'
import { formatPath, startsWith, valueAt, type ConfigPath, type Finding } from '../problems'
import { resolveSquad } from '../resolve'
import { layerSchema } from '../schema'
import { asConfig, meaningAt } from '../view'
import { breachesOf, type Breach } from './breaches'
import { describeLock } from './describe'

/** The locks of all layers, and whatever the other layers do against them. */
export async function checkLocks(
  root: string,
  layers: readonly [Layer, ...Layer[]],
  merged: Merged,
): Promise<{ locks: Lock[]; findings: SourceFinding[] }> {
  const locks: Lock[] = []
  const findings: SourceFinding[] = []
  // Weakest first, so that a lock which is repeated is reported under the preset that began it.
  for (const holder of layers.filter(({ config }) => config.locked).reverse()) {
    const { source } = holder
    const bases = layers.filter(layer => source.bases?.has(layer.source))
    const outsiders = layers.filter(layer => layer !== holder && !bases.includes(layer))
    const kept = mergeLayers([holder, ...bases])
    const meansTheSame = comparerOf(kept, merged)
    for (const [index, key] of holder.config.locked?.entries() ?? []) {
      const path = parseKey(key)
      const fault = faultOf(key, path, kept)
      if (fault) {
        findings.push({ ...fault, source, path: ['locked', index] })
        continue
      }
      const at = [...source.prefix, 'locked', index]
      const lock = { key, preset: source.label, file: relativePath(root, source.file), at }
      locks.push(lock)
      const breaches = breachesOf({ path, holder, outsiders, kept, merged, meansTheSame })
      const named = breaches.length > 0 ? await describeLock(root, lock) : ''
      for (const breach of breaches) {
        const place = placeOf(breach, outsiders) ?? { source: layers[0].source, path: ['extends'] }
        if (findings.some(other => other.source === place.source && isDeepStrictEqual(other.path, place.path))) continue
        const hint = breach.hint ?? `Remove this, or have it changed in ${source.label}.`
        findings.push({ ...place, message: `${breach.what}, but ${named}.`, hint })
      }
    }
  }
  return { locks, findings }
}

/** Resolving takes time, so it waits for a locked value that is written otherwise. */
function comparerOf(...both: [Merged, Merged]): (path: ConfigPath) => boolean {
  let views: Data[] | undefined
  return path => {
    views ??= both.map(({ config }) =>
      asConfig(resolveSquad({ config, configFile: '', registry: [], routingIncomplete: true }).squad),
    )
    const [before, after] = views.map(view => meaningAt(view, path))
    return before === undefined && after === undefined
      ? both.every(({ config }) => !valueAt(config, path) && valueAt(config, path) !== 0)
      : isDeepStrictEqual(before, after)
  }
}

/** Where the strongest of the other layers sets the value, or switches off what holds it. */
function placeOf(
  { path, layer: known }: Breach,
  outsiders: readonly Layer[],
): Omit<SourceFinding, 'message'> | undefined {
  const starts = path.map((_, depth) => path.slice(0, depth + 1))
  for (const layer of known ? [known] : outsiders) {
    const isSet = (at: ConfigPath): boolean =>
      at.length === path.length
        ? valueAt(layer.config, at) !== undefined
        : typeof valueAt(layer.config, at) === 'boolean'
    const found = starts.find(isSet)
    if (found) return { source: layer.source, path: layer.toWritten(found) }
  }
  return undefined
}

/** A lock on a misspelt key would guard nothing. */
function faultOf(key: string, path: ConfigPath, kept: Merged): Omit<Finding, 'path'> | undefined {
  const [section, id = '', rule] = path.map(String)
  const missing = (kind: string, name: string, ids: string[]): Omit<Finding, 'path'> | undefined =>
    ids.includes(name)
      ? undefined
      : { message: `this preset has no ${kind} "${name}" to lock.`, hint: suggest(name, ids) ?? 'Remove it.' }
  if (section === 'routing' && id === 'rules' && rule !== undefined)
    return missing(
      'rule',
      rule,
      kept.rules.flatMap(entry => entry.rule.id ?? []),
    )
  if (section === 'extends' || section === 'locked')
    return { message: `"${key}" is no setting.`, hint: 'Name the keys to lock, such as "run.reviewer".' }

  // The schema knows the keys. No value suits it here, so only what it says of the way there counts.
  const fault = findingsOf(layerSchema, fromLeaves([{ path, value: null }])).find(
    found => startsWith(path, found.path) && (found.key || found.path.length < path.length),
  )
  if (fault) {
    const hint = fault.key ? fault.hint : `Lock "${formatPath(fault.path)}" as a whole.`
    return { message: `"${key}" is not a key of the config.`, hint }
  }
  const record = RECORDS.find(name => name === section)
  return record && id && !isBuiltIn(id) ? missing('entry', id, Object.keys(kept.config[record])) : undefined
}
