import { reportClashes, type Context } from '../../config/context'
import type { ConfigPath } from '../../config/problems'
import {
  isModelId,
  isOneOf,
  isToolName,
  TOOL_ALIASES,
  type Agent,
  type ModelPreference,
  type Skill,
  type Squad,
} from '../../model'
import { nearest, suggest } from '../../text'
import { MAX_SKILL_DESCRIPTION_CHARS, MODEL_IDS, RESERVED_AGENT_NAMES } from './facts'

/** Reports what Copilot would drop in silence. */
export function checkCopilotConfig(context: Context, squad: Squad): void {
  warnOfMisspeltModels(context, ['defaults', 'model'], squad.defaults.model)
  for (const { id, model } of squad.agents) {
    const written = context.config.agents[id]
    ensureKnownTools(context, ['agents', id, 'tools'], written?.tools ?? [])
    if (written?.model) warnOfMisspeltModels(context, ['agents', id, 'model'], model)
  }
  ensureFreeNames(context, squad.agents)
  ensureShortDescriptions(context, squad.skills)
}

function ensureKnownTools({ report }: Context, path: ConfigPath, tools: readonly string[]): void {
  for (const [index, tool] of tools.entries()) {
    if (isToolName(tool)) continue
    const hint = `${suggest(tool, TOOL_ALIASES)} Write an MCP tool as "server/tool".`
    report([...path, index], `Copilot has no tool "${tool}".`, hint)
  }
}

/** Ids come and go, so only one that differs from a known id in its spelling, not its version, is worth a warning. */
function warnOfMisspeltModels({ report }: Context, path: ConfigPath, { preferred, fallback }: ModelPreference): void {
  const family = (id: string): string => id.replace(/-?[\d.]+/g, '')
  const digits = (id: string): string => id.replace(/\D/g, '')
  for (const id of [preferred, ...fallback]) {
    if (!isModelId(id) || isOneOf(MODEL_IDS, id)) continue
    const sameVersion = MODEL_IDS.filter(known => digits(known) === digits(id))
    const meant = nearest(id, sameVersion)
    if (meant && Math.abs(family(meant).length - family(id).length) < 3)
      report(path, `Copilot lists no model "${id}".`, `Did you mean "${meant}"?`, { warning: true })
  }
}

function ensureFreeNames({ report }: Context, agents: readonly Agent[]): void {
  const pathOf = ({ id, copilotName }: Agent): ConfigPath =>
    copilotName === id ? ['agents', id] : ['agents', id, 'copilotName']
  for (const agent of agents) {
    if (!isOneOf(RESERVED_AGENT_NAMES, agent.copilotName.toLowerCase())) continue
    const hint = `Choose another id, or keep it and add \`copilotName: '${agent.id}-agent'\`.`
    report(pathOf(agent), `"${agent.copilotName}" is taken in Copilot, so this agent would never load.`, hint, {
      key: agent.copilotName === agent.id,
    })
  }
  reportClashes(
    agents,
    agent => agent.copilotName.toLowerCase(),
    (agent, first) => {
      if (agent.id.toLowerCase() === first.id.toLowerCase()) return
      const blamed = agent.copilotName === agent.id ? first : agent
      const message = `${first.id} and ${agent.id} would both be "${agent.copilotName}" in Copilot.`
      report(pathOf(blamed), message, 'Choose another name.')
    },
  )
}

function ensureShortDescriptions({ report }: Context, skills: readonly Skill[]): void {
  const message = `is longer than the ${MAX_SKILL_DESCRIPTION_CHARS} characters that Copilot accepts.`
  for (const { id, description } of skills)
    if (description.length > MAX_SKILL_DESCRIPTION_CHARS)
      report(['skills', id, 'description'], message, 'Move the detail to `content`.')
}
