import { readPattern } from '../../config/dialect/routing'
import type { RuleConfig } from '../../config/sections/routing'
import { memberKey } from '../../model'
import { isData, isText, unique } from '../../text'
import type { Report } from '../notes'
import { findRoutingTables, mayRoute, type Columns } from './columns'
import { bare, isPlaceholder, type Block, type Row } from './markdown'
import { globsIn, keywordsIn, splitPaths, subjectsIn, synonymsOf, toPattern } from './phrases'
import type { Finder } from './references'

export interface Routes {
  rules: RuleConfig[]
  /** Each path with its owner, then those to consult. One that is no module stood for a kind of work. */
  paths: { glob: string; agents: string[]; isModule: boolean }[]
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

const CATCH_ALL =
  /^(?:\*|(?:default|fallback|other|unclear|ambiguous|unknown|catch-all)(?: \W.*| requests?| work)?|(?:anything|everything|all) (?:else|other).*)$/i
const ARROW = /^(.+?)\s*(?:→|->|=>)\s*(.+?)(?:\s[—–]\s(.+))?$/

/** Turns rows and bullets into rules, and marks them as used. What it cannot read stays for the notes. */
export function readRoutes(passages: readonly Passage[], find: Finder, report: Report): Routes {
  const routes: Routes = { rules: [], paths: [] }
  const topics: Topic[] = []
  for (const { path, blocks } of passages) {
    const tables = findRoutingTables(blocks, find)
    for (const { header } of tables.others)
      report(
        path,
        `The table "${header.join(' | ')}" lists no kinds of work, so it is in the notes and makes no rules.`,
      )
    for (const block of blocks) {
      const columns = tables.routing.get(block)
      if (mayRoute(block.under)) topics.push(...readKeywords(block, routes, find))
      if (columns)
        topics.push(...block.rows.flatMap(row => readRow(row, columns, routes, find, message => report(path, message))))
      else if (block.kind === 'list' && mayRoute(block.under))
        topics.push(...block.rows.flatMap(row => readBullet(row, routes, find)))
      else if (block.kind === 'paragraph') readDefault(block, routes, find)
    }
  }
  const owners = new Map(topics.flatMap(topic => topic.subjects.map(subject => [memberKey(subject), topic] as const)))
  routes.rules = topics.flatMap(topic => {
    const { keywords, rule } = topic
    const subjects = distinctSubjects(topic, topics)
    // One row's example must not take the work that is another row's subject.
    const pattern = toPattern([
      ...subjects,
      ...[...synonymsOf(subjects), ...keywords].filter(keyword => !owners.has(memberKey(keyword))),
    ])
    if (pattern) return { pattern, ...rule }
    return rule.pattern || rule.labels || rule.paths ? rule : []
  })
  return routes
}

/** With "Review — API" for one member and "Review — UI" for another, the first row would take every review. */
function distinctSubjects({ subjects, rule }: Topic, topics: readonly Topic[]): string[] {
  const [first = '', ...rest] = subjects
  const isShared = topics.some(
    other => other.rule.agents?.[0] !== rule.agents?.[0] && memberKey(other.subjects[0] ?? '') === memberKey(first),
  )
  return isShared && rest.length > 0 ? rest : subjects
}

/** A JSON list such as `[{ "workType": …, "routeTo": … }]`, as the table that it stands for. */
export function tableOf(json: unknown): Block[] {
  const list = isData(json) ? Object.values(json).find(Array.isArray) : json
  const entries = Array.isArray(list) ? list.filter(isData) : []
  const header = unique(entries.flatMap(entry => Object.keys(entry)))
  const cell = (value: unknown): string => [value].flat().filter(isText).join(', ')
  const rows = entries.map(entry => ({ cells: header.map(key => cell(entry[key])), source: '' }))
  return [{ kind: 'table', under: [], depth: 0, text: '', source: '', header, rows }]
}

function readRow(row: Row, columns: Columns, routes: Routes, find: Finder, note: (message: string) => void): Topic[] {
  const cells = (at: readonly number[]): string[] => at.map(column => bare(row.cells[column])).filter(Boolean)
  const what = bare(row.cells[columns.subject])
  const whom = bare(row.cells[columns.target])
  // A row that is struck out no longer holds, and `squad` and `squad:<member>` labels need no rule.
  if (row.used || !what || /^~~.*~~$/.test(what) || (columns.holds === 'labels' && /^squad(?::|$)/i.test(what)))
    return []
  if (isPlaceholder(what) || isPlaceholder(whom)) {
    row.used = true
    note(`The placeholder row "${what} | ${whom}" was dropped.`)
    return []
  }
  const { ids } = find(whom)
  if (ids.length === 0 && whom)
    note(`"${what}" goes to "${whom}", who is not on the team, so that row is a note and no rule.`)
  // Scribe and Ralph look after the work, and are given none.
  if (ids.every(id => id === 'scribe' || id === 'ralph')) return []

  const people = cells([columns.target, ...columns.seconds])
  const agents = unique(people.flatMap(cell => find(cell).ids))
  const hasTerms = people.some(cell => find(cell).unknown.length > 0 || /\([^)]* [^)]*\)/.test(cell))
  const examples = cells(columns.examples).join(', ')
  const shown = splitPaths(examples, row.source)
  const { keywords, complete } = keywordsIn(shown.words)
  const description =
    [!complete && examples, ...cells(columns.remarks), hasTerms && people.join('; ')].filter(Boolean).join('. ') ||
    undefined
  const expression = /^\/.*[|\\].*\/[a-z]*$|^\/[^/]+\/[a-z]$/.test(what) ? readPattern(what).pattern : undefined
  const named = splitPaths(what, row.source)
  const isPath = named.globs.length > 0 || /`|\*|\/(?:,|$)/.test(row.source + what)
  const modules = columns.holds === 'modules' && isPath ? globsIn(what) : []
  const globs = [...(modules.length > 0 ? [] : named.globs), ...shown.globs]
  // The template's "Async issue work (bugs, tests)" describes a judgement. As keywords, it would send every bug to the cloud.
  const subjects = subjectsIn(ids[0] === 'copilot' ? named.words.replace(/\(.*\)/, '') : named.words)

  row.used = true
  if (!(expression instanceof RegExp) && columns.holds !== 'labels')
    routes.paths.push(
      ...modules.map(glob => ({ glob, agents, isModule: true })),
      ...globs.map(glob => ({ glob, agents, isModule: false })),
    )
  if (expression instanceof RegExp)
    return [{ subjects: [], keywords: [], rule: { pattern: expression, agents, description } }]
  if (columns.holds === 'labels')
    return [{ subjects: [], keywords: [], rule: { labels: what.split(/\s*,\s*/), agents, description } }]
  if (CATCH_ALL.test(what)) routes.defaultAgent ??= ids[0]
  else if (modules.length === 0 && subjects.length + (globs.length > 0 ? keywords.length : 0) > 0)
    return [{ subjects, keywords, rule: { agents, description } }]
  else if (modules.length + globs.length === 0) row.used = false
  // Neither a path nor the default agent has a description, so a row that has one stays in the notes too.
  if (description || keywords.length > 0) row.used = false
  return []
}

/** "- `pattern` → @a, @b — description", as the original's build writes it and people copy it. */
function readBullet(row: Row, routes: Routes, find: Finder): Topic[] {
  const [, what = '', target, description] = ARROW.exec(row.cells[0] ?? '') ?? []
  const { ids: agents, unknown } = find(target)
  const isPattern = /^[-*+]\s+`[^`]+`\s*(?:→|->|=>)/.test(row.source)
  const isSentence =
    !isPattern &&
    (/^\d/.test(row.source) || what.split(' ').length > 8 || (target ?? '').split(' ').length > 2 * agents.length + 1)
  if (
    agents.length === 0 ||
    unknown.length > 0 ||
    isSentence ||
    /^squad(?::|$)/.test(what) ||
    subjectsIn(what).length === 0
  )
    return []
  row.used = true
  if (isPattern) return [{ subjects: [], keywords: [], rule: { ...readPattern(what), agents, description } }]
  const { globs, words } = splitPaths(what, row.source)
  const subjects = subjectsIn(words)
  routes.paths.push(...globs.map(glob => ({ glob, agents, isModule: false })))
  row.used = subjects.length > 0 || !description
  return subjects.length > 0 ? [{ subjects, keywords: [], rule: { agents, description } }] : []
}

/** A "Keywords: …" line under a member's name. It stays in the notes too, with the rest of that section. */
function readKeywords({ kind, text, source, under }: Block, routes: Routes, find: Finder): Topic[] {
  const listed = kind === 'list' || kind === 'paragraph' ? /^keywords?: *(.+)$/im.exec(text)?.[1] : undefined
  const agents = listed ? find(under.at(-1)?.split(/\s[-–—]\s|:/)[0]).ids : []
  if (!listed || agents.every(id => id === 'scribe' || id === 'ralph')) return []
  const { globs, words } = splitPaths(listed, source)
  routes.paths.push(...globs.map(glob => ({ glob, agents, isModule: false })))
  return [{ subjects: [], keywords: keywordsIn(words).keywords, rule: { agents } }]
}

function readDefault(block: Block, routes: Routes, find: Finder): void {
  const stated = /^default(?: agent)?:\s*(.+)$/im.exec(block.text)?.[1]
  const stressed = /^default(?: agent)?$/i.test(block.under.at(-1) ?? '')
    ? /\*\*([^*:]+)\*\*|@[\w-]+/.exec(block.source)?.[0]
    : undefined
  const [id] = find(stated ?? stressed).ids
  routes.defaultAgent ??= id
  if (id && stated && !block.text.includes('\n')) block.used = true
}
