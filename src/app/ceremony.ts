import { foldInbox } from '../memory/inbox'
import { writeDurably } from '../memory/store'
import type { Ceremony } from '../model'
import type { LoadedTeam } from '../project/team'
import { holdCeremony, prepare, type Held, type Occasion } from '../runtime/ceremony/hold'
import { facilitatorOf, promptFor } from '../runtime/ceremony/meeting'
import * as prompts from '../runtime/ceremony/prompts'
import { publishCeremony } from '../runtime/ceremony/publish'
import { holdIfDue, sharePlan } from '../runtime/ceremony/scheduled'
import { isConnected } from '../runtime/connected'
import { readCeremonyRecord } from '../runtime/ledger/ceremony-record'
import { readRecords } from '../runtime/ledger/issue-record'
import { publishMemory } from '../runtime/ledger/memory-branch'
import type { Runtime } from '../runtime/ports'
import { reportCost, type CostReport } from '../runtime/session/cost'
import type { Ending } from '../runtime/session/session'
import { isOverBudget } from '../runtime/watch/budget'
import { endOfNight } from '../runtime/watch/pace'
import { explain, HOUR, idsOf, SquadError, suggest, UsageError } from '../text'
import { listCeremonies } from './ceremony-list'
import { connect, connectIfPossible } from './wiring/connect'
import type { RunFlags } from './wiring/overrides'
import { firstFlag, listenerOf, type Listener, type LongRequest } from './wiring/request'
import { createRuntime, useTeam } from './wiring/runtime'

/** A CI system can start a scheduled job this late. */
const LATE_START = 6 * HOUR

/** `id` is a ceremony's id or name. */
export type CeremonyRequest = LongRequest & RunFlags & { id: string }

export interface HeldCeremony
  extends Pick<Held, 'quiet' | 'summary' | 'actions' | 'plan'>, Omit<Ending, 'outage'>, CostReport {
  ok: boolean
  held: true
  minutes: string
  /** Of the minutes, if they are worth keeping. */
  path?: string
  /** Those that it was published as. */
  issues?: number[]
}

export interface NotHeld {
  ok: boolean
  held: false
  /** `mayStart` is false when the watcher's settings hold it back, whether it is due or not. */
  detail: { name: string; mayStart: boolean }
}

export interface CeremonyPreview {
  ok: true
  dryRun: true
  since: string
  evidence: string
  quiet: boolean
  calls: { agent: string; seat: string; prompt: string }[]
}

export type CeremonyResult =
  | Awaited<ReturnType<typeof listCeremonies>>
  | CeremonyPreview
  | Awaited<ReturnType<typeof runCeremonyIfDue>>

type Asked = Partial<CeremonyRequest> & LongRequest & { action?: string; dryRun?: boolean; unattended?: boolean }

/** Lists the ceremonies, or holds or previews one. */
export async function ceremonyAsAsked(request: Asked): Promise<CeremonyResult> {
  const { id, action = id === undefined ? 'list' : 'run', dryRun, unattended } = request
  if (action === 'list') {
    const stray = id ?? firstFlag(request, ['dryRun', 'unattended', 'host', 'agentCmd', 'copilotFlags', 'timeout'])
    if (stray) throw new UsageError(`${stray} is only for \`squad ceremony run\`.`)
    return listCeremonies(request)
  }
  if (action !== 'run')
    throw new UsageError(
      `Unknown action "${action}".`,
      `Did you mean \`squad ceremony run ${action}\`? The other action is list.`,
    )
  if (id === undefined) throw new UsageError('The ceremony is missing.', '`squad ceremony list` shows them.')
  if (unattended && dryRun) throw new UsageError('--unattended and --dry-run cannot be used together.')
  return (dryRun ? previewCeremony : unattended ? runCeremonyIfDue : runCeremony)({ ...request, id })
}

/** Holds a ceremony now, and writes its results into the checkout. */
async function runCeremony(request: CeremonyRequest): Promise<HeldCeremony> {
  const { team, ceremony, emit } = await openCeremony(request)
  // Without the forge it could not be published, which is better known before any token is spent.
  const online = ceremony.publish
    ? (await connect(team, emit, true, process.env, request.signal)).runtime
    : await connectIfPossible(team, emit, true, request.signal)
  const runtime = online ?? (await createRuntime(team, emit, true))
  const occasion = await occasionOf(runtime, ceremony)

  emit({ type: 'work-began' })
  const held = await holdCeremony(runtime, ceremony, { ...occasion, memory: 'checkout', signal: request.signal })
  if (held.worthKeeping) {
    for (const { path, content } of [held.minutes, ...held.memory]) writeDurably(team.root, path, Buffer.from(content))
    if (held.memory.length > 0) await foldInbox(team.root, team.squad)
    emit({ type: 'minutes-written', path: held.minutes.path, changedMemory: held.memory.length > 0 })
  }
  if (online) await sharePlan(online, held)
  const issues =
    online && ceremony.publish && held.worthKeeping && !held.quiet ? await publishCeremony(online, held) : []
  if (issues.length > 0) emit({ type: 'minutes-published', issues })
  return { ...summarizeHeld(held), issues }
}

/** Holds a ceremony only if it is due, as watch would. Its results go on the memory pull request. */
async function runCeremonyIfDue(
  request: CeremonyRequest,
): Promise<(HeldCeremony | NotHeld) & { error?: { message: string } }> {
  const { team, ceremony, emit } = await openCeremony(request)
  if (!ceremony.schedule)
    throw new SquadError(`${ceremony.name} has no schedule, so it is never due.`, 'Leave out --unattended.')
  const { runtime } = await connect(team, emit, true, process.env, request.signal)
  emit({ type: 'work-began' })
  const records = await readRecords(runtime)
  const mayStart = team.squad.watch.ceremonies && endOfNight(runtime) === undefined && !isOverBudget(runtime, records)
  const { held } = mayStart ? await holdIfDue(runtime, ceremony, request.signal, LATE_START) : {}
  const result = held
    ? summarizeHeld(held)
    : ({ ok: true, held: false, detail: { name: ceremony.name, mayStart } } as const)
  try {
    await publishMemory(runtime)
    return result
  } catch (error) {
    // The minutes are paid for, so they are shown all the same.
    emit({ type: 'memory-pull-stale', error: explain(error), willRetry: false })
    return { ...result, ok: false, error: { message: explain(error) } }
  }
}

/** The evidence and the prompts, with no model called and nothing written. */
async function previewCeremony(request: CeremonyRequest): Promise<CeremonyPreview> {
  const { team, ceremony, emit } = await openCeremony(request)
  const runtime = (await connectIfPossible(team, emit, false)) ?? (await createRuntime(team, emit, false))
  const meeting = await prepare(runtime, ceremony, await occasionOf(runtime, ceremony), runtime.root)
  const { topic, participants, quiet, since } = meeting
  const answers = participants.map(({ name, id }) => ({ name: `${name} (${id})`, text: '(the answer)' }))
  const seats = [
    ...participants.map(agent => ({ agent, seat: 'participant', text: prompts.participant(topic) })),
    { agent: facilitatorOf(team.squad, ceremony), seat: 'facilitator', text: prompts.facilitator(topic, answers) },
  ]
  const calls = (quiet ? [] : seats).map(({ agent, seat, text }) => ({
    agent: agent.id,
    seat,
    prompt: promptFor(runtime, meeting, agent, text),
  }))
  return { ok: true, dryRun: true, since: new Date(since).toISOString(), evidence: topic.evidence, quiet, calls }
}

async function openCeremony(
  request: CeremonyRequest,
): Promise<{ team: LoadedTeam; ceremony: Ceremony; emit: Listener }> {
  const { id } = request
  const team = await useTeam(request)
  const { ceremonies } = team.squad
  const ceremony =
    ceremonies.find(other => other.id === id) ??
    ceremonies.find(other => [other.id, other.name].some(name => name.toLowerCase() === id.toLowerCase()))
  if (!ceremony) {
    const ids = idsOf(ceremonies)
    throw new UsageError(
      `There is no ceremony "${id}".`,
      suggest(id, ids) ?? 'Declare it under `ceremonies` in the config.',
    )
  }
  if (!ceremony.enabled)
    throw new SquadError(`${ceremony.name} is disabled.`, 'Remove `enabled: false` from it in the config.')
  return { team, ceremony, emit: listenerOf(request) }
}

async function occasionOf(runtime: Runtime, ceremony: Ceremony): Promise<Pick<Occasion, 'base' | 'previous'>> {
  return {
    base: await runtime.repository.head(),
    previous: isConnected(runtime) ? (await readCeremonyRecord(runtime, ceremony)).previous : undefined,
  }
}

function summarizeHeld({ ending, quiet, minutes, summary, actions, plan, cost, worthKeeping }: Held): HeldCeremony {
  return {
    ok: ending.outcome === 'done',
    held: true,
    outcome: ending.outcome,
    reason: ending.reason,
    quiet,
    summary,
    actions,
    plan,
    ...reportCost(cost),
    minutes: minutes.content,
    path: worthKeeping ? minutes.path : undefined,
  }
}
