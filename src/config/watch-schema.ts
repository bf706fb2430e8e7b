import { isRouteLabel } from '../model/routing'
import { isTimeOfDay, isTimeZone, scheduleProblem } from '../model/schedule'
import { nearest } from '../model/text'
import { DISPATCH_MODES, NOTIFY_LEVELS, SELECTIONS, STATE_BACKENDS } from '../model/vocabulary'
import { choice, describe, filledList, flag, line, list, object, optional, refine, satisfying, wholeNumber } from './checks'
import { address, duration } from './run-schema'
import type { OvernightConfig, WatchConfig } from './watch-types'

export const login = refine(line, name =>
  /^@?[a-z\d][\w-]{0,38}$/i.test(name) ? undefined : [`${describe(name)} is not a GitHub login.`, 'Write it as in github.com/<login>.'],
)

export const schedule = refine(line, value => {
  const problem = scheduleProblem(value)
  return problem
    ? [`${describe(value)} is not a schedule: ${problem}.`, 'Write cron such as "0 9 * * 1-5", or "daily", "weekly" or "weekdays at 09:00".']
    : undefined
})

export const timezone = refine(line, name => {
  if (isTimeZone(name)) return undefined
  const meant = nearest(name, Intl.supportedValuesOf('timeZone'))
  return [`${describe(name)} is not a time zone.`, meant ? `Did you mean "${meant}"?` : 'Use an IANA name such as "Europe/Oslo".']
})

const timeOfDay = satisfying<string>('a time such as "18:00"', isTimeOfDay)

const overnight = refine(object<OvernightConfig>({ start: timeOfDay, end: timeOfDay }), ({ start, end }) =>
  start.padStart(5, '0') === end.padStart(5, '0') ? ['starts and ends at the same time.', 'Leave it out to watch all day.'] : undefined,
)

const watchLabel = refine(line, label => (isRouteLabel(label) ? ['is a label that Ralph itself applies, so it cannot approve work.', 'Choose one that only people apply.'] : undefined))

export const watch = object<WatchConfig>({
  execute: optional(flag),
  interval: optional(duration(1)),
  schedule: optional(schedule),
  timezone: optional(timezone),
  overnight: optional(overnight),
  authUser: optional(login),
  repo: optional(satisfying<string>('"owner/name"', value => typeof value === 'string' && /^[\w-]+\/[\w.-]+$/.test(value))),
  apiUrl: optional(address),
  labels: optional(filledList(watchLabel, 'Leave it out for "squad".')),
  skipLabels: optional(list(line)),
  quietPeriod: optional(duration(0)),
  selection: optional(choice(SELECTIONS)),
  dispatchMode: optional(choice(DISPATCH_MODES)),
  maxConcurrent: optional(wholeNumber(1)),
  maxAttempts: optional(wholeNumber(1)),
  dailyBudget: optional(wholeNumber(1)),
  ceremonies: optional(flag),
  stateBackend: optional(choice(STATE_BACKENDS)),
  logFile: optional(line),
  verbose: optional(flag),
  notifyLevel: optional(choice(NOTIFY_LEVELS)),
})
