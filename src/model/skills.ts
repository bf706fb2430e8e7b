import { hasPhrase, listField, oneLine, readFrontmatter, textField, toWords, unique } from '../text'
import type { Agent, Skill, Task } from './squad'

const APPLIES_FROM = 0.5

/** Words of a skill's name that say nothing of its subject. */
const FILLER = new Set(
  'a an and are as at be by for from how in is it of on or the to use with general skill pattern patterns convention conventions'.split(
    ' ',
  ),
)

export interface SkillMatch {
  skill: Skill
  score: number
}

/** The skills that apply to a task: the agent's own, then the others by score. */
export function matchSkills(skills: readonly Skill[], agent: Agent | undefined, task: Task): SkillMatch[] {
  const isOwn = ({ skill }: SkillMatch): boolean => agent?.skills.includes(skill.id) ?? false
  return skills
    .map(skill => ({ skill, score: scoreSkill(skill, agent, task) }))
    .filter(match => isOwn(match) || match.score >= APPLIES_FROM)
    .sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)) || b.score - a.score)
}

/** `min(0.5 x trigger hits, 0.7)`, plus 0.3 for a role match. */
export function scoreSkill(skill: Skill, agent: Agent | undefined, task: Task): number {
  const words = toWords([task.title, task.body ?? '', ...(task.labels ?? [])].join('\n'))
  const hits = triggersOf(skill).filter(trigger => hasPhrase(trigger, words)).length
  const suits = agent && skill.roles.some(role => [agent.role, agent.id].some(text => hasPhrase(role, toWords(text))))
  return (Math.min(5 * hits, 7) + (suits ? 3 : 0)) / 10
}

/** Reads a `SKILL.md` as agents and people write them: the frontmatter may be missing or broken. */
export function parseSkill(id: string, text: string): Skill {
  const { data, body } = readFrontmatter(text)
  const heading = /^#+ +(.+)$/m.exec(body)?.[1]
  return {
    id,
    description: textField(data.description) ?? oneLine(heading ?? id),
    content: body.trim(),
    triggers: listField(data.triggers),
    roles: listField(data.roles),
    domain: listField(data.domain).join(', ') || undefined,
    tools: [],
  }
}

export function triggersOf({ id, domain = '', triggers }: Skill): string[] {
  if (triggers.length > 0) return unique(triggers.map(trigger => trigger.toLowerCase()))
  return unique(toWords(`${id} ${domain}`).split(' ')).filter(word => word && !FILLER.has(word))
}
