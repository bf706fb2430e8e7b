import { isToolName, MODEL_IDS, RESERVED_AGENT_NAMES, TOOL_ALIASES } from '../../hosts/copilot/facts'
import { isBuiltIn } from '../../model/members'
import { isModelId } from '../../model/models'
import type { Agent, ModelPreference, Squad } from '../../model/squad'
import { isOneOf } from '../../model/vocabulary'
import { nearest, oneLine, suggest, unique } from '../../text/strings'
import { reportClashes, type Context } from '../context'
import type { ConfigPath } from '../problems'
import { resolveBudget } from '../resolve/running'
import type { AgentConfig } from '../types'
import { resolveMcpServers } from './mcp'

/** An agent before casting. */
export type Uncast = Omit<Agent, 'name'> & { name?: string }

const BUILT_IN_AGENTS: Record<string, AgentConfig> = {
  scribe: {
    name: 'Scribe',
    role: 'Session logger',
    description: "Files the team's decisions and logs the session, after each batch of work.",
    model: 'fast',
  },
  ralph: {
    name: 'Ralph',
    role: 'Work monitor',
    description: 'Reviews the open issues and pull requests, and says who should do what next.',
    model: 'fast',
  },
}

export function resolveAgents(context: Context): Uncast[] {
  const { config, report } = context
  const declared = Object.entries(config.agents).filter(([id]) => {
    if (id === 'coordinator')
      report(['agents', id], 'is built in.', 'Configure it with the top-level `coordinator` key.', { key: true })
    if (id === 'copilot')
      report(
        ['agents', id],
        "is GitHub's cloud agent, which cannot be configured here.",
        'Rules can route to "copilot" without it.',
        { key: true },
      )
    return !isBuiltIn(id)
  })
  if (declared.length === 0)
    report(
      ['agents'],
      'a team needs at least one agent.',
      "Add one, such as `agents: { dev: { role: 'Developer' } }`, or extend a preset.",
    )
  const builtIn = Object.entries(BUILT_IN_AGENTS).map(([id, agent]): [string, AgentConfig] => {
    const overrides = Object.entries(config.agents[id] ?? {}).filter(([, value]) => value !== undefined)
    return [id, { ...agent, ...Object.fromEntries(overrides) }]
  })
  const agents = [...declared, ...builtIn].map(([id, agent]) => resolveAgent(context, id, agent))
  ensureCopilotNames(context, agents)
  ensureRenames(context, agents)
  return agents
}

export function resolveDefaults(context: Context): Squad['defaults'] {
  const { model, reasoningEffort, budget } = context.config.defaults ?? {}
  return { model: resolveModel(context, model, ['defaults', 'model']), reasoningEffort, budget: resolveBudget(budget) }
}

function resolveAgent(context: Context, id: string, agent: AgentConfig): Uncast {
  const { config, report } = context
  const path = ['agents', id]
  if (agent.role === undefined) report([...path, 'role'], 'is missing.', missingRoleHint(context, id))
  for (const [index, tool] of (agent.tools ?? []).entries()) {
    if (isToolName(tool)) continue
    report(
      [...path, 'tools', index],
      `Copilot has no tool "${tool}".`,
      `${suggest(tool, TOOL_ALIASES)} Write an MCP tool as "server/tool".`,
    )
  }
  const skills = (agent.skills ?? []).flatMap((skill, index) => {
    const ids = Object.keys(config.skills)
    const found =
      ids.find(known => known === skill) ??
      ids.find(known => known.toLowerCase() === skill.toLowerCase().replaceAll(' ', '-'))
    if (!found)
      report(
        [...path, 'skills', index],
        `there is no skill "${skill}".`,
        suggest(skill, ids) ?? 'Declare it under `skills`.',
      )
    return found ?? []
  })
  return {
    id,
    name: agent.name && oneLine(agent.name),
    copilotName: agent.copilotName ?? id,
    role: oneLine(agent.role ?? ''),
    description: agent.description?.trim(),
    charter: (agent.charter as string | undefined) || undefined,
    expertise: [...(agent.expertise ?? [])],
    style: agent.style,
    voice: agent.voice,
    capabilities: (agent.capabilities ?? []).map(capability =>
      typeof capability === 'string' ? { name: capability } : capability,
    ),
    owns: [...(agent.owns ?? [])],
    skills: unique(skills),
    tools: agent.tools && unique(agent.tools),
    mcpServers: resolveMcpServers(context, [...path, 'mcpServers'], agent.mcpServers ?? {}),
    model: agent.model ? resolveModel(context, agent.model, [...path, 'model']) : resolveDefaults(context).model,
    reasoningEffort: agent.reasoningEffort ?? config.defaults?.reasoningEffort,
    budget: resolveBudget(agent.budget, config.defaults?.budget),
    status: agent.status ?? 'active',
    renamedFrom: [agent.renamedFrom ?? []].flat(),
  }
}

/** An agent with no role is often a misspelt override of a preset's agent. */
function missingRoleHint({ config }: Context, id: string): string {
  const meant = nearest(
    id,
    [...Object.keys(config.agents), ...Object.keys(BUILT_IN_AGENTS)].filter(other => other !== id),
  )
  return meant ? `Add one, or did you mean "${meant}"?` : "Add one, such as `role: 'Backend'`."
}

function resolveModel({ report }: Context, model: AgentConfig['model'] = 'auto', path: ConfigPath): ModelPreference {
  const { preferred, fallback = [], rationale } = typeof model === 'string' ? { preferred: model } : model
  const preference = { preferred, fallback: [fallback].flat(), rationale }
  // Ids come and go, so only one that differs from a known id in its spelling, not its version, is worth a warning.
  const family = (id: string): string => id.replace(/-?[\d.]+/g, '')
  const digits = (id: string): string => id.replace(/\D/g, '')
  for (const id of [preferred, ...preference.fallback]) {
    if (!isModelId(id) || isOneOf(MODEL_IDS, id)) continue
    const meant = nearest(
      id,
      MODEL_IDS.filter(known => digits(known) === digits(id)),
    )
    if (meant && family(meant).length - family(id).length < 3 && family(id).length - family(meant).length < 3) {
      report(path, `Copilot lists no model "${id}".`, `Did you mean "${meant}"?`, { warning: true })
    }
  }
  return preference
}

function ensureCopilotNames({ report }: Context, agents: readonly Uncast[]): void {
  const pathOf = ({ id, copilotName }: Uncast): ConfigPath =>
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
      report(
        pathOf(blamed),
        `${first.id} and ${agent.id} would both be "${agent.copilotName}" in Copilot.`,
        'Choose another name.',
      )
    },
  )
}

function ensureRenames({ report }: Context, agents: readonly Uncast[]): void {
  const ids = new Set(agents.map(({ id }) => id))
  const renames = agents.flatMap(({ id, renamedFrom }) =>
    renamedFrom.map(old => ({ old, path: ['agents', id, 'renamedFrom'] })),
  )
  for (const { old, path } of renames) {
    if (ids.has(old))
      report(
        path,
        `"${old}" is still on the team, and would lose its history.`,
        `Remove that agent (\`${old}: false\` for a preset's), or this key.`,
      )
  }
  reportClashes(
    renames,
    ({ old }) => old.toLowerCase(),
    ({ old, path }) => report(path, `two agents claim the history of "${old}".`, 'Keep one.'),
  )
}
