import { traceValues, type Provenance } from '../config/load/provenance'
import { asConfig } from '../config/view'
import { unique } from '../text'
import { useLayers, type AppRequest } from './wiring/request'

export interface Inspection {
  ok: true
  layers: string[]
  /** By key, the strongest layer that set it. */
  sources: Record<string, string>
  /** By key, for a value that was appended to, the layers that gave its parts, in order. */
  appended: Record<string, string[]>
  /** By key, the presets whose own value does not hold. */
  hidden: Record<string, string[]>
  /** By key, the preset that locks it. */
  locked: Record<string, string>
  detail: Provenance
}

/** The resolved config, and who set each value. */
export async function inspectConfig(request: AppRequest): Promise<Inspection> {
  const { squad, draft } = await useLayers(request)
  const detail = traceValues(draft)
  const { layers, values, removals } = detail
  const partsOf = (key: string): string[] => values.flatMap(part => (part.key === key ? part.layer : [])).reverse()
  const appended = unique(values.flatMap(({ key, appends }) => (appends ? key : [])))
  const hiding = [...values, ...removals].filter(({ hides }) => hides.length > 0)
  return {
    ok: true,
    ...asConfig(squad),
    layers,
    sources: Object.fromEntries(values.toReversed().map(({ key, layer }) => [key, layer])),
    appended: Object.fromEntries(appended.map(key => [key, partsOf(key)])),
    hidden: Object.fromEntries(hiding.map(({ key, hides }) => [key, hides])),
    locked: Object.fromEntries((squad.locks ?? []).toReversed().map(({ key, preset }) => [key, preset])),
    detail,
  }
}
