import { readLayer, type Layer } from '../load/layer'
import { readProse } from '../load/prose'
import type { Source, SourceFinding } from '../load/sources'
import type { Finding } from '../problems'
import type { LayerConfig } from '../schema'
import { faultsOf, salvage } from './salvage'
import { translate } from './translate'

/**
 * A config in the original's dialect as a layer of ours. What we cannot honour is a warning. References are checked
 * only if it is `alone`, since they may otherwise lead to another layer.
 */
export function readDialectLayer(
  source: Source,
  root: string,
  alone: boolean,
): { layer: Layer; findings: SourceFinding[] } {
  const { config, findings, toWritten } = translate(source.written, root, source.file)
  const check = (current: LayerConfig): Finding[] => {
    const prose = readProse(current, source, root)
    return prose.findings.length > 0 || !alone ? prose.findings : faultsOf(prose.config)
  }
  const kept = salvage(config, check)
  const { layer, findings: left } = readLayer({ ...source, written: kept.config }, root)
  const placed = [...kept.findings, ...left].map(finding => ({ ...finding, path: toWritten(finding.path) }))
  return {
    layer: { ...layer, source, toWritten },
    findings: [...findings, ...placed].map(finding => ({ ...finding, source })),
  }
}
