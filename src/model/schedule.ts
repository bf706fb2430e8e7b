import { Cron } from 'croner'
import { messageOf, orUndefined } from '../text'
import type { Ceremony, Squad } from './squad'

const DAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday']
const PLAIN =
  /^(?:every )?(hourly|daily|day|weekdays?|weekly|monthly|(?:sun|mon|tues|wednes|thurs|fri|satur)days?)(?: at (\d{1,2}):(\d{2}))?$/

export function scheduledCeremonies({ ceremonies, watch }: Squad): Ceremony[] {
  return watch.ceremonies ? ceremonies.filter(({ enabled, schedule }) => enabled && schedule) : []
}

/** A schedule as cron. Plain forms such as `daily` and `fridays at 16:00` mean 09:00 unless they say otherwise. */
export function toCron(schedule: string): string {
  const match = PLAIN.exec(schedule.trim().toLowerCase())
  if (!match) return schedule.trim().replace(/\s+/g, ' ')
  const [, period = '', hour = '9', minute = '0'] = match
  const time = `${Number(minute)} ${Number(hour)}`
  if (period === 'hourly') return match[2] ? schedule : '0 * * * *'
  if (period === 'monthly') return `${time} 1 * *`
  if (period === 'weekly') return `${time} * * 1`
  if (period.startsWith('weekday')) return `${time} * * 1-5`
  const day = DAYS.indexOf(period.replace(/s$/, ''))
  return `${time} * * ${day < 0 ? '*' : day}`
}

/** The first occurrence after `after`, in the time zone given or else the machine's. */
export function nextOccurrence(schedule: string, timezone: string | undefined, after: Date): Date | undefined {
  const cron = new Cron(toCron(schedule), { timezone })
  let next = cron.nextRun(after)
  // When the clocks go back, a time on the wall comes twice. It counts once, and never lies behind us.
  for (
    let from = after.getTime();
    next && (next <= after || wallTime(next.getTime(), timezone) <= wallTime(after.getTime(), timezone));
  ) {
    from = Math.max(from + 60_000, next.getTime())
    next = cron.nextRun(new Date(from))
  }
  return next ?? undefined
}

export function scheduleProblem(schedule: string): string | undefined {
  // croner would also take a date, and a sixth field for seconds.
  if (!/^(?:[^\s:]+\s+){4}[^\s:]+$/.test(toCron(schedule))) return 'it is neither five cron fields nor a plain form'
  try {
    return new Cron(toCron(schedule)).nextRun(new Date(0)) ? undefined : 'that day never comes'
  } catch (error) {
    return messageOf(error)
      .replace(/^CronPattern: /, '')
      .replace(/\.$/, '')
  }
}

export function isTimeZone(name: string): boolean {
  return orUndefined(() => new Intl.DateTimeFormat('en', { timeZone: name })) !== undefined
}

export function isTimeOfDay(value: unknown): value is string {
  return typeof value === 'string' && /^(?:[01]?\d|2[0-3]):[0-5]\d$/.test(value)
}

const wallClocks = new Map<string | undefined, Intl.DateTimeFormat>()

/** What the clock on the wall shows, as `2026-03-02 18:05`. */
export function wallTime(time: number, timezone: string | undefined): string {
  const format =
    wallClocks.get(timezone) ??
    new Intl.DateTimeFormat('sv-SE', { timeZone: timezone, dateStyle: 'short', timeStyle: 'short' })
  wallClocks.set(timezone, format)
  return format.format(time)
}

/** By the wall clock, so that a window holds across midnight and daylight saving. */
export function isWithin(
  { start, end }: { start: string; end: string },
  timezone: string | undefined,
  time: number,
): boolean {
  const [from, to, now] = [start.padStart(5, '0'), end.padStart(5, '0'), wallTime(time, timezone).slice(-5)]
  return from < to ? now >= from && now < to : now >= from || now < to
}

/** `9:00` and `09:00` are the same time of day. */
export function isSameTime(a: string, b: string): boolean {
  return a.padStart(5, '0') === b.padStart(5, '0')
}
