import { unique } from '../../text'
import { leavesOf } from '../keys'
import { cleanerFor } from '../load/record'
import { formatPath, valueAt, type ConfigPath } from '../problems'
import { asConfig, isEmptyList, meaningAt } from '../view'
import { change, KINDS, NOTHING, removerOf, type ConfigChange, type Setting, type Version } from './change'
import { ruleChanges } from './rules'

type Reader = (path: ConfigPath) => Setting

/** Each value that differs. With no `before`, every value is new. */
export function listChanges(before: Version | undefined, after: Version): ConfigChange[] {
  const versions = [after, ...(before ? [before] : [])]
  const paths = new Map(versions.flatMap(keysOf).map(path => [formatPath(path), path]))
  const [readOld, readNew] = [before ? readerOf(before) : (): Setting => NOTHING, readerOf(after)]
  const settings = [...paths].flatMap(([key, path]) =>
    change(key, readOld(path), readNew(path), removerOf(after.draft, path)),
  )
  const locks = change('locked', locksOf(before), locksOf(after))
  const order = Object.keys(KINDS)
  return [...settings, ...ruleChanges(before, after), ...locks].sort(
    (a, b) => order.indexOf(a.kind) - order.indexOf(b.kind),
  )
}

/** What some layer sets, and each agent's tools, which its charter can set too. */
function keysOf({ draft, squad }: Version): ConfigPath[] {
  const written = leavesOf(draft.merged.config).filter(
    ({ key, value }) => key !== 'routing.rules' && !isEmptyList(value),
  )
  return [...written.map(({ path }) => path), ...squad.agents.map(({ id }) => ['agents', id, 'tools'])]
}

function readerOf({ draft, squad }: Version): Reader {
  const { merged, layers, location } = draft
  const clean = cleanerFor(location.root, layers)
  const resolved = asConfig(squad)
  return path => {
    const written = valueAt(merged.config, path)
    const meaning = meaningAt(resolved, path)
    const isFromCharter = written === undefined && path[2] === 'tools' && meaning !== undefined
    const at = isFromCharter ? path.with(2, 'charter') : path
    const parts = merged
      .settersOf(at)
      .used.map(({ source, config }) => ({ label: source.label, value: clean(valueAt(config, at), at) }))
    return { value: clean(written ?? meaning, path), meaning: clean(meaning, path), parts }
  }
}

function locksOf(version: Version | undefined): Setting {
  const locks = version?.squad.locks
  const parts = (locks ?? []).map(({ preset, key }) => ({ label: preset, value: key }))
  return { value: locks && unique(locks.map(({ key }) => key)).sort(), parts }
}
