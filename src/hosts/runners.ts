import { workers, type Agent } from '../model'
import type { Runner } from '../runtime/ports'
import { SquadError, unique } from '../text'
import { runningHost } from './choice'
import { createCommandRunner } from './command/runner'
import type { Host } from './host'
import type { Launch } from './launch'

/** For what starts no agent, and so needs none installed. */
export function noRunner(error: Error): Runner {
  return {
    host: 'none',
    can: { loadAgent: false, resume: false, beReadOnly: false, pickModels: false, reportUsage: false },
    invoke: () => Promise.reject(error),
  }
}

/** A member's host that is missing is found here, before any token is spent. One that only the coordinator has may never be asked for. */
export async function openRunners(launch: Omit<Launch, 'command'>): Promise<(agent: Agent) => Runner> {
  const { squad } = launch
  const main = runningHost(squad)
  const needed = workers(squad).map(agent => runningHost(squad, agent))
  const open = async (host: Host | undefined): Promise<Runner> => {
    const command = host === main ? squad.run.agentCmd : undefined
    if (host?.unattended) return host.unattended.openRunner({ ...launch, command })
    if (command) return createCommandRunner({ ...launch, command })
    throw new SquadError(
      "None of this team's hosts can work unattended.",
      'Set run.host or run.agentCmd, or give --host.',
    )
  }
  const runners = new Map<Host | undefined, Runner>()
  for (const host of unique([...needed, main, ...squad.agents.map(agent => runningHost(squad, agent))])) {
    const runner = await open(host).catch((error: unknown) => {
      if (needed.includes(host) || !(error instanceof SquadError)) throw error
      return noRunner(error)
    })
    runners.set(host, runner)
  }
  return agent => runners.get(runningHost(squad, agent)) as Runner
}
