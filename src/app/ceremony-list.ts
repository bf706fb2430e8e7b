import { CEREMONY_EVENTS, isOneOf, type Ceremony } from '../model'
import { lastMinutes } from '../runtime/ceremony/minutes'
import { dropWrongTimes, nextDue, readCeremonyRecord, type CeremonyRecord } from '../runtime/ledger/ceremony-record'
import { connectIfPossible } from './wiring/connect'
import type { AppRequest } from './wiring/request'
import { useTeam } from './wiring/runtime'

export type ListedCeremony = Omit<Ceremony, 'agenda'> & {
  /** Its trigger is prose, which only a coordinator in a chat notices. */
  interactiveTrigger: boolean
  lastRun: string | null
  nextRun: string | null
}

/** Each ceremony, with when it was last held and when watch will hold it next. */
export async function listCeremonies(
  request: AppRequest,
): Promise<{ ok: true; ceremonies: ListedCeremony[]; detail: { underWatch: boolean } }> {
  const team = await useTeam(request)
  const { root, squad } = team
  const underWatch = squad.watch.ceremonies
  const runtime = squad.ceremonies.some(({ schedule }) => schedule)
    ? await connectIfPossible(team, () => {}, false)
    : undefined
  const iso = (time: number): string | null => (time > 0 && time < Infinity ? new Date(time).toISOString() : null)
  const ceremonies: ListedCeremony[] = []
  for (const ceremony of squad.ceremonies) {
    const { agenda: _agenda, ...fields } = ceremony
    const record: CeremonyRecord = runtime && ceremony.schedule ? await readCeremonyRecord(runtime, ceremony) : {}
    const { previous, timezone, through = Date.now() } = dropWrongTimes(record, Date.now())
    ceremonies.push({
      ...fields,
      interactiveTrigger: ceremony.trigger !== undefined && !isOneOf(CEREMONY_EVENTS, ceremony.trigger),
      lastRun: iso(Math.max(previous?.at ?? 0, lastMinutes(root, ceremony, Date.now())?.at ?? 0)),
      nextRun: ceremony.enabled && underWatch ? iso(nextDue(ceremony, { through, timezone })) : null,
    })
  }
  return { ok: true, ceremonies, detail: { underWatch } }
}
