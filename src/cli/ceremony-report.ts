import type { CeremonyPreview, NotHeld } from '../app/ceremony'
import type { ListedCeremony } from '../app/ceremony-list'
import { wallTime } from '../model'
import { count } from '../text'
import { columns, indent, paint, print } from './print'

export function printCeremonies(ceremonies: readonly ListedCeremony[], underWatch: boolean): true {
  if (ceremonies.length === 0)
    print("This team has no ceremonies. Add one, such as `ceremonies: { retro: { kind: 'retrospective' } }`.")
  for (const ceremony of ceremonies) {
    const { id, kind, timezone, lastRun, nextRun } = ceremony
    const at = (time: string): string => wallTime(Date.parse(time), timezone)
    const facts = [
      ['When', when(ceremony, underWatch)],
      ['Last', lastRun ? at(lastRun) : 'never'],
      ...(nextRun ? [['Next', Date.parse(nextRun) > Date.now() ? at(nextRun) : `due since ${at(nextRun)}`]] : []),
    ]
    const rows = facts.map(([label = '', value = '']) => [paint('dim', label), value])
    print(`${paint('bold', id)} (${kind})\n${indent(columns(rows))}`)
  }
  return true
}

export function printPreview({ evidence, calls, quiet }: CeremonyPreview): true {
  print(`${paint('bold', 'Evidence')}\n\n${evidence}`)
  for (const { agent, seat, prompt } of calls) print(`\n${paint('bold', `Prompt for ${agent} (${seat})`)}\n\n${prompt}`)
  const cost = quiet
    ? 'There is nothing to report, so no model would be called.'
    : `That would be ${count(calls.length, 'call')}.`
  print(`\n${cost} Nothing was written.`)
  return true
}

export function whyNotHeld({ detail: { name, mayStart } }: NotHeld): string {
  return `${name} ${mayStart ? 'is not due, or another watcher has held it' : 'is held back by watch.ceremonies, watch.overnight or watch.dailyBudget'}.`
}

function when(
  { enabled, schedule, timezone, trigger, interactiveTrigger }: ListedCeremony,
  underWatch: boolean,
): string {
  if (!enabled) return 'never: it is disabled'
  const ways = [
    schedule &&
      `${schedule}${timezone ? ` (${timezone})` : ''}, ${underWatch ? 'while `squad watch` runs' : 'but watch.ceremonies is off'}`,
    trigger &&
      (interactiveTrigger ? `"${trigger}", which only the coordinator notices, in interactive use` : `on ${trigger}`),
  ]
  return ways.filter(Boolean).join('; ') || 'by hand'
}
