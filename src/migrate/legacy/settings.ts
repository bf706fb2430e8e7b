import type { AgentConfig } from '../../config/sections/agents'
import type { DefaultsConfig } from '../../config/sections/defaults'
import { isData, own, textField, type Data } from '../../text'
import type { Report } from '../notes'
import type { Finder } from './references'
import { openJson, type Tree } from './tree'

/** Each of our keys, with the original's for the team and for single agents. */
const CARRIED = [
  ['model', 'defaultModel', 'agentModelOverrides'],
  ['reasoningEffort', 'defaultReasoningEffort', 'agentReasoningEffortOverrides'],
] as const

const STATE = `squadkit keeps memory in the checkout`
const HOSTS = 'squadkit builds for Copilot alone'
const REASONS: Record<string, string> = {
  version: "the number of the original's format",
  clients: HOSTS,
  claudePlugin: HOSTS,
  claudeHooks: HOSTS,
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
    .filter(([key]) => !CARRIED.some(([, ...keys]) => keys.some(other => other === key)))
    .map(([key, value]) => {
      const shown = key === 'clients' ? `${key} ${JSON.stringify(value)}` : key
      return `${shown} (${own(REASONS, key) ?? 'squadkit has no such setting'})`
    })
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
