import { isRouteLabel } from '../model/routing'
import { isTimeOfDay, isTimeZone, scheduleProblem } from '../model/schedule'
import { DISPATCH_MODES, NOTIFY_LEVELS, SELECTIONS, STATE_BACKENDS } from '../model/vocabulary'
import { isData } from '../text/data'
import { nearest } from '../text/strings'
import {
  choice,
  describe,
  either,
  filledList,
  flag,
  line,
  list,
  object,
  optional,
  refine,
  satisfying,
  text,
  wholeNumber,
  type Check,
} from './checks'
import { address, duration } from './run-schema'
import type { ActionsConfig, OvernightConfig, WatchConfig } from './watch-types'

export const login = refine(line, name =>
  /^@?[a-z\d][\w-]{0,38}$/i.test(name)
    ? undefined
    : [`${describe(name)} is not a GitHub login.`, 'Write it as in github.com/<login>.'],
)

export const schedule = refine(line, value => {
  const problem = scheduleProblem(value)
  return problem
    ? [
        `${describe(value)} is not a schedule: ${problem}.`,
        'Write cron such as "0 9 * * 1-5", or "daily", "weekly" or "weekdays at 09:00".',
      ]
    : undefined
})

export const timezone = refine(line, name => {
  if (isTimeZone(name)) return undefined
  const meant = nearest(name, Intl.supportedValuesOf('timeZone'))
  return [
    `${describe(name)} is not a time zone.`,
    meant ? `Did you mean "${meant}"?` : 'Use an IANA name such as "Europe/Oslo".',
  ]
})

const timeOfDay = satisfying<string>('a time such as "18:00"', isTimeOfDay)

const overnight = refine(object<OvernightConfig>({ start: timeOfDay, end: timeOfDay }), ({ start, end }) =>
  start.padStart(5, '0') === end.padStart(5, '0')
    ? ['starts and ends at the same time.', 'Leave it out to watch all day.']
    : undefined,
)

const watchLabel = refine(line, label =>
  isRouteLabel(label)
    ? ['is a label that Ralph itself applies, so it cannot approve work.', 'Choose one that only people apply.']
    : undefined,
)

/** In a workflow, `${{ }}` is code. */
function inWorkflow(schema: Check<string>): Check<string> {
  return refine(schema, value =>
    value.includes('${{')
      ? ['holds "${{", which a workflow would evaluate.', 'Use an environment variable.']
      : undefined,
  )
}

const actions = object<ActionsConfig>({
  runsOn: optional(
    either(Array.isArray, filledList(inWorkflow(line), 'Leave it out for "ubuntu-latest".'), inWorkflow(line)),
  ),
  maxParallel: optional(wholeNumber(1)),
  install: optional(inWorkflow(text)),
  tokenSecret: optional(
    refine(line, name =>
      /^(?!github_|gh[pousr]_)[a-z_]\w*$/i.test(name)
        ? undefined
        : ['is not the name of a secret.', 'Give a name such as "SQUAD_TOKEN", never the token itself.'],
    ),
  ),
})

export const watch = object<WatchConfig>({
  execute: optional(flag),
  interval: optional(duration(1)),
  schedule: optional(schedule),
  timezone: optional(timezone),
  overnight: optional(overnight),
  authUser: optional(login),
  repo: optional(
    satisfying<string>('"owner/name"', value => typeof value === 'string' && /^[\w-]+\/[\w.-]+$/.test(value)),
  ),
  apiUrl: optional(address),
  labels: optional(filledList(inWorkflow(watchLabel), 'Leave it out for "squad".')),
  skipLabels: optional(list(line)),
  quietPeriod: optional(duration(0)),
  selection: optional(choice(SELECTIONS)),
  dispatchMode: optional(choice(DISPATCH_MODES)),
  maxConcurrent: optional(wholeNumber(1)),
  maxAttempts: optional(wholeNumber(1)),
  dailyBudget: optional(wholeNumber(1)),
  ceremonies: optional(flag),
  actions: optional(either(isData, actions, flag)),
  stateBackend: optional(choice(STATE_BACKENDS)),
  logFile: optional(line),
  verbose: optional(flag),
  notifyLevel: optional(choice(NOTIFY_LEVELS)),
})
