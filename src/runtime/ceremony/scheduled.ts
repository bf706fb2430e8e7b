import type { Ceremony } from '../../model'
import { explain } from '../../text'
import { fetchBase, type ConnectedRuntime } from '../connected'
import { Refused } from '../forge'
import {
  claimCeremony,
  dropWrongTimes,
  nextDue,
  readCeremonyRecord,
  type CeremonyRecord,
} from '../ledger/ceremony-record'
import { amend, type Lease } from '../ledger/lease'
import { queueMemory } from '../ledger/memory-branch'
import { holdCeremony, type Held } from './hold'
import { formatPlanItem } from './minutes'
import { publishCeremony } from './publish'

export interface Turn {
  held?: Held
  /** When to look again. Left out if another watcher has the ceremony now. */
  nextAt?: number
}

/**
 * Holds a scheduled ceremony if it is due and nobody else has. Missed occurrences collapse into one. `lookBackMs` is
 * how long ago an occurrence may be and still count, for a ceremony that has never been seen.
 */
export async function holdIfDue(
  runtime: ConnectedRuntime,
  ceremony: Ceremony,
  signal: AbortSignal,
  lookBackMs: number,
): Promise<Turn> {
  const { clock } = runtime
  const seen = dropWrongTimes(await readCeremonyRecord(runtime, ceremony), clock.now())
  if (seen.through !== undefined && !seen.result && nextDue(ceremony, seen) > clock.now())
    return { nextAt: nextDue(ceremony, seen) }
  const lease = await claimCeremony(runtime, ceremony)
  if (!lease) return {}
  try {
    const record = dropWrongTimes(lease.value, clock.now())
    await deliverResult(runtime, lease)
    record.timezone ??= ceremony.timezone ?? new Intl.DateTimeFormat().resolvedOptions().timeZone
    record.through ??= clock.now() - lookBackMs
    if (nextDue(ceremony, record) > clock.now()) return { nextAt: nextDue(ceremony, record) }

    runtime.emit({ type: 'ceremony-due', ceremony: ceremony.name })
    const base = await fetchBase(runtime)
    const occasion = { base, memory: 'base', scheduled: true, watched: true, previous: record.previous } as const
    const held = await holdCeremony(runtime, ceremony, { ...occasion, signal: AbortSignal.any([signal, lease.signal]) })
    if (held.ending.outage) return { held }
    const { id, title, minutes, memory, actions, next, quiet } = held
    record.through = next.at
    if (held.worthKeeping)
      Object.assign(record, {
        previous: next,
        result: { id, title, minutes, memory, actions, next, publish: ceremony.publish === 'issue' && !quiet },
      })
    await lease.save()
    await sharePlan(runtime, held)
    await deliverResult(runtime, lease)
    return { held, nextAt: nextDue(ceremony, record) }
  } finally {
    await lease.release()
  }
}

/** Ralph's snapshots show the last plan, without waiting for its minutes to be merged. */
export async function sharePlan(runtime: ConnectedRuntime, { plan, title }: Held): Promise<void> {
  if (plan.length > 0)
    await amend(
      runtime,
      'plan',
      data => data,
      record => Object.assign(record, { title, items: plan.map(formatPlanItem) }),
    )
}

async function deliverResult(runtime: ConnectedRuntime, { value: record }: Lease<CeremonyRecord>): Promise<void> {
  if (!record.result) return
  await queueMemory(runtime, [record.result.minutes, ...record.result.memory])
  try {
    if (record.result.publish) await publishCeremony(runtime, record.result)
  } catch (error) {
    // Waiting for the forge to change its mind would hold up every later occurrence.
    if (!(error instanceof Refused)) throw error
    runtime.emit({ type: 'publish-refused', title: record.result.title, error: explain(error) })
  }
  record.result = undefined
}
