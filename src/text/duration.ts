export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR

/** Node's timers overflow at 24 days. */
export const LONGEST_WAIT = 20 * DAY

const UNITS: Record<string, number> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY }

/** Minutes as a number, or text such as `30s` or `2h`, in milliseconds. Undefined if it is neither. */
export function parseDuration(value: unknown): number | undefined {
  const match =
    typeof value === 'number' || typeof value === 'string'
      ? /^(\d*\.?\d+) ?(ms|s|m|h|d)?$/.exec(String(value).trim())
      : null
  return match ? Math.round(Number(match[1]) * (UNITS[match[2] ?? 'm'] ?? MINUTE)) : undefined
}

export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / SECOND)
  const parts = [
    [Math.floor(seconds / 3600), 'h'],
    [Math.floor(seconds / 60) % 60, 'm'],
    [seconds % 60, 's'],
  ] as const
  const shown = parts.flatMap(([amount, unit]) => (amount > 0 ? amount + unit : []))
  return shown.slice(0, 2).join(' ') || `${Math.round(ms)}ms`
}

/** The day in UTC, as `2026-03-02`. */
export function isoDate(time: number): string {
  return new Date(time).toISOString().slice(0, 10)
}
