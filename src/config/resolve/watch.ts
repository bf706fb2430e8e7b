import { parseDuration } from '../../model/duration'
import { BLOCKED_LABEL, type WatchSettings } from '../../model/settings'
import { unique } from '../../model/text'
import type { Context } from './context'

const ALWAYS_SKIPPED = ['blocked', BLOCKED_LABEL, 'status:wontfix', 'status:on-hold', 'go:no']

export function resolveWatch({ config, report }: Context): WatchSettings {
  const {
    execute = false, interval, schedule, timezone, overnight, authUser, repo, apiUrl, labels = ['squad'], skipLabels = [], quietPeriod = 5,
    selection = 'coordinator', dispatchMode = 'task', maxConcurrent = 1, maxAttempts = 3, dailyBudget, stateBackend = 'memory', logFile,
    verbose = false, notifyLevel = 'important', ceremonies = true,
  } = config.watch ?? {}
  if (schedule !== undefined && interval !== undefined) report(['watch', 'interval'], 'has no effect beside `schedule`.', 'Remove one.', { key: true })
  return {
    execute, schedule, timezone, overnight, repo, apiUrl, selection, dispatchMode, maxConcurrent, maxAttempts, dailyBudget, stateBackend,
    logFile, verbose, notifyLevel, ceremonies,
    intervalMs: parseDuration(interval ?? 10) ?? 0,
    quietPeriodMs: parseDuration(quietPeriod) ?? 0,
    authUser: authUser?.replace(/^@/, ''),
    labels: [...labels],
    skipLabels: unique([...ALWAYS_SKIPPED, ...skipLabels]),
  }
}
