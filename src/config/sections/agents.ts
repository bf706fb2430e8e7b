import {
  CAPABILITY_LEVELS,
  CLOUD_AGENT,
  EFFORTS,
  isBuiltIn,
  STATUSES,
  type Agent,
  type CapabilityLevel,
  type Effort,
  type RunnerId,
  type Status,
  type ToolAlias,
} from '../../model'
import { given, idsOf, isData, nearest, oneLine, suggest, unique } from '../../text'
import { choice, either, filledList, line, list, object, oneOrMany, orFalse, record, text } from '../checks'
import { reportClashes, type Context } from '../context'
import { lines, prose, type AnyText, type Prose } from '../values'
import { budgetSchema, resolveBudget, type BudgetConfig } from './budget'
import { resolveCharter } from './charter'
import { runnerSchema } from './hosts'
import { mcpServerSchema, resolveMcpServers, type McpServerConfig } from './mcp'
import { modelSchema, resolveModel, type ModelConfig, type ModelName } from './models'

export interface AgentConfig<SkillId extends string = string> {
  /** The job title. Casting, skills and model choice go by it. Required, unless a preset gives it. */
  role?: string
  /** What people call the agent. In array form its slug is also the id. @default a character from `casting` */
  name?: string
  /** When to use this agent. A host shows it in its agent list. @default the name and role */
  description?: string
  /** The agent's standing instructions. Frontmatter in it supplies a missing `description` or `tools`. @default none */
  charter?: Prose
  /** What the agent knows well. @default [] */
  expertise?: readonly string[]
  /** How the agent works. @default none */
  style?: string
  /** How the agent speaks. @default none */
  voice?: string
  /** What the agent can do, and how well. @default [] */
  capabilities?: readonly (string | CapabilityConfig)[]
  /** Globs. A task that names a path under one is routed to this agent. @default [] */
  owns?: readonly string[]
  /** Skills that apply to every task of this agent: the config's, or the repository's own. @default [] */
  skills?: readonly SkillId[]
  /** The only tools that the agent may use; `server/tool` for MCP. Must not be empty. @default every tool */
  tools?: readonly (ToolAlias | AnyText)[]
  /** MCP servers for this agent, by name. `false` drops a preset's. @default {} */
  mcpServers?: Readonly<Record<string, McpServerConfig | false>>
  /** The host that runs this agent unattended. @default `run.host` */
  host?: RunnerId
  /** A model id, a tier, `auto`, or a preference with fallbacks. @default `defaults.model` */
  model?: ModelName | ModelConfig
  /** How hard the model thinks. @default `defaults.reasoningEffort` */
  reasoningEffort?: Effort
  /** Token limits, field by field over the defaults. @default `defaults.budget` */
  budget?: BudgetConfig
  /** Only active agents get work. The others keep their name and history. @default 'active' */
  status?: Status
  /** The id or ids that this agent had. Its name and history come along. @default none */
  renamedFrom?: string | readonly string[]
  /** The agent's name in every host, for an id that is taken, such as `research`. @default the id */
  copilotName?: string
}

export interface CapabilityConfig {
  /** The capability. Required. */
  name: string
  /** How good the agent is at it. @default none */
  level?: CapabilityLevel
}

export const agentSchema = object<AgentConfig>({
  role: line,
  name: line,
  description: text,
  charter: prose,
  expertise: lines,
  style: text,
  voice: text,
  capabilities: list(
    either(isData, object<CapabilityConfig>({ name: line, level: choice(CAPABILITY_LEVELS) }, 'name'), line),
  ),
  owns: lines,
  skills: lines,
  tools: filledList(line, 'An agent with no tools can do nothing. Leave `tools` out to allow every tool.'),
  mcpServers: record(orFalse(mcpServerSchema)),
  host: runnerSchema,
  model: modelSchema,
  reasoningEffort: choice(EFFORTS),
  budget: budgetSchema,
  status: choice(STATUSES),
  renamedFrom: oneOrMany(line),
  copilotName: line,
})

/** An agent before casting. */
export type Uncast = Omit<Agent, 'name'> & { name?: string }

const BUILT_IN_AGENTS: Record<string, AgentConfig> = {
  scribe: {
    name: 'Scribe',
    role: 'Session logger',
    description: "Files the team's decisions and logs the session.",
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
    if (id === CLOUD_AGENT) {
      const hint = `Rules can route to "${id}" without it.`
      report(['agents', id], "is GitHub's cloud agent, which cannot be configured here.", hint, { key: true })
    }
    return !isBuiltIn(id)
  })
  if (declared.length === 0) {
    const hint = "Add one, such as `agents: { dev: { role: 'Developer' } }`, or extend a preset."
    report(['agents'], 'a team needs at least one agent.', hint)
  }
  const builtIn = Object.entries(BUILT_IN_AGENTS).map(([id, agent]): [string, AgentConfig] => [
    id,
    { ...agent, ...given(config.agents[id] ?? {}) },
  ])
  const agents = [...declared, ...builtIn].map(([id, agent]) => resolveAgent(context, id, agent))
  ensureRenames(context, agents)
  return agents
}

function resolveAgent(context: Context, id: string, agent: AgentConfig): Uncast {
  const { config, report } = context
  const path = ['agents', id]
  if (agent.role === undefined) report([...path, 'role'], 'is missing.', missingRoleHint(context, id))
  const { charter, description, tools } = resolveCharter(context, id, agent)
  return {
    id,
    name: agent.name && oneLine(agent.name),
    copilotName: agent.copilotName ?? id,
    role: oneLine(agent.role ?? ''),
    description,
    charter,
    expertise: [...(agent.expertise ?? [])],
    style: agent.style,
    voice: agent.voice,
    capabilities: (agent.capabilities ?? []).map(capability =>
      typeof capability === 'string' ? { name: capability } : capability,
    ),
    owns: [...(agent.owns ?? [])],
    ...resolveOwnSkills(context, id, agent.skills ?? []),
    tools,
    mcpServers: resolveMcpServers(context, [...path, 'mcpServers'], agent.mcpServers ?? {}),
    host: agent.host,
    model: resolveModel(agent.model ?? config.defaults?.model),
    reasoningEffort: agent.reasoningEffort ?? config.defaults?.reasoningEffort,
    budget: resolveBudget(agent.budget, config.defaults?.budget),
    status: agent.status ?? 'active',
    renamedFrom: [agent.renamedFrom ?? []].flat(),
  }
}

function resolveOwnSkills(
  { config, disk, report }: Context,
  id: string,
  references: readonly string[],
): Pick<Agent, 'skills' | 'skillPaths'> {
  const ids = Object.keys(config.skills)
  const paths = new Map<string, string>()
  const skills = references.flatMap((reference, index) => {
    const declared =
      ids.find(known => known === reference) ??
      ids.find(known => known.toLowerCase() === reference.toLowerCase().replaceAll(' ', '-'))
    const found = declared ? undefined : disk?.findSkill(reference)
    if (found) paths.set(found.id, found.path)
    else if (!declared) {
      const hint = suggest(reference, ids) ?? 'Declare it under `skills`, or name one that the repository has.'
      report(['agents', id, 'skills', index], `there is no skill "${reference}".`, hint)
    }
    return declared ?? found?.id ?? []
  })
  return { skills: unique(skills), skillPaths: paths.size > 0 ? Object.fromEntries(paths) : undefined }
}

/** An agent with no role is often a misspelt override of a preset's agent. */
function missingRoleHint({ config }: Context, id: string): string {
  const meant = nearest(
    id,
    [...Object.keys(config.agents), ...Object.keys(BUILT_IN_AGENTS)].filter(other => other !== id),
  )
  return meant ? `Add one, or did you mean "${meant}"?` : "Add one, such as `role: 'Backend'`."
}

function ensureRenames({ report }: Context, agents: readonly Uncast[]): void {
  const ids = new Set(idsOf(agents))
  const renames = agents.flatMap(({ id, renamedFrom }) =>
    renamedFrom.map(old => ({ old, path: ['agents', id, 'renamedFrom'] })),
  )
  for (const { old, path } of renames) {
    if (ids.has(old)) {
      const hint = `Remove that agent (\`${old}: false\` for a preset's), or this key.`
      report(path, `"${old}" is still on the team, and would lose its history.`, hint)
    }
  }
  reportClashes(
    renames,
    ({ old }) => old.toLowerCase(),
    ({ old, path }) => report(path, `two agents claim the history of "${old}".`, 'Keep one.'),
  )
}
