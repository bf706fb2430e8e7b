import { activeAgents, type Agent, type Squad } from '../model'
import { unique } from '../text'
import type { Host } from './host'
import { DEFAULT_HOST, HOSTS } from './list'

// Which hosts a team has, and which one runs an agent.

/** Those that it is built for. */
export function builtHosts({ hosts }: Pick<Squad, 'hosts'>): Host[] {
  return hosts.map(id => HOSTS[id])
}

/** The one that messages send people to. */
export function firstHost(squad: Pick<Squad, 'hosts'>): Host {
  return builtHosts(squad)[0] ?? DEFAULT_HOST
}

/** The host that runs an agent unattended, or with no agent, the team. Undefined for a custom command, or if no host can. */
export function runningHost(squad: Squad, agent?: Agent): Host | undefined {
  const { agentCmd } = squad.run
  const id = agent?.host ?? squad.run.host
  if (id) return HOSTS[id]
  // Without `run.host`, any other program speaks the custom protocol, also if it is a host's.
  if (agentCmd) return DEFAULT_HOST.unattended?.isStartedBy(agentCmd) ? DEFAULT_HOST : undefined
  return builtHosts(squad).find(({ unattended }) => unattended)
}

export function runningHosts(squad: Squad): Host[] {
  return unique([undefined, ...activeAgents(squad)].flatMap(agent => runningHost(squad, agent) ?? []))
}

/** Those that it is built for, and those that the config names only for runs. */
export function namedHosts(squad: Squad): Host[] {
  return unique([...builtHosts(squad), ...runningHosts(squad)])
}

/** Those that a CI job has to provide. A custom command that names one's program, as `copilot -p {prompt}` does, needs it too. */
export function hostsOnActions(squad: Squad): Host[] {
  const { agentCmd = [] } = squad.run
  const named = namedHosts(squad)
    .concat(DEFAULT_HOST)
    .filter(({ unattended, id }) => unattended && agentCmd.some(word => word.toLowerCase().includes(id)))
  return unique([...runningHosts(squad), ...named])
}
