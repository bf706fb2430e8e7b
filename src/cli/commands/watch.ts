import { createStateStore } from '../../adapters/state-store'
import { findConfig } from '../../config/load/find'
import { PATHS } from '../../model/paths'
import { scheduledCeremonies, wallTime } from '../../model/schedule'
import type { Squad } from '../../model/squad'
import { loadTeam, type LoadedTeam } from '../../project/team'
import type { Ralph } from '../../runtime/forge'
import { hasFailed } from '../../runtime/issue/result'
import { nextDue } from '../../runtime/ledger/ceremony-record'
import { watch } from '../../runtime/watch/loop'
import { planRound } from '../../runtime/watch/plan'
import { createWatcher } from '../../runtime/watch/watcher'
import { formatDuration } from '../../text/duration'
import { command, JSON_ARG, UsageError } from '../command'
import { reportProblems } from '../failure'
import { resultAsJson } from '../issue-run'
import { printJson, reserveStdout } from '../print'
import { connect } from '../ralph'
import { onInterrupt, progress, useTeam } from '../runtime'
import { WATCH_ARGS, watchOverrides, type WatchFlags } from '../watch-flags'
import { printHealth } from '../watch-health'
import { createWatchLog } from '../watch-log'
import { followConfig } from '../watch-reload'

export default command({
  args: {
    ...WATCH_ARGS,
    once: { type: 'boolean', description: 'Do one round, wait for its runs, and exit' },
    'dry-run': { type: 'boolean', description: 'Show one round, and write nothing' },
    plan: { type: 'boolean', description: 'Triage, and list the issues with work' },
    health: { type: 'boolean', description: 'Say whether a watcher is running, and exit' },
    ...JSON_ARG,
  },
  async run({ args }) {
    const { once, json, 'dry-run': dryRun } = args
    const withFlags = watchOverrides(args)
    if (args.health) {
      const stray = [...Object.keys(WATCH_ARGS), 'once', 'dry-run', 'plan'].find(flag => args[flag] !== undefined)
      if (stray) throw new UsageError(`--health and --${stray} cannot be used together.`)
      printHealth(findConfig(args).root, json)
      return true
    }
    if (args.plan) return plan(args, withFlags)
    if (json && !once && !dryRun)
      throw new UsageError(
        '--json needs --once, --dry-run, --plan or --health.',
        'For a record of a watcher that goes on, use --log-file.',
      )

    const loaded = await loadTeam(args)
    if ('error' in loaded) throw loaded.error
    reportProblems(loaded.team.warnings)
    let team = withFlags(loaded.team)
    const { report, showStatus } = createWatchLog(team.root, () => team.squad, { dryRun, json })
    const { ralph, withTeam } = await connect(
      team,
      report,
      ({ squad }) => !dryRun && (squad.watch.execute || scheduledCeremonies(squad).length > 0),
    )
    const adopt = (next: LoadedTeam): Ralph => {
      const flagged = withFlags(next)
      const adopted = withTeam(flagged)
      team = flagged
      return adopted
    }
    report('notice', greeting(team.squad, ralph.tracker.name, once || dryRun))
    for (const ceremony of scheduledCeremonies(team.squad)) {
      report(
        'notice',
        `${ceremony.name} is held on "${ceremony.schedule}", next at ${wallTime(nextDue(ceremony, { through: Date.now() }), ceremony.timezone)}.`,
      )
    }

    const { round, results, ceremonies } = await watch(ralph, {
      once,
      dryRun,
      cancel: onInterrupt(),
      store: createStateStore(team.root, () => team.squad.watch.stateBackend, report),
      reload: once || dryRun ? undefined : followConfig(args, loaded, adopt, report),
      onHealth: showStatus,
    }).finally(() => showStatus(undefined))

    const failed =
      round?.error !== undefined ||
      results.some(result => hasFailed(result) || result.status === 'cancelled') ||
      ceremonies.some(({ outcome }) => outcome !== 'done')
    const ok = !(failed && (once || dryRun))
    if (json)
      printJson({
        ok,
        dryRun: dryRun ?? false,
        paused: round === undefined,
        ...round,
        results: results.map(resultAsJson),
        ceremonies,
      })
    return ok
  },
})

/** For a scheduler that starts a job for each issue. Its events are what starts work, so there is no waiting for quiet. */
async function plan(flags: WatchFlags, withFlags: (team: LoadedTeam) => LoadedTeam): Promise<boolean> {
  const stray = [...Object.keys(WATCH_ARGS), 'once'].find(
    flag => flags[flag] !== undefined && !/^(?:auth-user|dispatch-mode|overnight-)/.test(flag),
  )
  if (stray) throw new UsageError(`--plan and --${stray} cannot be used together.`)
  reserveStdout()
  const { ralph } = await connect(withFlags(await useTeam(flags)), progress(flags), () => false)
  const issues = await planRound(
    createWatcher(ralph, { cancel: onInterrupt(), dryRun: Boolean(flags['dry-run']), waives: { quietPeriod: true } }),
  )
  if (flags.json) printJson({ ok: true, issues })
  else printJson(issues, 'one line')
  return true
}

function greeting(
  { watch: { labels, execute, schedule, intervalMs } }: Squad,
  repo: string,
  once: boolean | undefined,
): string {
  const pace = once ? 'once' : schedule ? `on the schedule "${schedule}"` : `every ${formatDuration(intervalMs)}`
  const stop = once ? '' : ` To stop, create ${PATHS.stop}.`
  return `Ralph checks ${repo} ${pace} for issues labelled ${labels.join(' or ')}, and ${execute ? 'works on them' : 'only routes them (--execute works on them)'}.${stop}`
}
