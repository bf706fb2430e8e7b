import { compareText } from '../text'
import type { Entry } from './entries'

export interface DatedEntry extends Entry {
  /** Its date, or else a guess from its neighbours. Empty if there is nothing to go by. */
  when: string
}

/** One log's entries, newest first, without bare headings. */
export function newestFirst(entries: readonly Entry[]): DatedEntry[] {
  const real = entries.filter(({ bare }) => !bare)
  const dates = real.flatMap(({ date }) => date ?? [])
  const latest = dates.reduce((max, date) => (date > max ? date : max), '')
  const reversed = runsBackwards(dates, entries)
  const lastDated = real.findLastIndex(({ date }) => date)

  let above = reversed ? latest : ''
  const dated = real.map((entry, index): DatedEntry => {
    above = entry.date ?? above
    return { ...entry, when: !reversed && index > lastDated ? latest : above }
  })
  const last = dated.at(-1)
  const sorted = (reversed ? dated : dated.toReversed()).toSorted((a, b) => compareText(b.when, a.when))
  // Appending puts the newest entry last in any log, and the dates that agents write are often wrong.
  const appended = last && (!reversed || last.date === latest)
  return appended ? [{ ...last, when: latest }, ...sorted.filter(entry => entry !== last)] : sorted
}

function runsBackwards(dates: readonly string[], entries: readonly Entry[]): boolean {
  const trend = dates.slice(1).reduce((sum, date, index) => sum + compareText(date, dates[index] ?? date), 0)
  if (trend !== 0) return trend < 0
  const saysSo = /\b(?:newest|latest|most recent)(?: \w+)? (?:first|on top|at the top)\b|reverse.chronological/i
  return entries.slice(0, 3).some(({ text }) => saysSo.test(text.slice(0, 300)))
}
