import type { MovedIn } from '../app/transfer'
import { CONFIG_FILE } from '../config/load/find'
import type { Note } from '../migrate/notes'
import { count } from '../text'
import { CHANGE_MARKS, indent, log, paint, print, printProse, printTable } from './print'

export function printOutcome(
  { written, changes, notes, backup, detail: { squad, skills } }: MovedIn,
  verb: string,
  verbose?: boolean,
): void {
  const agents = squad.agents.map(({ id, name, role, model, status }) => [id, name, role, model.preferred, status])
  const humans = squad.humans.map(({ id, name, role }) => [id, name, role, '', 'human'])
  const rows = [...agents, ...humans].map(row => row.map(printable))
  printTable(['Id', 'Name', 'Role', 'Model', 'Status'], rows)
  const parts = [
    count(squad.agents.filter(({ charter }) => charter).length, 'charter'),
    count(squad.routing.rules.length, 'routing rule'),
    count(squad.agents.flatMap(({ owns }) => owns).length, 'owned path'),
    count(squad.ceremonies.length, 'ceremony', 'ceremonies'),
    ...(skills === undefined ? [] : [count(skills, 'skill')]),
  ]
  print(`\n  With ${parts.join(', ')}. Its memory is carried unchanged.\n`)
  if (verbose || !written)
    print(`${changes.map(({ path, action }) => `  ${CHANGE_MARKS[action]} ${printable(path)}`).join('\n')}\n`)
  printNotes(notes)
  if (!written) return print(`${count(changes.length, 'file')} would change. Nothing was written.`)
  log.success(`${verb} ${printable(squad.team.name)} and built it: ${count(changes.length, 'file')} changed.`)
  if (backup) print(`  The files as they were are in ${backup}, which git ignores.`)
  print(`  Read ${CONFIG_FILE}, then commit it with the other files that changed.`)
}

export function printNotes(notes: readonly Note[]): void {
  if (notes.length === 0) return
  print(paint('bold', 'Needs a look:'))
  for (const { about, message } of notes)
    printProse(indent(`${paint('yellow', '!')} ${paint('bold', printable(about))}\n${indent(printable(message))}`))
  print()
}

/** A control character in someone else's file could hide a line of the report. */
function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, '\uFFFD')
}
