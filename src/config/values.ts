import { isTimeZone, scheduleProblem } from '../model'
import { DAY, LONGEST_WAIT, nearest, parseDuration, splitWords } from '../text'
import {
  anyText,
  describe,
  either,
  filledList,
  instance,
  line,
  list,
  number,
  refine,
  satisfying,
  text,
  type Check,
} from './checks'

// Kinds of value that several sections take.

/** Any string, without losing the suggestions beside it. */
export type AnyText = string & {}

/** Text, a file `URL`, or a path that starts with `./` or `../`, from the config or preset that wrote it. */
export type Prose = string | URL

/** Minutes as a number, or text such as `'30s'` or `'2h'`. */
export type Duration = number | `${number}${'ms' | 's' | 'm' | 'h' | 'd'}`

export const prose: Check<Prose> = either(input => input instanceof URL, instance(URL, 'a URL'), anyText)

export const lines = list(line)

export const share = number('a number from 0 to 1', value => value >= 0 && value <= 1)

export function duration(leastMs: number): Check<Duration> {
  return satisfying(`minutes, or text such as "30s" or "2h", up to ${LONGEST_WAIT / DAY} days`, value => {
    const ms = parseDuration(value)
    return ms !== undefined && ms >= leastMs && ms <= LONGEST_WAIT
  })
}

export const address = refine(line, value =>
  /^https?:\/\/[^\s@]+$/.test(value) && URL.canParse(value)
    ? undefined
    : [`${describe(value)} is not an address.`, 'Start it with "https://", and leave out credentials.'],
)

export const login = refine(line, name =>
  /^@?[a-z\d][\w-]{0,38}$/i.test(name)
    ? undefined
    : [`${describe(name)} is not a GitHub login.`, 'Write it as in github.com/<login>.'],
)

export const schedule = refine(line, value => {
  const problem = scheduleProblem(value)
  const hint = 'Write cron such as "0 9 * * 1-5", or "daily", "weekly" or "weekdays at 09:00".'
  return problem ? [`${describe(value)} is not a schedule: ${problem}.`, hint] : undefined
})

export const timezone = refine(line, name => {
  if (isTimeZone(name)) return undefined
  const meant = nearest(name, Intl.supportedValuesOf('timeZone'))
  return [
    `${describe(name)} is not a time zone.`,
    meant ? `Did you mean "${meant}"?` : 'Use an IANA name such as "Europe/Oslo".',
  ]
})

/** Each layer's prose is read before the layers are merged, so by now it is text. */
export function textOf(value: Prose | undefined): string | undefined {
  return (value as string | undefined) || undefined
}

/** A command as a line or as its words. With `ifEmpty`, which is a hint, it needs a word. */
export function commandLine(ifEmpty?: string): Check<string | readonly string[]> {
  const quoted = refine(text, value =>
    splitWords(value) ? undefined : ['has a quote that is not closed.', 'Close it, or give the words as a list.'],
  )
  return either(Array.isArray, ifEmpty ? filledList(anyText, ifEmpty) : list(anyText), quoted)
}

export function wordsOf(command: string | readonly string[]): string[] {
  return typeof command === 'string' ? (splitWords(command) ?? []) : [...command]
}
