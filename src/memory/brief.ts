import {
  agentFolder,
  charterPath,
  describeAgent,
  describeProject,
  introduceAgent,
  matchSkills,
  PATHS,
  skillPath,
  type Agent,
  type Skill,
  type Squad,
  type Task,
} from '../model'
import { code, count, idsOf, paragraphs, plain, redact, section, unique } from '../text'
import { shorten } from './excerpt'
import { readDecisions, readHistory, type Memory } from './read'
import { parseQuery, type Query } from './search'
import { rankEntries, selectEntries, sizeOf } from './select'
import { share, type Demand } from './shares'
import { readSkills } from './skills'

export interface BriefOptions {
  /** A checkout or a worktree. */
  root: string
  squad: Squad
  agent: Agent
  task: Task
  /** False leaves out the charter and the project context, for a host that has them from the agent's file. */
  identity?: boolean
  /** Where the rest of a project context that is cut can be read. */
  agentFile?: string
  maxChars?: number
}

export interface Brief {
  text: string
  /** The ids of the skills that match, whether quoted or only pointed to. */
  skills: string[]
  decisions: Tally
  history: Tally
}

export interface Tally {
  shown: number
  omitted: number
}

/** A section that can be written to any length. */
interface Part extends Demand {
  write(maxChars: number): string
}

const GAP = '\n\n'.length
const MIN_SKILL_CHARS = 400

/** What an agent needs to know for a task, in at most `maxChars` characters. */
export function buildBrief({ root, squad, agent, task, ...options }: BriefOptions): Brief {
  const { identity = true, agentFile = PATHS.team, maxChars = squad.memory.contextChars } = options
  const { scrubPii } = squad.hooks
  const query = parseQuery(task.title, [...(task.labels ?? []), task.body ?? ''].join('\n'))
  const skills = matchSkills(readSkills(root, squad), agent, task).map(({ skill }) => skill)
  const reading = { query, scrubPii, maxChars }
  const decisions = memoryPart('Team decisions', 5, readDecisions(root), `${PATHS.squad}/decisions/`, reading)
  const history = memoryPart('Your history', 2, readHistory(root, squad, agent), `${agentFolder(agent.id)}/`, reading)
  const about = identity ? identityParts(squad, agent, agentFile) : []
  const parts = [...about, skillsPart(skills, scrubPii), decisions, history].filter(({ wants }) => wants > 0)

  const sizes = share(maxChars - GAP * (parts.length - 1), parts)
  let spare = 0
  const written = parts.map((part, index) => {
    const room = (sizes[index] ?? 0) + spare
    const text = shorten(part.write(room), room)
    spare = room - text.length
    return text
  })
  const text = paragraphs(...written)
  return { text, skills: idsOf(skills), decisions: decisions.tally, history: history.tally }
}

function identityParts(squad: Squad, agent: Agent, agentFile: string): Part[] {
  return [
    prosePart(8, paragraphs(introduceAgent(squad, agent), describeAgent(agent)), charterPath(agent.id)),
    prosePart(2, section('Project', describeProject(squad)), agentFile),
  ]
}

function prosePart(weight: number, text: string, path: string): Part {
  const note = `\n\n(Shortened. The rest is in ${code(path)}.)`
  const write = (max: number): string => (text.length <= max ? text : shorten(text, max - note.length) + note)
  return { weight, wants: text.length, write }
}

function skillsPart(skills: readonly Skill[], scrubPii: boolean): Part {
  const parts = skills.map(({ id, description, content, path = skillPath(id) }) =>
    prosePart(1, redact(section(`Skill: ${plain(id)}`, content || description), { scrubPii }), path),
  )
  const wants = parts.reduce((sum, part) => sum + part.wants + GAP, 0)
  const write = (max: number): string => {
    const quoted = wants <= max ? parts : parts.slice(0, Math.floor((max * 0.7) / MIN_SKILL_CHARS))
    const others = idsOf(skills.slice(quoted.length))
    const leftOut = `Skills left out, in ${code(skillPath('<name>'))}: ${others.join(', ')}.`
    const room = quoted.length > 0 ? Math.floor(max * 0.3) : max
    const note = others.length > 0 ? shorten(leftOut, room) : ''
    const sizes = share(max - note.length - GAP * quoted.length, quoted)
    return paragraphs(...quoted.map((part, index) => part.write(sizes[index] ?? 0)), note)
  }
  return { weight: 3, wants, write }
}

function memoryPart(
  title: string,
  weight: number,
  memories: readonly Memory[],
  folder: string,
  reading: { query: Query; scrubPii: boolean; maxChars: number },
): Part & { tally: Tally } {
  const ranked = rankEntries(memories, reading.query, reading.maxChars)
  const placeOf = (path: string): string => [folder, `${PATHS.inbox}/`].find(place => path.startsWith(place)) ?? path
  const places = unique(unique(memories.map(({ path }) => path)).map(placeOf))
    .sort()
    .map(code)
    .join(', ')
  const note = (omitted: number, shortened: number): string => {
    const facts = [
      omitted > 0 && `${count(omitted, 'entry', 'entries')} left out`,
      shortened > 0 && `${shortened} shortened`,
    ].filter(Boolean)
    return facts.length > 0 ? `(${facts.join(', ')}. Search ${places} for more.)` : ''
  }
  const frame = section(title, note(memories.length + 1, ranked.length)).length + GAP
  const tally = { shown: 0, omitted: memories.length }
  const write = (max: number): string => {
    const { text, shown, omitted, shortened } = selectEntries(memories, ranked, max - frame, reading)
    Object.assign(tally, { shown, omitted })
    return section(title, text, note(omitted, shortened))
  }
  return { weight, wants: memories.length > 0 ? frame + sizeOf(ranked) : 0, write, tally }
}
