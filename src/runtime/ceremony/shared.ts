import { isData, type Data } from '../../model/data'
import { explain } from '../../model/errors'
import { isTimeZone, nextOccurrence } from '../../model/schedule'
import type { Ceremony } from '../../model/squad'
import type { NewFile } from '../ports'
import { fetchDefaultBranch } from '../watch/consult'
import { acquire, amend, valueOf, type Lease, type Shared } from '../watch/lease'
import { queueMemory } from '../watch/memory-branch'
import { Refused, type Ralph } from '../watch/ports'
import type { Previous } from './evidence'
import { holdCeremony, type Held } from './hold'
import { formatPlanItem } from './minutes'
import { publishCeremony, type Publishable } from './publish'

/** What every machine has to know of a ceremony. */
export interface CeremonyRecord extends Shared {
  /** Every occurrence up to this time is dealt with. */
  through?: number
  /** The first watcher's, for a ceremony that names none. Otherwise each machine would have its own nine o'clock. */
  timezone?: string
  previous?: Previous
  /** Held, and not yet on the memory pull request or published. */
  result?: Publishable & { memory: NewFile[]; publish: boolean }
}

export interface Turn {
  held?: Held
  /** When to look again. Left out if another watcher has the ceremony now. */
  nextAt?: number
}

export async function readCeremonyRecord({ ledger }: Pick<Ralph, 'ledger'>, { id }: Ceremony): Promise<CeremonyRecord> {
  return readRecord(valueOf(keyOf(id), (await ledger.read(keyOf(id))).get(keyOf(id))))
}

/** The first occurrence that is not dealt with. */
export function nextDue({ schedule, timezone }: Ceremony, record: CeremonyRecord): number {
  return (
    (schedule
      ? nextOccurrence(schedule, timezone ?? record.timezone, new Date(record.through ?? 0))?.getTime()
      : undefined) ?? Infinity
  )
}

/**
 * Holds a scheduled ceremony if it is due and nobody else has. Missed occurrences collapse into one. `lookBackMs` is
 * how long ago an occurrence may be and still count, for a ceremony that has never been seen.
 */
export async function holdIfDue(
  ralph: Ralph,
  ceremony: Ceremony,
  signal: AbortSignal,
  lookBackMs: number,
): Promise<Turn> {
  const { clock } = ralph
  const seen = await readCeremonyRecord(ralph, ceremony)
  if (seen.through !== undefined && !seen.result && nextDue(ceremony, seen) > clock.now())
    return { nextAt: nextDue(ceremony, seen) }
  const lease = await acquire(ralph, keyOf(ceremony.id), readRecord)
  if (!lease) return {}
  try {
    const record = lease.value
    await deliverResult(ralph, lease)
    record.timezone ??= ceremony.timezone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone
    record.through ??= clock.now() - lookBackMs
    if (nextDue(ceremony, record) > clock.now()) return { nextAt: nextDue(ceremony, record) }

    ralph.report('notice', `${ceremony.name} is due.`)
    const base = await fetchDefaultBranch(ralph)
    const held = await holdCeremony(ralph, ceremony, {
      base,
      memory: 'base',
      signal: AbortSignal.any([signal, lease.signal]),
      scheduled: true,
      watched: true,
      previous: record.previous,
    })
    if (held.ending.outage) return { held }
    const { id, title, minutes, memory, actions, next, quiet } = held
    record.through = next.at
    if (held.worthKeeping)
      Object.assign(record, {
        previous: next,
        result: { id, title, minutes, memory, actions, next, publish: ceremony.publish === 'issue' && !quiet },
      })
    await lease.save()
    await sharePlan(ralph, held)
    await deliverResult(ralph, lease)
    return { held, nextAt: nextDue(ceremony, record) }
  } finally {
    await lease.release()
  }
}

/** Ralph's snapshots show the last plan, without waiting for its minutes to be merged. */
export async function sharePlan(ralph: Ralph, { plan, title }: Held): Promise<void> {
  if (plan.length > 0)
    await amend(
      ralph,
      'plan',
      data => data,
      record => Object.assign(record, { title, items: plan.map(formatPlanItem) }),
    )
}

async function deliverResult(ralph: Ralph, { value: record }: Lease<CeremonyRecord>): Promise<void> {
  if (!record.result) return
  await queueMemory(ralph, [record.result.minutes, ...record.result.memory])
  try {
    if (record.result.publish) await publishCeremony(ralph, record.result)
  } catch (error) {
    // Waiting for GitHub to change its mind would hold up every later occurrence.
    if (!(error instanceof Refused)) throw error
    ralph.report('error', `${record.result.title} is not published. ${explain(error)}`)
  }
  record.result = undefined
}

function keyOf(id: string): string {
  return `ceremonies/${id}`
}

function readRecord(data: Data & Shared): CeremonyRecord {
  const { through, previous, result } = data
  const isResult =
    isData(result) &&
    isData(result.minutes) &&
    isData(result.next) &&
    Array.isArray(result.memory) &&
    Array.isArray(result.actions)
  return {
    ...data,
    through: typeof through === 'number' ? through : undefined,
    timezone: typeof data.timezone === 'string' && isTimeZone(data.timezone) ? data.timezone : undefined,
    previous:
      isData(previous) && typeof previous.at === 'number'
        ? { at: previous.at, decisions: String(previous.decisions) }
        : undefined,
    result: isResult ? (result as unknown as CeremonyRecord['result']) : undefined,
  }
}
