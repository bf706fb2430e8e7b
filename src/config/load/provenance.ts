import { isDeepStrictEqual } from 'node:util'
import { leavesOf, RECORDS } from '../keys'
import { valueAt, type ConfigPath } from '../problems'
import type { Draft } from './draft'
import type { Layer } from './layer'

export interface Provenance {
  /** The config and its presets, strongest first. */
  layers: string[]
  /** Every value that some layer set. The others are defaults, or names from casting. */
  values: Traced[]
  /** The entries and rules that a layer has taken from its presets. */
  removals: Traced[]
}

/** One layer's part of a value. Of several for one key, the strongest comes first. */
export interface Traced {
  key: string
  /** Where it is in that layer's config. */
  path: ConfigPath
  value: unknown
  layer: string
  /** It comes after what the other layers gave. */
  appends?: boolean
  /** The presets whose own value for this key does not hold. */
  hides: string[]
}

export function traceValues(draft: Draft): Provenance {
  const { layers, merged } = draft
  const values = leavesOf(merged.config).flatMap(({ key, path, value }): Traced[] => {
    if (key === 'routing.rules') return traceRules(draft)
    const { used, hidden } = merged.settersOf(path)
    const differing = hidden.filter(
      ({ config }) => path[1] !== 'examples' && !isDeepStrictEqual(valueAt(config, path), value),
    )
    return used.map((layer, index) => ({
      key,
      path,
      value: used.length > 1 || layer.appended.has(key) ? valueAt(layer.config, path) : value,
      layer: layer.source.label,
      appends: index < used.length - 1 || layer.appended.has(key),
      hides: index === used.length - 1 ? labelsOf(differing) : [],
    }))
  })
  return { layers: labelsOf(layers), values, removals: layers.flatMap(layer => traceRemovals(draft, layer)) }
}

/** Numbered as in the resolved config, which has no disabled rules. */
function traceRules(draft: Draft): Traced[] {
  const live = draft.merged.rules.filter(({ rule }) => rule.enabled !== false)
  return live.flatMap(({ rule, origins }, number) =>
    origins.map(({ layer, path }, index) => ({
      key: `routing.rules[${number}]`,
      path,
      value: origins.length > 1 ? valueAt(layer.config, path) : rule,
      layer: layer.source.label,
      appends: index < origins.length - 1,
      hides: index === origins.length - 1 ? withLostRule(draft, layer, rule.id) : [],
    })),
  )
}

function traceRemovals(draft: Draft, layer: Layer): Traced[] {
  const { config, source } = layer
  const weaker = draft.layers.slice(draft.layers.indexOf(layer) + 1)
  const entries = leavesOf(config)
    .filter(({ path, value }) => value === false && !valueAt(draft.merged.config, path))
    .filter(({ path }) => (path.length === 2 && RECORDS.some(name => name === path[0])) || path[2] === 'mcpServers')
    .map(({ key, path }) => ({ key, path, hides: labelsOf(weaker.filter(other => valueAt(other.config, path))) }))
  const rules = (config.routing?.rules ?? []).flatMap(({ id, enabled }, index) =>
    enabled === false
      ? { key: `routing.rules.${id}`, path: ['routing', 'rules', index], hides: withLostRule(draft, layer, id) }
      : [],
  )
  return [...entries, ...rules]
    .filter(({ hides }) => hides.length > 0)
    .map(entry => ({ ...entry, value: false, layer: source.label }))
}

/** The presets below `layer` that have a rule with this id, which is no longer there. */
function withLostRule({ layers, merged }: Draft, layer: Layer, id: string | undefined): string[] {
  if (id === undefined) return []
  const kept = merged.rules.flatMap(({ rule, origins }) => (rule.id === id ? origins.map(origin => origin.layer) : []))
  const weaker = layers.slice(layers.indexOf(layer) + 1)
  return labelsOf(
    weaker.filter(other => !kept.includes(other) && other.config.routing?.rules?.some(rule => rule.id === id)),
  )
}

function labelsOf(layers: readonly Layer[]): string[] {
  return layers.map(({ source }) => source.label)
}
