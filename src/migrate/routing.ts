import { readPattern } from '../config/dialect/routing'
import type { RuleConfig } from '../config/types'
import { isData } from '../model/data'
import { memberKey } from '../model/members'
import { unique } from '../model/text'
import { bare, isPlaceholder, type Block, type Row } from './markdown'
import type { Report } from './notes'
import { globsIn, keywordsIn, subjectsIn, toPattern } from './phrases'
import type { Finder } from './references'

export interface Routes {
  rules: RuleConfig[]
  /** Each path with its owner, then those to consult. */
  modules: { glob: string; agents: string[] }[]
  defaultAgent?: string
}

/** A part of a file that may hold routing. */
export interface Passage {
  path: string
  blocks: readonly Block[]
}

/** A rule from a table, before its examples are checked against the other rules. */
interface Topic {
  subjects: string[]
  keywords: string[]
  rule: RuleConfig
}

const TARGET = /route|agent|owner|assign|primary|^who\b|^lead$|member|handle[rd]|goes to|responsible/i
const SECOND = /secondary|backup|reviewer|support|fallback|consult|also/i
const MODULE = /module|path|director|folder|file|glob|package|component|area/i
const CATCH_ALL = /^(?:\*|(?:default|fallback|other|unclear|ambiguous|unknown|catch-all)(?: \W.*| requests?| work)?|(?:anything|everything|all) (?:else|other).*)$/i
const ARROW = /^(.+?)\s*(?:→|->|=>)\s*(.+?)(?:\s[—–]\s(.+))?$/

/** Turns rows and bullets into rules, and marks them as used. What it cannot read stays for the notes. */
export function readRoutes(passages: readonly Passage[], find: Finder, report: Report): Routes {
  const routes: Routes = { rules: [], modules: [] }
  const topics: Topic[] = []
  for (const { path, blocks } of passages) {
    for (const block of blocks) {
      if (block.kind === 'table') topics.push(...readTable(block, routes, find, message => report(path, message)))
      else if (block.kind === 'list') topics.push(...block.rows.flatMap(row => readBullet(row, find)))
      else if (block.kind === 'paragraph') readDefault(block, routes, find)
    }
  }
  const owners = new Map(topics.flatMap(topic => topic.subjects.map(subject => [memberKey(subject), topic] as const)))
  routes.rules = topics.map(({ subjects, keywords, rule }) => {
    // One row's example must not take the work that is another row's subject.
    const pattern = toPattern([...subjects, ...keywords.filter(keyword => !owners.has(memberKey(keyword)))])
    return pattern ? { pattern, ...rule } : rule
  })
  return routes
}

/** A JSON list such as `[{ "workType": …, "routeTo": … }]`, as the table that it stands for. */
export function tableOf(json: unknown): Block[] {
  const list = isData(json) ? Object.values(json).find(Array.isArray) : json
  const entries = Array.isArray(list) ? list.filter(isData) : []
  const header = unique(entries.flatMap(entry => Object.keys(entry)))
  const rows = entries.map(entry => ({ cells: header.map(key => [entry[key] ?? []].flat().filter(item => typeof item === 'string').join(', ')), source: '' }))
  return [{ kind: 'table', under: [], depth: 0, text: '', source: '', header, rows }]
}

function readTable({ header, rows, under }: Block, routes: Routes, find: Finder, note: (message: string) => void): Topic[] {
  const columns = [...header.keys()].filter(column => !/^(?:#|no\.?|priority|)$/i.test(header[column] ?? ''))
  const named = (column: number): number => rows.filter(({ cells }) => find(cells[column]).ids.length > 0 && find(cells[column]).unknown.length === 0).length
  const titled = columns.filter(column => TARGET.test(header[column] ?? '') && !SECOND.test(header[column] ?? ''))
  const [target] = (titled.length > 0 ? titled : columns.slice(1).filter(column => named(column) * 2 > rows.length && !SECOND.test(header[column] ?? ''))).sort((a, b) => named(b) - named(a))
  const seconds = columns.filter(column => column !== target && SECOND.test(header[column] ?? ''))
  const [subject, ...others] = columns.filter(column => column !== target && !seconds.includes(column))
  if (target === undefined || subject === undefined) return []
  const isLabels = /^(?:issue |github )?labels?$/i.test(header[subject] ?? '')
  const isModules = MODULE.test(`${header[subject]} ${under.at(-1)}`)

  return rows.flatMap((row): Topic[] => {
    const what = row.cells[subject] ?? ''
    // `squad` and `squad:<member>` labels need no rule.
    if (row.used || !bare(what) || (isLabels && /^squad(?::|$)/i.test(what))) return []
    if (isPlaceholder(what) || isPlaceholder(row.cells[target])) {
      row.used = true
      note(`The placeholder row "${what} | ${row.cells[target]}" was dropped.`)
      return []
    }
    const { ids, unknown } = find(row.cells[target])
    if (ids.length === 0 && bare(row.cells[target])) note(`"${what}" goes to "${row.cells[target]}", who is not on the team, so that row is a note and no rule.`)
    // Scribe and Ralph look after the work, and are given none.
    if (ids.every(id => id === 'scribe' || id === 'ralph')) return []
    const backing = seconds.map(column => find(row.cells[column]))
    const agents = unique([...ids, ...backing.flatMap(mentions => mentions.ids)])
    const strangers = [...unknown, ...backing.flatMap(mentions => mentions.unknown)]
    const examples = others.filter(column => /example|keyword|signal|trigger|pattern|topic/i.test(header[column] ?? '')).map(column => row.cells[column] ?? '').join(', ')
    const remarks = others.map(column => bare(row.cells[column])).filter(text => text && !examples.includes(text))
    const { keywords, complete } = keywordsIn(examples)
    const hasTerms = strangers.length > 0 || /\([^)]* [^)]*\)/.test(row.cells[target] ?? '')
    const who = hasTerms && [target, ...seconds].map(column => bare(row.cells[column])).filter(Boolean).join('; ')
    const description = [!complete && bare(examples), ...remarks, who].filter(Boolean).join('. ') || undefined

    const globs = isModules && /`|\/$|\*/.test(row.source + what) || /^[\w.*-]+\/\S*(?:\/|\*|\.\w+)$|^[\w.-]+\/$/.test(what) ? globsIn(what) : []
    const expression = /^\/.+\/[a-z]*$/.test(what) && globs.length === 0 ? readPattern(what).pattern : undefined
    // The template's "Async issue work (bugs, tests)" describes a judgement. As keywords, it would send every bug to the cloud.
    const subjects = subjectsIn(ids[0] === 'copilot' ? what.replace(/\(.*\)/, '') : what)
    row.used = true
    if (expression instanceof RegExp) return [{ subjects: [], keywords: [], rule: { pattern: expression, agents, description } }]
    if (isLabels) return [{ subjects: [], keywords: [], rule: { labels: what.split(/\s*,\s*/), agents, description } }]
    if (CATCH_ALL.test(bare(what))) routes.defaultAgent ??= ids[0]
    else if (globs.length > 0) routes.modules.push(...globs.map(glob => ({ glob, agents })))
    else if (subjects.length > 0) return [{ subjects, keywords, rule: { agents, description } }]
    else row.used = false
    if (description) row.used = false
    return []
  })
}

/** "- `pattern` → @a, @b — description", as the original's build writes it and people copy it. */
function readBullet(row: Row, find: Finder): Topic[] {
  const [, what = '', target, description] = ARROW.exec(row.cells[0] ?? '') ?? []
  const { ids: agents, unknown } = find(target)
  const isPattern = /^[-*+]\s+`[^`]+`\s*(?:→|->|=>)/.test(row.source)
  const isSentence = !isPattern && (/^\d/.test(row.source) || what.split(' ').length > 8 || (target ?? '').split(' ').length > 2 * agents.length + 1)
  if (agents.length === 0 || unknown.length > 0 || isSentence || /^squad(?::|$)/.test(what) || subjectsIn(what).length === 0) return []
  row.used = true
  return [{ subjects: isPattern ? [] : subjectsIn(what), keywords: [], rule: { ...(isPattern && readPattern(what)), agents, description } }]
}

function readDefault(block: Block, routes: Routes, find: Finder): void {
  const stated = /^default(?: agent)?:\s*(.+)$/im.exec(block.text)?.[1]
  const stressed = /^default(?: agent)?$/i.test(block.under.at(-1) ?? '') ? /\*\*([^*:]+)\*\*|@[\w-]+/.exec(block.source)?.[0] : undefined
  const [id] = find(stated ?? stressed).ids
  routes.defaultAgent ??= id
  if (id && stated && !block.text.includes('\n')) block.used = true
}
