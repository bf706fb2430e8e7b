import type { CastRow } from '../app/cast'
import { GENERIC, GIVEN } from '../model'
import { paint, printTable } from './print'

export function printCast(members: readonly CastRow[]): void {
  const source = (universe: string): string =>
    universe === GIVEN ? 'a name that you gave' : universe === GENERIC ? 'its id (no character left)' : universe
  const rows = members.map(({ id, name, role = '', universe, status }) => [
    id,
    paint('bold', name),
    status === 'active' ? role : `${role} (${status})`.trim(),
    source(universe),
  ])
  printTable(['Id', 'Name', 'Role', 'Named from'], rows)
}
