import { bullets, clip, code, oneLine, paragraphs, plain } from '../text'
import type { Agent, Squad } from './squad'

const PURPOSE = /^(?:[-*] )?\*\*(?:expertise|scope|focus|I handle):?\*\*:?(.+)/im
const FIRST_PROSE = /^(?:> )?(\p{L}.*)/mu

/** Who an agent is: the same text in its charter file, its agent file and its brief. */
export function describeAgent(agent: Agent): string {
  return paragraphs(describeProfile(agent), agent.charter)
}

/** What the config says of an agent besides its charter. */
export function describeProfile(agent: Agent): string {
  const list = (title: string, items: string[]): string | false =>
    items.length > 0 && `**${title}:** ${items.join(', ')}`
  return paragraphs(
    agent.description && !agent.charter?.includes(agent.description) && plain(agent.description),
    bullets(
      list('Expertise', agent.expertise.map(plain)),
      list(
        'Capabilities',
        agent.capabilities.map(({ name, level }) => plain(name) + (level ? ` (${level})` : '')),
      ),
      list('Owns', agent.owns.map(code)),
      agent.style && `**Style:** ${plain(agent.style)}`,
      agent.voice && `**Voice:** ${plain(agent.voice)}`,
    ),
  )
}

/** What an agent is for. If the config does not say, then the line of its charter that does, or else the first. */
export function purposeOf({ description, expertise, capabilities, charter = '' }: Agent): string {
  const skills = [...expertise, ...capabilities.map(({ name }) => name)].join(', ')
  const stated = [description, skills].filter(Boolean).join('; ')
  return oneLine(stated || ((PURPOSE.exec(charter) ?? FIRST_PROSE.exec(charter))?.[1] ?? ''))
}

/** One line by which to choose an agent. */
export function summarizeAgent(agent: Agent): string {
  const { id, role, owns } = agent
  const about = [purposeOf(agent), owns.length > 0 && `Owns ${owns.join(', ')}`].filter(Boolean)
  return clip(oneLine(`${id} (${role}) ${about.join('; ')}`), 240)
}

export function introduceAgent({ team }: Squad, agent: Agent): string {
  return `You are ${plain(agent.name)} (${plain(agent.role)}) on the team ${plain(team.name)}.`
}

export function describeProject({ team }: Squad): string {
  return paragraphs(team.description && plain(team.description), team.projectContext)
}
