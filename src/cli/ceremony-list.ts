import { wallTime } from '../model/schedule'
import type { Ceremony } from '../model/squad'
import { CEREMONY_EVENTS, isOneOf } from '../model/vocabulary'
import type { LoadedTeam } from '../project/team'
import { lastMinutes } from '../runtime/ceremony/minutes'
import { nextDue, readCeremonyRecord, type CeremonyRecord } from '../runtime/ledger/ceremony-record'
import { columns, indent, paint, print, printJson } from './print'
import { connectIfPossible } from './ralph'

export async function listCeremonies(team: LoadedTeam, json: boolean | undefined): Promise<boolean> {
  const { root, squad } = team
  const ralph = squad.ceremonies.some(({ schedule }) => schedule)
    ? await connectIfPossible(team, () => {}, false)
    : undefined
  const rows = []
  for (const ceremony of squad.ceremonies) {
    const {
      previous,
      timezone,
      through = Date.now(),
    }: CeremonyRecord = ralph && ceremony.schedule ? await readCeremonyRecord(ralph, ceremony) : {}
    const last = Math.max(previous?.at ?? 0, lastMinutes(root, ceremony)?.at ?? 0) || undefined
    const next = ceremony.enabled && squad.watch.ceremonies ? nextDue(ceremony, { through, timezone }) : Infinity
    rows.push({ ceremony, last, next: Number.isFinite(next) ? next : undefined })
  }

  if (json) {
    const iso = (time: number | undefined): string | null => (time ? new Date(time).toISOString() : null)
    const ceremonies = rows.map(({ ceremony: { agenda: _agenda, ...ceremony }, last, next }) => ({
      ...ceremony,
      interactiveTrigger: isProse(ceremony.trigger),
      lastRun: iso(last),
      nextRun: iso(next),
    }))
    printJson({ ok: true, ceremonies })
    return true
  }
  if (rows.length === 0)
    print("This team has no ceremonies. Add one, such as `ceremonies: { retro: { kind: 'retrospective' } }`.")
  for (const { ceremony, last, next } of rows) {
    const at = (time: number): string => wallTime(time, ceremony.timezone)
    const facts = [
      ['When', when(ceremony, squad.watch.ceremonies)],
      ['Last', last ? at(last) : 'never'],
      ...(next ? [['Next', next > Date.now() ? at(next) : `due since ${at(next)}`]] : []),
    ]
    print(
      `${paint('bold', ceremony.id)} (${ceremony.kind})\n${indent(columns(facts.map(([label = '', value = '']) => [paint('dim', label), value])))}`,
    )
  }
  return true
}

function isProse(trigger: string | undefined): boolean {
  return trigger !== undefined && !isOneOf(CEREMONY_EVENTS, trigger)
}

function when({ enabled, schedule, timezone, trigger }: Ceremony, underWatch: boolean): string {
  if (!enabled) return 'never: it is disabled'
  const ways = [
    schedule &&
      `${schedule}${timezone ? ` (${timezone})` : ''}, ${underWatch ? 'while `squad watch` runs' : 'but watch.ceremonies is off'}`,
    trigger &&
      (isProse(trigger) ? `"${trigger}", which only the coordinator notices, in interactive use` : `on ${trigger}`),
  ]
  return ways.filter(Boolean).join('; ') || 'by hand'
}
