import { workflowCronProblem } from '../../model/schedule'
import { BLOCKED_LABEL, DEFAULT_INSTALL, type ActionsSettings, type WatchSettings } from '../../model/settings'
import { parseDuration } from '../../text/duration'
import { unique } from '../../text/strings'
import type { Context } from '../context'

const ALWAYS_SKIPPED = ['blocked', BLOCKED_LABEL, 'status:wontfix', 'status:on-hold', 'go:no']

export function resolveWatch(context: Context): WatchSettings {
  const { config, report } = context
  const {
    execute = false,
    interval,
    schedule,
    timezone,
    overnight,
    authUser,
    repo,
    apiUrl,
    labels = ['squad'],
    skipLabels = [],
    quietPeriod = 5,
    selection = 'coordinator',
    dispatchMode = 'task',
    maxConcurrent = 1,
    maxAttempts = 3,
    dailyBudget,
    stateBackend = 'memory',
    logFile,
    verbose = false,
    notifyLevel = 'important',
    ceremonies = true,
  } = config.watch ?? {}
  if (schedule !== undefined && interval !== undefined)
    report(['watch', 'interval'], 'has no effect beside `schedule`.', 'Remove one.', { key: true })
  const actions = resolveActions(context, maxConcurrent)
  return {
    actions,
    // A runner and a laptop have to agree on when nine o'clock is.
    timezone: timezone ?? (actions && 'UTC'),
    execute,
    schedule,
    overnight,
    repo,
    apiUrl,
    selection,
    dispatchMode,
    maxConcurrent,
    maxAttempts,
    dailyBudget,
    stateBackend,
    logFile,
    verbose,
    notifyLevel,
    ceremonies,
    intervalMs: parseDuration(interval ?? 10) ?? 0,
    quietPeriodMs: parseDuration(quietPeriod) ?? 0,
    authUser: authUser?.replace(/^@/, ''),
    labels: [...labels],
    skipLabels: unique([...ALWAYS_SKIPPED, ...skipLabels]),
  }
}

function resolveActions(
  { config: { watch = {}, ceremonies }, report }: Context,
  maxConcurrent: number,
): ActionsSettings | undefined {
  if (!watch.actions) return undefined
  const held =
    watch.ceremonies === false ? [] : Object.entries(ceremonies).filter(([, { enabled }]) => enabled !== false)
  for (const [path, schedule] of [
    [['watch'], watch.schedule] as const,
    ...held.map(([id, ceremony]) => [['ceremonies', id], ceremony.schedule] as const),
  ]) {
    const problem = schedule && workflowCronProblem(schedule)
    if (problem)
      report(
        [...path, 'schedule'],
        `cannot run on GitHub Actions, which ${problem}.`,
        'Change it, or leave out watch.actions.',
      )
  }
  const {
    runsOn = 'ubuntu-latest',
    maxParallel = maxConcurrent,
    install = DEFAULT_INSTALL,
    tokenSecret,
  } = watch.actions === true ? {} : watch.actions
  return {
    runsOn: typeof runsOn === 'string' ? runsOn : [...runsOn],
    maxParallel,
    install: install.trim(),
    tokenSecret,
  }
}
