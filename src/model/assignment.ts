import { cleanText } from '../text'
import type { Records } from './fit'
import { findAgent } from './members'
import { chooseModel, type ModelChoice, type ModelChooser } from './models'
import { routeTask, type Route } from './routing'
import { matchSkills, type SkillMatch } from './skills'
import type { Skill, Squad, Task } from './squad'

export interface Assignment extends Route {
  skills: SkillMatch[]
  /** Left out when the owner is not one of the team's agents. */
  model?: ModelChoice
}

/** Who gets a task, with which skills and which model. */
export function assignTask(
  squad: Squad,
  task: Task,
  skills: readonly Skill[] = squad.skills,
  records?: Records,
  choose: ModelChooser = (...about) => chooseModel(squad, ...about),
): Assignment {
  const route = routeTask(squad, task, records)
  const agent = findAgent(squad, route.agents[0] ?? '')
  const model = agent && choose(agent, task, { tier: route.tier })
  return { ...route, skills: matchSkills(skills, agent, task), model }
}

/** A task as a person types it: the first line is the title. */
export function readTask(text: string): Task {
  const [title = '', ...body] = cleanText(text).trim().split('\n')
  return { title, body: body.join('\n').trim() }
}
