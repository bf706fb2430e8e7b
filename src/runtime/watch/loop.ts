import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { PATHS } from '../../model'
import { SECOND } from '../../text'
import { cleanUp } from '../cleanup'
import type { ConnectedRuntime } from '../connected'
import { mergeWorktree } from '../issue/delivery'
import type { Result } from '../issue/result'
import { memoryWorktree } from '../ledger/memory-branch'
import { startDueCeremonies } from './ceremonies'
import { forgetHealth, readHealth } from './health'
import { firstWait, nextWait, pauseOf } from './pace'
import { collectResults, runRound, tendMemory, type RoundReport } from './round'
import { freshState, type StateStore } from './state'
import { statusWriter } from './status'
import { tidyAtExit } from './superseded'
import { createWatcher, type Watcher } from './watcher'

export interface WatchOptions {
  cancel: AbortSignal
  store: StateStore
  once?: boolean
  dryRun?: boolean
  /** Resolves to new ports if the config has changed and is valid. */
  reload?(): Promise<ConnectedRuntime | undefined>
}

/** For a single round. A watcher that goes on keeps only its last. */
export interface WatchReport {
  round?: RoundReport
  results: Result[]
  ceremonies: Watcher['ceremoniesHeld']
}

/** Runs rounds until it is told to stop, then waits for the work under way. */
export async function watch(runtime: ConnectedRuntime, options: WatchOptions): Promise<WatchReport> {
  const { root, clock } = runtime
  const { cancel, dryRun, once = dryRun } = options
  const stopFile = join(root, PATHS.stop)
  if (!dryRun) await clearAfterDeadWatchers(runtime)
  let stopSeen = false
  const isStopping = (): boolean => (stopSeen ||= !dryRun && existsSync(stopFile))
  const watcher = createWatcher(runtime, { cancel, dryRun, isStopping })
  if (!dryRun) watcher.state = (await options.store.load()) ?? freshState()
  const publish = statusWriter(watcher, options.store)
  const report: WatchReport = { results: [], ceremonies: [] }
  let wait = firstWait(watcher)

  while (!watcher.isStopping()) {
    if (await applyReload(watcher, options)) wait.until = Math.min(wait.until, nextWait(watcher).until)
    if (clock.now() < wait.from) wait = firstWait(watcher)
    const results = await collectResults(watcher)
    const pause = pauseOf(watcher)
    const isDue = once || clock.now() >= wait.until
    // A slot that is free again is filled at once, but a failure waits for the next round.
    if (!pause && (isDue || results.some(({ status }) => status !== 'failed' && status !== 'cancelled'))) {
      if (isDue) watcher.tried.clear()
      await publish('polling', wait.until, report.round)
      report.round = await runRound(watcher)
      if (isDue) wait = nextWait(watcher)
    }
    const waiting = pauseOf(watcher)
    if (!waiting && !dryRun && !watcher.isStopping()) startDueCeremonies(watcher)
    if (!once) await collectCeremonies(watcher)
    await publish(waiting?.activity ?? 'waiting', Math.max(wait.until, waiting?.until ?? 0), report.round)
    if (once) break
    await clock.sleep(Math.min(SECOND, waiting ? SECOND : Math.max(1, wait.until - clock.now())), cancel)
  }

  if (watcher.jobs.size > 0 && !once) runtime.emit({ type: 'watch-stopping', cancelled: cancel.aborted })
  await publish(once ? 'waiting' : 'stopping', undefined, report.round)
  await Promise.all([...watcher.jobs].map(({ done }) => done))
  report.results = await collectResults(watcher)
  report.ceremonies = await collectCeremonies(watcher)
  if (!cancel.aborted && report.results.length > 0) {
    await tidyAtExit(watcher)
    await tendMemory(watcher)
  }
  await publish('stopped', undefined, report.round)
  if (stopSeen && !readHealth(root).some(({ running }) => running)) rmSync(stopFile, { force: true })
  if (!once) runtime.emit({ type: 'watch-stopped' })
  return report
}

async function collectCeremonies(watcher: Watcher): Promise<Watcher['ceremoniesHeld']> {
  const held = watcher.ceremoniesHeld.splice(0)
  if (held.length === 0 || watcher.cancel.aborted) return held
  watcher.memoryDue = true
  await tendMemory(watcher)
  return held
}

async function applyReload(watcher: Watcher, { reload }: WatchOptions): Promise<boolean> {
  const next = await reload?.()
  if (!next) return false
  if (String(next.team.squad.watch.labels) !== String(watcher.runtime.team.squad.watch.labels))
    watcher.cursor = undefined
  watcher.runtime = next
  watcher.verdicts.clear()
  watcher.lookAgain.clear()
  watcher.lull = undefined
  return true
}

/** A stop file that no watcher is left to see was meant for an earlier one. */
async function clearAfterDeadWatchers({ root, shell, repository, emit }: ConnectedRuntime): Promise<void> {
  const known = readHealth(root)
  for (const health of known.filter(({ running }) => !running)) {
    if (health.activity !== 'stopped') await shell.endOrphans(health.owner)
    for (const name of [
      memoryWorktree(health.owner),
      ...health.working.map(issue => mergeWorktree(health.owner, issue)),
    ])
      await cleanUp({ emit }, () => repository.worktree(name).remove())
    forgetHealth(root, health)
  }
  if (known.some(({ running }) => running) || !existsSync(join(root, PATHS.stop))) return
  rmSync(join(root, PATHS.stop))
  emit({ type: 'stop-file-removed' })
}
