import { agentOrCoordinator, canChangeFiles, memberFinder, workers } from '../model/members'
import { routeTask, type Route } from '../model/routing'
import type { Squad, Task } from '../model/squad'
import type { Runtime } from '../runtime/ports'
import { performRun } from '../runtime/run/run'
import type { Run } from '../runtime/session/session'
import { SquadError } from '../text/errors'
import { suggest } from '../text/strings'
import { UsageError } from './command'
import { printJson } from './print'
import { onInterrupt } from './runtime'
import { printSession, sessionAsJson } from './session-report'

/** Who does a task that a person gave by hand. */
export function staffTask(
  squad: Squad,
  task: Task,
  chosen: string | undefined,
): Route & { agents: [string, ...string[]] } {
  const find = memberFinder(squad)
  const named = chosen === undefined ? undefined : find(chosen)
  if (chosen !== undefined && !named)
    throw new UsageError(
      `Nobody on the team is called "${chosen}".`,
      suggest(
        chosen,
        workers(squad).map(({ id }) => id),
      ),
    )
  if (named && !named.active) throw new SquadError(`${named.id} is not active.`, 'Choose another agent.')

  const route = routeTask(squad, named ? { ...task, labels: [`squad:${named.id}`] } : task)
  const [owner = '', ...others] = route.agents
  const agent = agentOrCoordinator(squad, owner)
  if (!agent) {
    const who = owner
      ? `This task is for ${find(owner)?.name}, who cannot be run from here`
      : 'No rule matches this task, and routing.fallback is "ask"'
    throw new SquadError(`${who}.`, 'Choose an agent with --agent.')
  }
  if (!canChangeFiles(agent)) {
    throw new SquadError(
      `${agent.id} has no tool that can change a file, so a run could not succeed.`,
      'Choose another agent with --agent, or ask this one in Copilot.',
    )
  }
  return { ...route, agents: [owner, ...others], reason: named ? 'you chose it' : route.reason }
}

export async function performAndReport(runtime: Runtime, run: Run, json: boolean | undefined): Promise<boolean> {
  const { outcome } = await performRun(runtime, run, onInterrupt())
  if (json) printJson({ ok: outcome === 'done', ...sessionAsJson(run, runtime.repository) })
  else printSession(run, runtime.repository)
  return outcome === 'done'
}
