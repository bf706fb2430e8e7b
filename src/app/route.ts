import { modelChooser } from '../hosts/models'
import { recordsIn } from '../memory/records'
import { readSkills } from '../memory/skills'
import { assignTask, memberFinder, readTask, type Fit, type Route } from '../model'
import { useProject, type AppRequest } from './wiring/request'

export interface Routed extends Pick<Route, 'agents' | 'reason' | 'tier' | 'sure' | 'team'> {
  /** False if the rules could not all be tried in time. */
  ok: boolean
  error?: { message: string; hint: string }
  /** Under `best-fit`, the members that suit it most, best first. */
  fits?: Fit[]
  skills: string[]
  model: string | null
  detail: { names: (string | undefined)[]; modelReason?: string }
}

const SHOWN_FITS = 4

/** Who would get a task, with which skills and model, and why. */
export async function route(request: AppRequest & { task: string; labels?: string[] }): Promise<Routed> {
  const { root, squad } = await useProject(request)
  const task = { ...readTask(request.task), labels: request.labels }
  const assigned = assignTask(squad, task, readSkills(root, squad), recordsIn(root, squad), modelChooser(squad))
  const { agents, reason, tier, by, sure, team, skills, model } = assigned
  const fits = assigned.fits?.slice(0, SHOWN_FITS)
  const find = memberFinder(squad)
  const detail = { names: agents.map(id => find(id)?.name), modelReason: model?.reason }
  const chosen = model?.chain[0] ?? null
  const routed = {
    agents,
    reason,
    tier,
    sure,
    fits,
    team,
    skills: skills.map(({ skill }) => skill.id),
    model: chosen,
    detail,
  }
  if (by !== 'timeout') return { ok: true, ...routed }
  const hint = 'Simplify the slow patterns, or say who gets the task: open it with `@<id>`, or label it `squad:<id>`.'
  return { ok: false, ...routed, error: { message: `The task was not routed: ${reason}.`, hint } }
}
