import { pinnedModel, workers, type Agent, type Squad } from '../../model'
import { clip, idsOf } from '../../text'
import type { ClientSupport } from '../host'

const CLIENTS = ['Copilot CLI', 'VS Code', 'JetBrains', 'GitHub.com'] as const

/** What this team can do on each Copilot client. */
export function clientSupport(squad: Squad): ClientSupport[] {
  const who = (test: (agent: Agent) => unknown): string => clip(idsOf(workers(squad).filter(test)).join(', '), 30)
  const pinned = who(pinnedModel)
  const limited = who(agent => agent.tools)
  const served = who(agent => Object.keys(agent.mcpServers).length > 0)
  const inline = squad.coordinator.delegateOnly
    ? 'none: with delegateOnly, choose a member yourself'
    : 'the coordinator does the work as each member'

  // One entry for each client, in the order of CLIENTS.
  const features: Record<string, false | '' | readonly [string, string, string, string]> = {
    delegation: [
      'in parallel, in the background',
      'in parallel; each batch blocks',
      `limited; without it, ${inline}`,
      inline,
    ],
    modelTiers: [
      'chosen for each task',
      "chosen for each task; one that costs more than the session's fails",
      "no: the session's model",
      "no: the session's model",
    ],
    pinnedModels: pinned && [
      `yes (${pinned})`,
      "if the editor knows the id; one that costs more than the session's fails",
      'if the editor knows the id',
      'when that member is chosen',
    ],
    toolLimits: limited && [
      `enforced (${limited})`,
      'when the member is started by name',
      'when that member is chosen',
      'when that member is chosen',
    ],
    mcpServers: served && [
      `started (${served})`,
      'no: set them up in the editor',
      'no: set them up in the editor',
      'when that member is chosen',
    ],
    skills: squad.skills.length > 0 && ['found, and preloaded', 'found', 'read as files', 'found'],
    memory: [
      squad.hooks.memory ? 'briefed for each task if squadkit is installed; written' : 'read and written',
      'read; written once you allow edits',
      'read; written once you allow edits',
      'read; written in the pull request',
    ],
  }
  return CLIENTS.map((client, index) => ({
    client,
    tested: client === 'Copilot CLI',
    features: Object.fromEntries(
      Object.entries(features).flatMap(([feature, support]) => (support ? [[feature, support[index] ?? '']] : [])),
    ),
  }))
}
