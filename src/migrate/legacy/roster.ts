import { isBuiltIn, memberKey, type Status } from '../../model'
import { bullets, paragraphs, plain, some } from '../../text'
import type { Report } from '../notes'
import { membersAmong, type Listed } from './listed'
import { bare, bodyOf, isPlaceholder, leftOver, readBlocks, takeTitle, type Block, type Row } from './markdown'
import type { TreeFile } from './tree'

/** Someone whom team.md lists. */
export interface Seat {
  name: string
  role?: string
  human: boolean
  status?: Status
  /** The folder that the row's charter is in. */
  folder?: string
  github?: string
  model?: string
  /** The columns that have no key. */
  extra?: string
  /** The section of a member who is listed as a heading. */
  section?: Block[]
}

export interface Roster {
  name?: string
  description?: string
  seats: Seat[]
  /** What the file says of the coordinator, beyond the template's line. */
  instructions: string
  /** The rest, once the members' sections are claimed: what is about routing, and what is about the project. */
  routingBlocks: Block[]
  context(): string
}

const COLUMNS = {
  name: /^(?:(?:agent|member|cast|display|full) )?name$|^(?:agent|member|team member|persona|character|who|person)s?$/i,
  role: /\b(?:role|title|position)\b/i,
  status: /^(?:status|state|active)$/i,
  charter: /charter|^(?:#|no\.?|emoji|icon|badge|universe|auto-assign)$/i,
  github: /handle|github|login|username/i,
  model: /model/i,
}

const ROSTER_HEADING = /\b(?:members?|roster|agents|crew|cast)\b|^(?:the |core )?(?:team|squad)$/i
const HUMAN_HEADING = /\b(?:humans?|people|stakeholders?|contacts?)\b/i
const ROUTING_HEADING = /routing|coding agent|@copilot/i
/** "Rules for agents" has the word, and lists none. */
const ABOUT_MEMBERS = /\b(?:for|to|between|about|how|rules?|routing|guidelines?|conventions?|agreements?|norms)\b/i
const OWNERSHIP_HEADER = /^(?:module|path|directory|folder)s?\|.*(?:agent|owner|primary)/i
const NAME_AND_ROLE = /^(.{1,60}?)(?:\s[-–—]\s|\s*[—:]\s*|\s\()(.+?)\)?$/

export function readRoster(file: TreeFile | undefined, folders: readonly string[], report: Report): Roster {
  const blocks = readBlocks(file?.text ?? '')
  const title = takeTitle(blocks)
  const tagline =
    blocks[0]?.used && blocks[1]?.kind === 'blockquote' && !blocks[1].source.includes('\n') ? blocks[1] : undefined
  if (tagline) tagline.used = true
  const note: (message: string) => void = message => report(file?.path ?? '', message)

  const tabled = blocks.filter(({ kind }) => kind === 'table').flatMap(table => readTable(table, folders, note))
  const listed = tabled.some(({ human, name }) => !human && !isFixture(name)) ? [] : readSections(blocks, folders, note)
  const humanBlocks = blocks.filter(
    ({ under }) => HUMAN_HEADING.test(under.at(-1) ?? '') && /member/i.test(under.at(-1) ?? ''),
  )
  const everyone = [...tabled, ...listed, ...readLists(humanBlocks, [], note)]
  const coordinator = everyone
    .filter(isCoordinator)
    .map(({ extra = '' }) => extra)
    .filter(text => !text.startsWith('Routes work, enforces'))

  for (const block of blocks.filter(({ source }) => /^<!--\s*copilot-auto-assign:.*-->$/.test(source))) {
    block.used = true
    if (/true/.test(block.source))
      note('`copilot-auto-assign` has no key. To hand work to GitHub\'s cloud agent, route it to "copilot".')
  }
  const routingBlocks = blocks.filter(
    ({ under, depth, text, header }) =>
      [...under.slice(title ? 1 : 0), depth > 1 ? text : ''].some(heading => ROUTING_HEADING.test(heading)) ||
      OWNERSHIP_HEADER.test(header.join('|')),
  )
  const rest = blocks.filter(block => !routingBlocks.includes(block))
  // The text goes under a heading of this name again, so its own section leads, without one.
  const heading = rest.find(({ depth, text }) => depth > 0 && /^project context$/i.test(bare(text)))
  const lead = heading ? [heading, ...bodyOf(rest, heading)] : []
  if (heading) heading.used = true

  const people = everyone.flatMap(({ human, name, extra }) => (human && extra ? `${plain(name)}: ${plain(extra)}` : []))
  const description = tagline && !isPlaceholder(tagline.text) ? tagline.text.trim() || undefined : undefined
  const titled = title?.replace(
    /^(?:(?:squad |ai )?team(?: roster)?|roster|squad)(?:$|\s*[-–—:]\s+)|\s[-–—]\s(?:team )?roster$/i,
    '',
  )
  return {
    // The original's init writes the same title for everyone, with the project's name quoted below it.
    name: titled || /^\S+$/.exec(description ?? '')?.[0],
    description,
    seats: everyone.filter(
      seat => !isCoordinator(seat) && !/^(?:github-)?copilot(?:-coding-agent)?$/.test(memberKey(seat.name)),
    ),
    instructions: paragraphs(...coordinator.map(plain)),
    routingBlocks,
    context: () =>
      paragraphs(
        leftOver(lead),
        leftOver(rest.filter(block => !lead.includes(block))),
        people.length > 0 && `### People\n\n${bullets(...people)}`,
      ),
  }
}

function readTable(
  { header, rows, under }: Block,
  folders: readonly string[],
  note: (message: string) => void,
): Seat[] {
  const at = Object.fromEntries(
    Object.entries(COLUMNS).map(([key, title]) => [key, header.findIndex(cell => title.test(cell))]),
  ) as Record<keyof typeof COLUMNS, number>
  const heading = under.at(-1) ?? ''
  if (at.name < 0) {
    // Headings in another language: the column whose names have folders is the one.
    const hasFolder = (cell: string = ''): boolean => folders.some(folder => memberKey(folder) === memberKey(cell))
    const isOfMembers = rows.some(({ source }) => /charter\.md/i.test(source)) || /^(?:core )?members$/i.test(heading)
    const withFolder = header.findIndex((_, column) => rows.some(({ cells }) => hasFolder(cells[column])))
    at.name = isOfMembers ? Math.max(0, withFolder) : -1
    if (at.name < 0) return []
    if (at.role < 0) at.role = at.name + 1
  } else if (at.role < 0 && !header.some(cell => /charter/i.test(cell)) && !/\b(?:members|roster)$/i.test(heading))
    return []

  const known = Object.values(at)
  const support = /built-in/i.test(heading) ? rows.map(({ cells }) => bare(cells[at.name])) : []
  const helpers = support.filter(name => !isBuiltIn(memberKey(name)))
  if (helpers.length > 0)
    note(
      `${some(helpers)}: built into the original, and ordinary members here. Nothing calls them unasked: give them a rule, or make one \`run.reviewer\`.`,
    )
  const isHumanTable = HUMAN_HEADING.test(heading) && !/agents|\bai\b/i.test(heading)
  return rows.flatMap((row): Seat[] => {
    const cell = (key: keyof typeof COLUMNS): string => bare(row.cells[at[key]])
    const [, name = '', aside] = /^(.*?)(?:\s*\((.*)\))?$/.exec(cell('name').replace(/^~~|~~$/g, '')) ?? []
    if (!name && !isPlaceholder(row.cells[at.name])) return []
    row.used = true
    if (isPlaceholder(cell('name')) || memberKey(name) === memberKey(header[at.name] ?? '')) {
      if (isPlaceholder(cell('name'))) note(`The placeholder row "${row.cells.join(' | ')}" was dropped.`)
      return []
    }
    const others = header.flatMap((title, column) =>
      known.includes(column) || /charter\.md|^human$/i.test(bare(row.cells[column])) || !bare(row.cells[column])
        ? []
        : [{ title, text: row.cells[column] ?? '' }],
    )
    const saysHuman =
      /\bhuman\b/i.test(`${cell('status')} ${aside}`) || row.cells.some(text => /^human$/i.test(bare(text)))
    const folder = /agents[\\/](?:_alumni[\\/])?([^\\/|`\]]+)[\\/]charter\.md/i
      .exec(row.source)?.[1]
      ?.replaceAll('%20', ' ')
    return [
      {
        name: name.replace(/^@/, ''),
        role: cell('role') || undefined,
        human:
          isHumanTable ||
          saysHuman ||
          (!folder && row.source.includes('👤') && !folders.some(other => memberKey(other) === memberKey(name))),
        status:
          statusOf(`${row.cells[at.status] ?? ''} ${aside ?? ''} ${cell('name').startsWith('~~') ? 'retired' : ''}`) ??
          statusOf(heading),
        folder,
        github:
          /^(?:@|https:\/\/github\.com\/)?([\w-]+)\/?$/.exec(cell('github'))?.[1] ??
          /^@([\w-]+)$/.exec(aside ?? name)?.[1],
        model: cell('model') || undefined,
        extra:
          others
            .map(({ title, text }) =>
              others.length === 1 && /notes?|description/i.test(title) ? text : `${title}: ${text}`,
            )
            .join('; ') || undefined,
      },
    ]
  })
}

/** A roster with no table: a heading for each member, or else a list. */
function readSections(blocks: readonly Block[], folders: readonly string[], note: (message: string) => void): Seat[] {
  const isRoster = (heading: string = ''): boolean =>
    ROSTER_HEADING.test(heading) &&
    !HUMAN_HEADING.test(heading) &&
    (!ABOUT_MEMBERS.test(heading) || /^(?:team |core |squad )?(?:members|roster|agents)\b/i.test(heading))
  const inRoster = blocks.filter(({ under }) => isRoster(under.at(-1)))
  const headings = inRoster
    .filter(({ depth }) => depth > 0)
    .flatMap(heading => {
      const section = bodyOf(blocks, heading)
      const stated = /^role:\s*(.+)/im.exec(section[0]?.text ?? '')?.[1]
      const [, name = stated && bare(heading.text), role = stated] = NAME_AND_ROLE.exec(bare(heading.text)) ?? []
      return name ? [{ name, role: bare(role), source: heading.source, section: [heading, ...section] }] : []
    })
  const sections = membersAmong(headings, folders).map(({ name, role, section }) => ({
    name,
    role,
    human: false,
    section,
  }))
  const lists = inRoster.filter(({ under }) => under.length > 1 || /members|roster/i.test(under[0] ?? ''))
  return sections.length > 0 ? sections : readLists(lists, folders, note)
}

function readLists(blocks: readonly Block[], folders: readonly string[], note: (message: string) => void): Seat[] {
  const read = (row: Row, heading: string = ''): (Seat & Listed & { row: Row })[] => {
    const [, name, rest = ''] = NAME_AND_ROLE.exec(bare(row.cells[0])) ?? []
    if (!name || name.split(' ').length > 4) return []
    const [role, ...extra] = rest.split(/\)?\s[-–—]\s|\):\s/)
    const human = HUMAN_HEADING.test(heading)
    return [
      { name: name.replace(/^@/, ''), role, human, extra: extra.join(' — ') || undefined, source: row.source, row },
    ]
  }
  const items = blocks
    .filter(({ kind }) => kind === 'list')
    .flatMap(({ rows, under }) => rows.flatMap(row => read(row, under.at(-1))))
  const members = membersAmong(items, folders)
  for (const { row } of members) row.used = true
  const remarks = items.filter(item => !members.includes(item)).map(({ name }) => `"${name}"`)
  if (remarks.length > 0) note(`${some(remarks)}: read as a remark and not as a member, and kept as text.`)
  return members
}

/** "Silent" and "Monitor" say how Scribe and Ralph work, not whether. */
function statusOf(text: string): Status | undefined {
  if (/\b(?:retired|alumni|alumnus|former|removed|archived|departed|deprecated)\b/i.test(text)) return 'retired'
  if (
    /\b(?:inactive|not active|paused|disabled|suspended|on hold|benched|dormant|hibernat\w+|on leave)\b|^\s*(?:no|false|❌)\s*$/i.test(
      text,
    )
  )
    return 'inactive'
  return /\bactive\b/i.test(text) ? 'active' : undefined
}

function isCoordinator({ name, role = 'coordinator', folder }: Seat): boolean {
  return memberKey(name) === 'coordinator' || (memberKey(name) === 'squad' && (/coordinat/i.test(role) || !folder))
}

/** Rows that every roster has, whatever form its members take. */
function isFixture(name: string): boolean {
  return ['squad', 'coordinator', 'copilot'].includes(memberKey(name))
}
