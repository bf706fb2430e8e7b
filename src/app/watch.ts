import { createStateStore } from '../adapters/state-store'
import { scheduledCeremonies } from '../model'
import type { LoadedTeam } from '../project/team'
import type { ConnectedRuntime } from '../runtime/connected'
import { hasFailed } from '../runtime/issue/result'
import { nextDue } from '../runtime/ledger/ceremony-record'
import { watch, type WatchReport } from '../runtime/watch/loop'
import { planRound } from '../runtime/watch/plan'
import type { RoundReport } from '../runtime/watch/round'
import { createWatcher } from '../runtime/watch/watcher'
import { summarizeResult, type IssueSummary } from './run-issue'
import { connect } from './wiring/connect'
import { watchOverrides, type WatchFlags } from './wiring/overrides'
import { followConfig } from './wiring/reload'
import { listenerOf, type LongRequest } from './wiring/request'
import { loadValidTeam, useTeam } from './wiring/runtime'

export type WatchRequest = LongRequest & WatchFlags & { once?: boolean; dryRun?: boolean }

/** For a single round. A watcher that goes on tells only of its last. */
export interface Watched extends Partial<RoundReport>, Pick<WatchReport, 'ceremonies'> {
  ok: boolean
  dryRun: boolean
  paused: boolean
  results: IssueSummary[]
}

/** Triages issues and works on them, round after round, following the config as it changes. */
export async function watchIssues(request: WatchRequest): Promise<Watched> {
  const { dryRun = false, signal } = request
  const once = request.once || dryRun
  const emit = listenerOf(request)
  const withFlags = watchOverrides(request)
  const needsAgent = ({ squad }: LoadedTeam): boolean =>
    !dryRun && (squad.watch.execute || scheduledCeremonies(squad).length > 0)

  const loaded = await loadValidTeam(request)
  let team = withFlags(loaded.team)
  emit({ type: 'config-loaded', root: team.root, squad: team.squad })
  const { runtime, withTeam } = await connect(team, emit, needsAgent(team), process.env, signal)
  const adopt = async (next: LoadedTeam): Promise<ConnectedRuntime> => {
    const flagged = withFlags(next)
    const adopted = await withTeam(flagged, needsAgent(flagged))
    team = flagged
    emit({ type: 'config-loaded', root: team.root, squad: team.squad })
    return adopted
  }
  emit({ type: 'work-began' })
  emit({ type: 'watch-began', repo: runtime.forge.repo, watch: team.squad.watch, once })
  for (const ceremony of scheduledCeremonies(team.squad))
    emit({ type: 'ceremony-scheduled', ceremony, next: nextDue(ceremony, { through: Date.now() }) })

  const { round, results, ceremonies } = await watch(runtime, {
    once,
    dryRun,
    cancel: signal,
    store: createStateStore(team.root, () => team.squad.watch.stateBackend, emit),
    reload: once ? undefined : followConfig(request, loaded, adopt, emit),
  })
  const failed =
    round?.error !== undefined ||
    results.some(result => hasFailed(result) || result.status === 'cancelled') ||
    ceremonies.some(({ outcome }) => outcome !== 'done')
  return { ok: !(failed && once), dryRun, paused: !round, ...round, results: results.map(summarizeResult), ceremonies }
}

/** For a scheduler that starts a job for each issue. Its events are what starts work, so there is no waiting for quiet. */
export async function planWork(request: WatchRequest): Promise<{ ok: true; issues: number[] }> {
  const { signal: cancel, dryRun } = request
  const emit = listenerOf(request)
  const withFlags = watchOverrides(request)
  const { runtime } = await connect(withFlags(await useTeam(request)), emit, false, process.env, cancel)
  emit({ type: 'work-began' })
  return {
    ok: true,
    issues: await planRound(createWatcher(runtime, { cancel, dryRun, waives: { quietPeriod: true } })),
  }
}
