import { isData } from '../../text'
import { formatPath, type ConfigPath } from '../problems'
import type { Draft } from './draft'

export interface Provenance {
  /** The config and its presets, strongest first. */
  layers: string[]
  /** Every value that some layer set. The others are defaults, or names from casting. */
  values: { key: string; value: unknown; layer: string }[]
}

export function traceValues({ layers, merged }: Draft): Provenance {
  // Numbered as in the resolved config, which has no disabled rules.
  const rules = [...(merged.config.routing?.rules ?? []).entries()].filter(([, rule]) => rule.enabled !== false)

  function leaves(value: unknown, path: ConfigPath): Provenance['values'] {
    const layerAt = (at: ConfigPath): string => merged.originOf(at).layer.source.label
    const key = formatPath(path)
    if (key === 'routing.rules')
      return rules.map(([index, rule], number) => ({
        key: `${key}[${number}]`,
        value: rule,
        layer: layerAt([...path, index]),
      }))
    if (isData(value) && path.at(-1) !== 'model')
      return Object.entries(value).flatMap(([name, inner]) => leaves(inner, [...path, name]))
    return value === undefined ? [] : [{ key, value, layer: layerAt(path) }]
  }

  return { layers: layers.map(({ source }) => source.label), values: leaves(merged.config, []) }
}
