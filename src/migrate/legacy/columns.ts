import type { Block } from './markdown'
import type { Finder } from './references'

/** Which columns of a table say what the work is and who gets it. */
export interface Columns {
  subject: number
  holds: 'topics' | 'labels' | 'modules'
  target: number
  /** Those who are consulted. */
  seconds: number[]
  examples: number[]
  remarks: number[]
}

const TARGET = /route|agent|owner|assign|primary|^who\b|^lead$|member|handle[rd]|goes to|responsible/i
const SECOND = /secondary|backup|reviewer|support|fallback|consult|also/i
const MODULE = /module|path|director|folder|file|glob|package|component|area/i
const LABELS = /^(?:issue |github )?labels?$/i
const EXAMPLES = /example|keyword|signal|trigger|pattern|topic/i

const WORK =
  /\b(?:work|task|type|kind|domain|topic|keyword|signal|pattern|label|request|category|concern|scope|subject|feature|responsibilit|expertise|special|owns|handles|focus|covers)/i
/** How bad a thing is, or when or where it happens. Such words turn up in tasks of every kind. */
const NOT_WORK =
  /\b(?:severity|urgency|impact|risk|level|tier|size|status|state|stage|phase|step|days?|weekday|week|month|date|shift|time ?zone|time|hours|sla|environment|region)\b/i
const GRADE = /^\W*(?:low|medium|normal|high|critical|blocker|urgent|major|minor|trivial|(?:p|s|sev)[ -]?\d)\W*$/i
const ROUTING_HEADING = /rout|owner|assign|who (?:does|handles|gets|owns)|→|->/i
/** Who is called in once work has begun or has gone wrong, and what is not to be routed. */
const OTHER_HEADING =
  /escalat|on[- ]?call|\brota(?:tion)?\b|approv|sign-?off|\bgates?\b|contacts?\b|hand-?offs?\b|\breview(?:s|ers?)\b|\b(?:not|never|don.t) rout/i

/** Whether what stands under these headings says who starts on a task. The nearest heading that tells decides. */
export function mayRoute(under: readonly string[]): boolean {
  return !OTHER_HEADING.test(
    under
      .findLast(heading => OTHER_HEADING.test(heading) || /rout/i.test(heading))
      ?.replace(/^routing (?:and|&) .*/i, '') ?? '',
  )
}

/**
 * The tables that list kinds of work, among those that name members. A table with titles that we do not know counts if
 * it stands under a heading about routing, or is laid out like the first in a file that has no surer one.
 */
export function findRoutingTables(
  blocks: readonly Block[],
  find: Finder,
): { routing: Map<Block, Columns>; others: Block[] } {
  const tables = blocks.flatMap(block => {
    const columns = block.kind === 'table' && findColumns(block, find)
    return columns ? [{ block, columns, listsWork: listsWork(block, columns) }] : []
  })
  const model = tables.find(table => table.listsWork) ?? tables.find(table => table.listsWork === undefined)
  const routing = tables.filter(table => table.listsWork ?? String(table.block.header) === String(model?.block.header))
  return {
    routing: new Map(routing.map(({ block, columns }) => [block, columns])),
    others: tables.filter(table => !routing.includes(table)).map(({ block }) => block),
  }
}

/** Undefined where neither the column nor the heading tells. */
function listsWork({ header, rows, under }: Block, { subject, holds }: Columns): boolean | undefined {
  const [title = '', heading = ''] = [header[subject], under.at(-1)]
  const isGraded = holds !== 'labels' && rows.length > 0 && rows.every(({ cells }) => GRADE.test(cells[subject] ?? ''))
  if (isGraded || isOtherScale(title) || !mayRoute(under)) return false
  return WORK.test(title) || MODULE.test(title) || ROUTING_HEADING.test(heading) || undefined
}

function isOtherScale(title: string): boolean {
  return NOT_WORK.test(title) && !WORK.test(title)
}

/** Undefined for a table that gives nothing to anyone. */
function findColumns({ header, rows, under }: Block, find: Finder): Columns | undefined {
  const titled =
    (pattern: RegExp) =>
    (column: number): boolean =>
      pattern.test(header[column] ?? '')
  const all = [...header.keys()].filter(column => !titled(/^(?:#|no\.?|priority|charter|)$/i)(column))
  const seconds = all.filter(titled(SECOND))
  const firsts = all.filter(column => !seconds.includes(column))
  const named = (column: number): number =>
    rows.map(({ cells }) => find(cells[column])).filter(({ ids, unknown }) => ids.length > 0 && unknown.length === 0)
      .length
  // With no title that we know, the column that mostly names members is the one.
  const candidates = firsts.some(titled(TARGET))
    ? firsts.filter(titled(TARGET))
    : firsts.slice(1).filter(column => named(column) * 2 > rows.length)
  const [target] = candidates.sort((a, b) => named(b) - named(a))
  const rest = firsts.filter(column => column !== target)
  const subject = (isOtherScale(header[rest[0] ?? -1] ?? '') ? rest.find(titled(WORK)) : undefined) ?? rest[0]
  const others = rest.filter(column => column !== subject)
  if (target === undefined || subject === undefined) return undefined
  // Who plays which role says nothing of the work.
  if (others.length === 0 && titled(/^role(?: id)?$/i)(subject)) return undefined
  const ofModules = titled(MODULE)(subject) || (!titled(WORK)(subject) && MODULE.test(under.at(-1) ?? ''))
  const holds = titled(LABELS)(subject) ? 'labels' : ofModules ? 'modules' : 'topics'
  const remarks = others.filter(column => !titled(EXAMPLES)(column))
  return { subject, holds, target, seconds, examples: others.filter(titled(EXAMPLES)), remarks }
}
