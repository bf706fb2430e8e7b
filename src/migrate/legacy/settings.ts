import type { AgentConfig } from '../../config/sections/agents'
import type { DefaultsConfig } from '../../config/sections/defaults'
import { HOST_IDS, isOneOf, type HostId } from '../../model'
import { isData, listField, unique, own, textField, type Data } from '../../text'
import type { Report } from '../notes'
import type { Finder } from './references'
import { openJson, type Tree } from './tree'

/** Each of our keys, with the original's for the team and for single agents. */
const CARRIED = [
  ['model', 'defaultModel', 'agentModelOverrides'],
  ['reasoningEffort', 'defaultReasoningEffort', 'agentReasoningEffortOverrides'],
] as const

const STATE = `squadkit keeps memory in the checkout`
const REASONS: Record<string, string> = {
  version: "the number of the original's format",
  claudePlugin: 'squadkit writes plain files for Claude Code',
  claudeHooks: 'the hooks follow `hooks` in the config',
  stateBackend: STATE,
  stateLocation: STATE,
  projectKey: STATE,
  teamRoot: 'only the team in this project was read',
  economyMode: "set `defaults.model: 'fast'` to spend less",
}

export function readSettings(tree: Tree): Data {
  const settings = openJson(tree, 'config.json')
  return isData(settings) ? settings : {}
}

/** Those of its `clients` that squadkit builds for. Undefined if that is the default. */
export function hostsOf(tree: Tree): HostId[] | undefined {
  const hosts = unique(listField(readSettings(tree).clients)).filter(id => isOneOf(HOST_IDS, id))
  return hosts.some(id => id !== 'copilot') ? hosts : undefined
}

/** Gives the agents their values from `config.json`, which the original put before a charter's. Returns the team's. */
export function applySettings(
  tree: Tree,
  agents: Record<string, AgentConfig>,
  find: Finder,
  report: Report,
): DefaultsConfig {
  const settings = readSettings(tree)
  const defaults: Data = {}
  const left = Object.entries(settings)
    .filter(([key]) => key !== 'clients' && !CARRIED.some(([, ...keys]) => keys.some(other => other === key)))
    .map(([key]) => `${key} (${own(REASONS, key) ?? 'squadkit has no such setting'})`)
  for (const client of listField(settings.clients).filter(id => !isOneOf(HOST_IDS, id)))
    left.push(`the client ${client} (squadkit does not build for it)`)
  for (const [key, forTeam, forAgents] of CARRIED) {
    // An effort of "auto" is the model's own, which is what no effort means here.
    const valueOf = (value: unknown): string | undefined =>
      key === 'reasoningEffort' && value === 'auto' ? undefined : textField(value)
    if (valueOf(settings[forTeam])) defaults[key] = valueOf(settings[forTeam])
    const overrides = settings[forAgents]
    for (const [name, value] of Object.entries(isData(overrides) ? overrides : {})) {
      const [id = ''] = find(name).ids
      if (!Object.hasOwn(agents, id) && id !== 'scribe' && id !== 'ralph')
        left.push(`${forAgents}.${name} (no such agent)`)
      else if (valueOf(value)) agents[id] = { ...agents[id], [key]: valueOf(value) }
    }
  }
  if (left.length > 0)
    report(
      `${tree.folder}/config.json`,
      `squadkit does not read this file. Left out of the config: ${left.join('; ')}.`,
    )
  return defaults
}
