import { freeId } from '../../config/dialect/context'
import type { CeremonyConfig } from '../../config/sections/ceremonies'
import { scheduleProblem } from '../../model'
import { bullets, paragraphs, plain, titleCase, unique } from '../../text'
import type { Report } from '../notes'
import { bare, bodyOf, leftOver, readBlocks, takeTitle, type Block } from './markdown'
import type { Finder } from './references'
import type { TreeFile } from './tree'
import { readTrigger, type Trigger } from './triggers'

const FIELD = /^(trigger|when|condition|schedule|facilitator|participants|time budget|enabled)\s*:\s*(.*)$/i

/** The ceremonies, and the prose that is part of none. */
export function readCeremonies(
  file: TreeFile | undefined,
  find: Finder,
  report: Report,
): { ceremonies: Record<string, CeremonyConfig>; rest: string } {
  const blocks = readBlocks(file?.text ?? '')
  const ceremonies: Record<string, CeremonyConfig> = {}
  takeTitle(blocks)
  for (const heading of blocks) {
    if (heading.depth === 0 || heading.used) continue
    const body = bodyOf(blocks, heading)
    const firstBelow = body.findIndex(({ depth }) => depth > 0)
    const fields = takeFields(firstBelow < 0 ? body : body.slice(0, firstBelow))
    const labels = body.filter(({ text }) => /^agenda:?$/i.test(bare(text)))
    const hasAgenda = labels.some(({ under }) => under.length === heading.under.length + 1)
    if (fields.size === 0 && !hasAgenda) continue
    for (const label of labels) label.used = true
    const name = bare(heading.text) || heading.text
    const id = freeId(name, Object.keys(ceremonies), 'ceremony')
    const agenda = leftOver(body).replace(/^\*\*Agenda:?\*\*:?\s*/i, '')
    const note = (message: string): void => report(`ceremonies.${id}`, message)
    const ceremony = { name: name === titleCase(id) ? undefined : name, ...toCeremony(fields, agenda, find, note) }
    const trigger = ceremony.trigger === undefined ? undefined : readTrigger(ceremony.trigger)
    ceremonies[id] = trigger ? { ...ceremony, trigger: trigger.event } : ceremony
    // The team's own words say more than the event does.
    if (trigger && ceremony.agenda)
      ceremonies[id].agenda = paragraphs(
        String(ceremony.agenda),
        bullets(`**Condition:** ${plain(ceremony.trigger ?? '')}`),
      )
    if (trigger && ceremony.enabled !== false) note(describeTrigger(ceremony.trigger, trigger))
    if (trigger?.rest) {
      const other = freeId(`${id}-other`, Object.keys(ceremonies), 'ceremony')
      ceremonies[other] = { ...ceremony, name: `${name} (other causes)`, trigger: trigger.rest, schedule: undefined }
      note(`A ceremony has one trigger, so "${trigger.rest}" is that of a copy, ${other}.`)
    }
    for (const block of [heading, ...body]) block.used = true
  }
  return {
    ceremonies,
    rest: leftOver(blocks.filter(({ text }) => !text.startsWith('Team meetings that happen before or after work.'))),
  }
}

function describeTrigger(prose: string | undefined, { event, lacksRejection }: Trigger): string {
  const gap = lacksRejection ? ' A rejection counts if the run fails by it, and not if the revision is approved.' : ''
  return `"${prose}" is the event '${event}' now, so unattended runs hold it too, which costs tokens.${gap}`
}

/** From a `Field | Value` table, or from `**Field:** value` lines. Each is kept under its name in lower case. */
function takeFields(body: readonly Block[]): Map<string, [name: string, value: string]> {
  const pairs: string[][] = []
  const table = body.find(
    ({ kind, header, rows }) =>
      kind === 'table' &&
      (rows.some(({ cells }) => FIELD.test(`${bare(cells[0])}:`)) ||
        (header.length === 2 && rows.every(({ source }) => source.includes('**')))),
  )
  if (table) {
    table.used = true
    const rows = [...(FIELD.test(`${table.header[0]}:`) ? [table.header] : []), ...table.rows.map(({ cells }) => cells)]
    const titled = table.header.findIndex(title => /^value$/i.test(title))
    const valueAt = Math.max(1, titled)
    pairs.push(...rows.map(cells => [bare(cells[valueAt - 1]).replace(/:$/, ''), cells[valueAt] ?? '']))
    pairs.push(
      ...rows.flatMap(cells =>
        bare(cells.slice(valueAt + 1).join(' '))
          ? [[`${bare(cells[valueAt - 1])} (note)`, cells.slice(valueAt + 1).join(' ')]]
          : [],
      ),
    )
  }
  for (const block of body.filter(({ kind }) => kind === 'paragraph' || kind === 'list')) {
    for (const part of block.kind === 'list' ? block.rows : [block]) {
      const lines = ('cells' in part ? part.cells.join('') : part.text).split('\n').map(line => FIELD.exec(line.trim()))
      if (!lines.every(Boolean)) continue
      part.used = true
      pairs.push(...lines.map(match => match?.slice(1) ?? []))
    }
  }
  return new Map(
    pairs.flatMap(([name = '', value = '']) =>
      name && value.trim() ? [[name.toLowerCase(), [name, value.trim()]]] : [],
    ),
  )
}

/** A field that has no key, or that names nobody on the team, goes to the end of the agenda. */
function toCeremony(
  fields: Map<string, [string, string]>,
  agenda: string,
  find: Finder,
  note: (message: string) => void,
): CeremonyConfig {
  const peek = (name: string): string => bare(fields.get(name)?.[1])
  const take = (name: string): string => {
    const value = peek(name)
    fields.delete(name)
    return value
  }
  const enabled = !/^\W*(?:no|false|off|disabled|paused|inactive|suspended)\b|^[❌⛔🚫⏸]/iu.test(
    fields.get('enabled')?.[1] ?? '',
  )
  take('enabled')
  const schedule = peek('schedule') && !scheduleProblem(peek('schedule')) ? take('schedule') : undefined

  const mode = take('trigger')
  const isManual = /^(?:manual|on[- ](?:demand|request))$/i.test(mode)
  const [when, condition] = isManual ? [] : [take('when'), take('condition')]
  const moment = [when, condition].filter(Boolean).join(/^(?:before|after)$/i.test(when ?? '') ? ' ' : ': ')
  const trigger = [isManual || /^auto(?:matic)?$/i.test(mode) ? '' : mode, moment].filter(Boolean).join(': ')

  const host = find(peek('facilitator'))
  if (host.ids.length === 1 && host.unknown.length === 0) take('facilitator')
  else if (host.ids.length === 0 && peek('facilitator'))
    note(`Its facilitator, "${peek('facilitator')}", is nobody on the team, so the coordinator leads it.`)

  const guests = peek('participants')
  const group = /^(?:all|everyone|(?:whole|full|entire) team|all (?:agents|members))$/i.test(guests)
    ? 'all'
    : /^all[- ](?:relevant|involved)$/i.test(guests)
      ? 'all-involved'
      : undefined
  const { ids, unknown } = group ? { ids: [], unknown: [] } : find(guests)
  if (unknown.length === 0 && !guests.includes('(')) take('participants')
  const seats = unique([...ids, ...(unknown.length > 0 ? ['all-involved'] : [])])

  return {
    trigger: trigger || undefined,
    schedule,
    facilitator: host.ids[0],
    participants: group ?? (ids.length > 0 ? seats : seats.length > 0 ? 'all-involved' : undefined),
    agenda:
      paragraphs(
        agenda,
        bullets(...[...fields.values()].map(([name, value]) => `**${plain(name)}:** ${plain(value)}`)),
      ) || undefined,
    enabled: enabled ? undefined : false,
  }
}
