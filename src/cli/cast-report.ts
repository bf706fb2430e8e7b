import { GENERIC, GIVEN } from '../model/registry'
import type { Squad } from '../model/squad'
import type { Status } from '../model/vocabulary'
import { paint, printTable } from './print'

export interface CastRow {
  id: string
  name: string
  /** Left out for an agent who is no longer in the config. */
  role?: string
  universe: string
  status: Status
}

/** In roster order, with those who have left at the end. */
export function castRows({ cast, agents }: Squad): CastRow[] {
  const seats = new Map(agents.map(({ id, role }, seat) => [id, { role, seat }]))
  return cast
    .toSorted((a, b) => (seats.get(a.id)?.seat ?? agents.length) - (seats.get(b.id)?.seat ?? agents.length))
    .map(({ id, name, universe, status }) => ({ id, name, role: seats.get(id)?.role, universe, status }))
}

export function printCast(squad: Squad): void {
  const source = (universe: string): string =>
    universe === GIVEN ? 'a name that you gave' : universe === GENERIC ? 'its id (no character left)' : universe
  const rows = castRows(squad).map(({ id, name, role = '', universe, status }) => [
    id,
    paint('bold', name),
    status === 'active' ? role : `${role} (${status})`.trim(),
    source(universe),
  ])
  printTable(['Id', 'Name', 'Role', 'Named from'], rows)
}
