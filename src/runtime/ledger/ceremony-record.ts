import { isTimeZone, nextOccurrence, type Ceremony } from '../../model'
import { isData, type Data } from '../../text'
import type { Previous } from '../ceremony/evidence'
import type { Publishable } from '../ceremony/publish'
import type { ConnectedRuntime } from '../connected'
import type { NewFile } from '../ports'
import { isFarAhead } from '../time'
import { acquire, valueOf, type Leasable, type Lease } from './lease'

/** What every machine has to know of a ceremony. */
export interface CeremonyRecord extends Leasable {
  /** Every occurrence up to this time is dealt with. */
  through?: number
  /** The first watcher's, for a ceremony that names none. Otherwise each machine would have its own nine o'clock. */
  timezone?: string
  previous?: Previous
  /** Held, and not yet on the memory pull request or published. */
  result?: Publishable & { memory: NewFile[]; publish: boolean }
}

export async function readCeremonyRecord(
  { ledger }: Pick<ConnectedRuntime, 'ledger'>,
  { id }: Ceremony,
): Promise<CeremonyRecord> {
  return readRecord(valueOf(keyOf(id), (await ledger.read(keyOf(id))).get(keyOf(id))))
}

/** Forgets the times that a wrong clock has put in the record, which would hold off every occurrence until then. */
export function dropWrongTimes(record: CeremonyRecord, now: number): CeremonyRecord {
  if (isFarAhead(record.through ?? 0, now)) record.through = undefined
  if (isFarAhead(record.previous?.at ?? 0, now)) record.previous = undefined
  return record
}

/** The first occurrence that is not dealt with. */
export function nextDue({ schedule, timezone }: Ceremony, record: CeremonyRecord): number {
  if (!schedule) return Infinity
  return nextOccurrence(schedule, timezone ?? record.timezone, new Date(record.through ?? 0))?.getTime() ?? Infinity
}

export function claimCeremony(runtime: ConnectedRuntime, { id }: Ceremony): Promise<Lease<CeremonyRecord> | undefined> {
  return acquire(runtime, keyOf(id), readRecord)
}

function keyOf(id: string): string {
  return `ceremonies/${id}`
}

function readRecord(data: Data & Leasable): CeremonyRecord {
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
