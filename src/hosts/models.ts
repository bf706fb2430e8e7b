import {
  chooseModel,
  isModelId,
  MODEL_TIERS,
  type Agent,
  type ModelChooser,
  type ModelPreference,
  type Squad,
  type Tiers,
} from '../model'
import { firstHost, namedHosts, runningHost } from './choice'
import type { Host } from './host'
import { DEFAULT_HOST, HOSTS } from './list'

// A model id means something only to some hosts. The others get the tier that it is in.

/** The team with this host's tiers, and with no model that is another host's. */
export function asSeenBy(host: Host, squad: Squad): Squad {
  return {
    ...squad,
    models: { tiers: tiersOf(host, squad) },
    agents: squad.agents.map(agent => ({ ...agent, model: preferenceOn(host, squad, agent) })),
  }
}

/** A custom command is told any model. */
export function modelChooser(squad: Squad): ModelChooser {
  return (agent, task, options = {}) => {
    const host = runningHost(squad, agent)
    if (!host) return chooseModel(squad, agent, task, options)
    const { override: asked } = options
    const override = asked && (takesModel(host, squad, agent, asked) ? asked : tierOf(squad, asked))
    const seen = { ...agent, model: preferenceOn(host, squad, agent) }
    return chooseModel({ models: { tiers: tiersOf(host, squad) } }, seen, task, { ...options, override })
  }
}

/** An id that no host is known to have, such as that of the user's own provider, is for the host that runs the agent. */
export function takesModel(host: Host, squad: Squad, agent: Agent, model: string): boolean {
  const has = (one: Host): boolean => one.models.has(model) || Object.values(tiersOf(one, squad)).flat().includes(model)
  if (!isModelId(model) || has(host)) return true
  return host === (runningHost(squad, agent) ?? firstHost(squad)) && ![DEFAULT_HOST, ...namedHosts(squad)].some(has)
}

export function preferenceOn(host: Host, squad: Squad, agent: Agent): ModelPreference {
  const { preferred, fallback } = agent.model
  const taken = [preferred, ...fallback].filter(model => takesModel(host, squad, agent, model))
  const [first = tierOf(squad, preferred), ...rest] = taken
  return { ...agent.model, preferred: first, fallback: rest }
}

function tiersOf(host: Host, { models }: Squad): Tiers {
  return host === DEFAULT_HOST ? models.tiers : (models[host.id] ?? host.models.tiers)
}

/** The cheapest tier that any host has it in, or else `auto`. */
function tierOf(squad: Squad, model: string): string {
  const all = Object.values(HOSTS).map(host => tiersOf(host, squad))
  return MODEL_TIERS.findLast(tier => all.some(tiers => tiers[tier].includes(model))) ?? 'auto'
}
