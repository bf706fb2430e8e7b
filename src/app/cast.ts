import { GENERIC, GIVEN, type Squad, type Status } from '../model'
import { byId } from '../text'
import { useProject, type AppRequest } from './wiring/request'

export interface CastRow {
  id: string
  name: string
  /** Left out for an agent who is no longer in the config. */
  role?: string
  universe: string
  status: Status
}

export interface CastList {
  ok: true
  agents: Record<string, Omit<CastRow, 'id'>>
  detail: { rows: CastRow[]; outsideAllowlist: boolean }
}

export async function cast(request: AppRequest): Promise<CastList> {
  const { squad } = await useProject(request)
  const rows = castRows(squad)
  const allowed = [GIVEN, GENERIC, ...squad.casting.universes.map(({ name }) => name)]
  const outsideAllowlist = rows.some(({ universe, status }) => status !== 'retired' && !allowed.includes(universe))
  return { ok: true, agents: byId(rows), detail: { rows, outsideAllowlist } }
}

/** In roster order, with those who have left at the end. */
export function castRows({ cast: entries, agents }: Squad): CastRow[] {
  const seats = new Map(agents.map(({ id, role }, seat) => [id, { role, seat }]))
  return entries
    .toSorted((a, b) => (seats.get(a.id)?.seat ?? agents.length) - (seats.get(b.id)?.seat ?? agents.length))
    .map(({ id, name, universe, status }) => ({ id, name, role: seats.get(id)?.role, universe, status }))
}
