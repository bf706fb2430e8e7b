import { buildBrief, type Brief } from '../memory/brief'
import { findAgent, memberFinder, readTask } from '../model'
import { layoutOf } from '../targets'
import { idsOf, SquadError, suggest } from '../text'
import { useProject, type AppRequest } from './wiring/request'

/** The brief that an agent would get for a task. */
export async function context(
  request: AppRequest & { agent: string; task: string },
): Promise<Omit<Brief, 'rules'> & { ok: true; agent: string; chars: number; detail: Pick<Brief, 'rules'> }> {
  const { root, squad } = await useProject(request)
  const agent = findAgent(squad, request.agent)
  if (!agent) {
    const problem = memberFinder(squad)(request.agent)
      ? `"${request.agent}" has no charter or history, and so no brief.`
      : `The team has no agent "${request.agent}".`
    const ids = idsOf(squad.agents)
    throw new SquadError(problem, suggest(request.agent, ids))
  }
  // The line break that ends the output counts too.
  const maxChars = squad.memory.contextChars - 1
  const task = readTask(request.task)
  const { rules, ...brief } = buildBrief({
    root,
    squad,
    agent,
    task,
    maxChars,
    agentFile: layoutOf(squad).agentFile(agent),
  })
  return { ok: true, agent: agent.id, chars: brief.text.length, ...brief, detail: { rules } }
}
