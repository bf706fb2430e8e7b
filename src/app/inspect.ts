import { traceValues, type Provenance } from '../config/load/provenance'
import type { Squad } from '../model'
import { byId, idsOf } from '../text'
import { useProject, type AppRequest } from './wiring/request'

export interface Inspection {
  ok: true
  layers: string[]
  /** By key, the layer that set it. */
  sources: Record<string, string>
  detail: Provenance
}

/** The resolved config, and who set each value. */
export async function inspectConfig(request: AppRequest): Promise<Inspection> {
  const { squad, draft } = await useProject(request)
  const detail = traceValues(draft)
  const sources = Object.fromEntries(detail.values.map(({ key, layer }) => [key, layer]))
  return { ok: true, ...asConfig(squad), layers: detail.layers, sources, detail }
}

/** With records by id, as a config is written. */
function asConfig({ cast: _cast, casting, agents, humans, skills, ceremonies, ...rest }: Squad): object {
  return {
    ...rest,
    team: { ...rest.team, members: idsOf([...agents, ...humans]) },
    agents: byId(agents),
    humans: byId(humans),
    skills: byId(skills.map(skill => ({ ...skill, files: skill.files?.map(({ path }) => path) }))),
    ceremonies: byId(ceremonies),
    casting: {
      allowlistUniverses: casting.universes.map(({ name }) => name),
      overflowStrategy: casting.overflowStrategy,
      capacity: Object.fromEntries(casting.universes.map(({ name, capacity }) => [name, capacity])),
    },
  }
}
