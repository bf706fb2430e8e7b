import { readSkills } from '../memory/skills'
import { assignTask, memberFinder, readTask, type Route } from '../model'
import { useProject, type AppRequest } from './wiring/request'

export interface Routed extends Pick<Route, 'agents' | 'reason' | 'tier'> {
  ok: true
  skills: string[]
  model: string | null
  detail: { names: (string | undefined)[]; modelReason?: string }
}

/** Who would get a task, with which skills and model, and why. */
export async function route(request: AppRequest & { task: string; labels?: string[] }): Promise<Routed> {
  const { root, squad } = await useProject(request)
  const task = { ...readTask(request.task), labels: request.labels }
  const { agents, reason, tier, skills, model } = assignTask(squad, task, readSkills(root, squad))
  const find = memberFinder(squad)
  const detail = { names: agents.map(id => find(id)?.name), modelReason: model?.reason }
  const chosen = model?.chain[0] ?? null
  return { ok: true, agents, reason, tier, skills: skills.map(({ skill }) => skill.id), model: chosen, detail }
}
