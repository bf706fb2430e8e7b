import type { Context } from '../config/context'
import type { ConfigPath } from '../config/problems'
import { hostedName, type Agent, type Squad } from '../model'

/** The key that gives an agent its name in the hosts. */
export function namePath(agent: Agent): ConfigPath {
  return hostedName(agent) === agent.id ? ['agents', agent.id] : ['agents', agent.id, 'copilotName']
}

export function ensureNotReserved(
  { report }: Context,
  { agents }: Squad,
  host: string,
  names: readonly string[],
): void {
  for (const agent of agents.filter(one => names.includes(hostedName(one).toLowerCase()))) {
    const hint = `Choose another id, or keep it and add \`copilotName: '${agent.id}-agent'\`.`
    report(namePath(agent), `"${hostedName(agent)}" is taken in ${host}, so this agent would never load.`, hint, {
      key: hostedName(agent) === agent.id,
    })
  }
}
