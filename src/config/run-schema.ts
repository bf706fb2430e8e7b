import { splitWords } from '../text/command-line'
import { DAY, parseDuration } from '../text/duration'
import {
  anyText,
  describe,
  either,
  filledList,
  flag,
  line,
  list,
  number,
  object,
  optional,
  refine,
  satisfying,
  text,
  wholeNumber,
  type Check,
} from './checks'
import type {
  BudgetConfig,
  Duration,
  HooksConfig,
  MemoryConfig,
  NapConfig,
  RunConfig,
  TelemetryConfig,
} from './run-types'

const share = number('a number from 0 to 1', value => value >= 0 && value <= 1)

const command = refine(text, value =>
  splitWords(value) ? undefined : ['has a quote that is not closed.', 'Close it, or give the words as a list.'],
)

/** Node's timers overflow at 24 days. */
export function duration(leastMs: number): Check<Duration> {
  return satisfying('minutes, or text such as "30s" or "2h", up to 20 days', value => {
    const ms = parseDuration(value)
    return ms !== undefined && ms >= leastMs && ms <= 20 * DAY
  })
}

export const address = refine(line, value =>
  /^https?:\/\/[^\s@]+$/.test(value) && URL.canParse(value)
    ? undefined
    : [`${describe(value)} is not an address.`, 'Start it with "https://", and leave out credentials.'],
)

export const budget = object<BudgetConfig>({
  perAgentSpawn: optional(wholeNumber(1)),
  perSession: optional(wholeNumber(1)),
  warnAt: optional(share),
})

export const memory = object<MemoryConfig>({
  contextChars: optional(wholeNumber(2000)),
  nap: optional(
    object<NapConfig>({
      historyBytes: optional(wholeNumber(0)),
      historyEntries: optional(wholeNumber(0)),
      decisionsBytes: optional(wholeNumber(0)),
      decisionsDays: optional(wholeNumber(0)),
    }),
  ),
})

export const hooks = object<HooksConfig>({
  allowedWritePaths: optional(filledList(line, 'Leave it out to allow every path.')),
  blockedCommands: optional(list(line)),
  maxAskUser: optional(wholeNumber(0)),
  scrubPii: optional(flag),
  reviewerLockout: optional(flag),
})

export const telemetry = object<TelemetryConfig>({
  enabled: optional(flag),
  endpoint: optional(address),
  serviceName: optional(line),
  sampleRate: optional(share),
})

export const run = object<RunConfig>({
  agentCmd: optional(either(Array.isArray, filledList(anyText, 'Leave it out for Copilot.'), command)),
  copilotFlags: optional(either(Array.isArray, list(anyText), command)),
  timeout: optional(duration(1)),
  setup: optional(text),
  verify: optional(text),
  reviewer: optional(line),
})
