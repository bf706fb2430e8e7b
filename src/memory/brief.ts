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
import { rankEntries, sizeOf, type Reading } from './rank'
import { rulesShare, writeRules, type RulesSection, type RuleTally } from './rules'
import { parseQuery } from './search'
import { digest } from './select'
import { share, type Demand } from './shares'
import { readSkills } from './skills'

export interface BriefOptions {
  /** A checkout or a worktree. */
  root: string
  squad: Squad
  agent: Agent
  task: Task
  /** The team's decisions, for a caller that has read them already. */
  decided?: readonly Memory[]
  /** What skills are matched with, if that is not the task. */
  skillsFor?: Task
  /** False leaves out the charter and the project context, for a host that has them from the agent's file. */
  identity?: boolean
  /** Where the rest of a project context that is cut can be read. */
  agentFile?: string
  maxChars?: number
  /** The brief may have so many characters besides its standing rules, even if that is over `maxChars`. */
  leastChars?: number
}

export interface Brief {
  text: string
  /** The ids of the skills that match, whether quoted or only pointed to. */
  skills: string[]
  rules: RuleTally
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
/** A section's heading, and its note of where the rest is. */
const MIN_PART_CHARS = 250
/** Shares of `memory.contextChars`. A brief stops at `AIM`, unless that leaves less than `FOR_TASK` for what bears on the task. */
const AIM = 0.58
const FOR_TASK = 0.27
/** The stable part gives way to a long task only if it would leave less than this share. */
const SQUEEZED = 1 / 8
/** A long history is mostly a diary of finished work, so it does not fill the room that the decisions leave. */
const LONG_HISTORY = 0.03
const WEIGHTS = { decisions: 30, history: 1, foundSkills: 1, givenSkills: 15 }

/** What an agent needs to know for a task. What is the same for every task comes first, so that a host can cache it. */
export function buildBrief(options: BriefOptions): Brief {
  const { root, squad, agent, task } = options
  const { contextChars } = squad.memory
  const { scrubPii } = squad.hooks
  const decided = options.decided ?? readDecisions(root)
  const [learned, known] = [readHistory(root, squad, agent), readSkills(root, squad)]
  const knowledge = sizeOf([...decided, ...learned, ...known.map(({ content }) => ({ text: content }))])
  const { text: stable, rules, room } = stablePart(options, decided, knowledge && knowledge + 3 * MIN_PART_CHARS)

  const query = parseQuery(task.title, [...(task.labels ?? []), task.body ?? ''].join('\n'))
  const reading = { query, scrubPii, agent, shortLog: contextChars * FOR_TASK }
  const others = decided.filter(decision => !rules.whole.has(decision))
  const decisions = memoryPart('Team decisions', WEIGHTS.decisions, others, `${PATHS.squad}/decisions/`, reading)
  const history = memoryPart('Your history', WEIGHTS.history, learned, `${agentFolder(agent.id)}/`, reading)
  if (sizeOf(learned) > reading.shortLog)
    history.wants = Math.min(history.wants, Math.ceil(contextChars * LONG_HISTORY) + MIN_PART_CHARS)
  const skills = matchSkills(known, agent, options.skillsFor ?? task).map(({ skill }) => skill)
  // The user wrote or assigned these in the config, so they come on top of the aim.
  const given = skills.filter(skill => squad.skills.includes(skill) || agent.skills.includes(skill.id))
  const weight = given.length > 0 ? WEIGHTS.givenSkills : WEIGHTS.foundSkills
  const aim =
    Math.max(contextChars * AIM - stable.length, contextChars * FOR_TASK) + skillsPart(given, scrubPii, 0).wants
  const text = paragraphs(
    stable,
    writeParts([skillsPart(skills, scrubPii, weight), decisions, history], Math.min(aim, room)),
  )
  return { text, skills: idsOf(skills), rules: rules.tally, decisions: decisions.tally, history: history.tally }
}

/** Identity, project and rules, and the room that they leave. They are sized by all that the team knows, never by what one task needs of it. */
function stablePart(
  { squad, agent, identity = true, agentFile = PATHS.team, leastChars = 0, ...options }: BriefOptions,
  decisions: readonly Memory[],
  knowledge: number,
): { text: string; rules: RulesSection; room: number } {
  const { contextChars } = squad.memory
  const all = writeRules(decisions, rulesShare(squad), squad.hooks)
  const maxChars = Math.max(options.maxChars ?? contextChars, leastChars && leastChars + all.text.length)
  const forRules = leastChars > 0 ? maxChars : Math.floor(maxChars * (1 - FOR_TASK))
  const rules = all.text.length <= forRules ? all : writeRules(decisions, forRules, squad.hooks)
  const write = (total: number): string => {
    const left = total - rules.text.length - GAP
    const about = identity ? identityParts(squad, agent, agentFile) : []
    return paragraphs(writeParts(about, left - Math.min(knowledge, left / 2)), rules.text)
  }
  const usual = write(contextChars)
  const text = usual.length + Math.min(knowledge, contextChars * SQUEEZED) <= maxChars ? usual : write(maxChars)
  return { text, rules, room: maxChars - text.length - GAP }
}

/** Each part gets enough to say where the rest of it is. What one leaves unused goes to the next. */
function writeParts(all: readonly Part[], maxChars: number): string {
  const parts = all.filter(({ wants }) => wants > 0)
  const total = Math.floor(maxChars) - GAP * (parts.length - 1)
  const least = share(
    total,
    parts.map(({ wants }) => ({ weight: 1, wants: Math.min(wants, MIN_PART_CHARS) })),
  )
  const more = share(
    least.reduce((left, size) => left - size, total),
    parts.map(({ weight, wants }, index) => ({ weight, wants: wants - (least[index] ?? 0) })),
  )
  let spare = 0
  const written = parts.map((part, index) => {
    const room = (least[index] ?? 0) + (more[index] ?? 0) + spare
    const text = shorten(part.write(room), room)
    spare = room - text.length
    return text
  })
  return paragraphs(...written)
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

function skillsPart(skills: readonly Skill[], scrubPii: boolean, weight: number): Part {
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
  return { weight, wants, write }
}

function memoryPart(
  title: string,
  weight: number,
  memories: readonly Memory[],
  folder: string,
  reading: Reading & { scrubPii: boolean },
): Part & { tally: Tally } {
  const ranked = rankEntries(memories, reading)
  const { wants, select } = digest(memories, ranked, reading)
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
    const { text, shown, omitted, shortened } = select(max - frame)
    Object.assign(tally, { shown, omitted })
    return section(title, text, note(omitted, shortened))
  }
  return { weight, wants: memories.length > 0 ? frame + wants : 0, write, tally }
}
