import type { KnownModel, ToolAlias } from '../hosts/copilot/facts'
import type { KnownUniverse } from '../model/universes'
import type {
  CapabilityLevel,
  CeremonyEvent,
  CeremonyKind,
  Confidence,
  Effort,
  Fallback,
  McpType,
  ModelTier,
  OverflowStrategy,
  ParticipantGroup,
  PublishTarget,
  RuleTier,
  SkillSource,
  Status,
} from '../model/vocabulary'
import type { BudgetConfig } from './run-types'

/** Any string, without losing the suggestions beside it. */
export type AnyText = string & {}

/** Text, a file `URL`, or a path that starts with `./` or `../`, from the config or preset that wrote it. */
export type Prose = string | URL

export type ModelId = KnownModel | AnyText

/** A model id, a tier, or `auto` for the tier that fits each task. */
export type ModelName = ModelId | ModelTier | 'auto'

export interface ModelConfig {
  /** The model to try first. Required. */
  preferred: ModelName
  /** What to try when it is unavailable. @default the rest of its tier's chain */
  fallback?: ModelId | ModelTier | readonly (ModelId | ModelTier)[]
  /** Why, for the charter. @default none */
  rationale?: string
}

export interface TeamConfig<Ref extends string = string> {
  /** The team's name. @default 'Squad' */
  name?: string
  /** What the project is, in a sentence. @default none */
  description?: string
  /** What every agent should know: the stack, the commands, the house rules. @default none */
  projectContext?: Prose
  /** Roster order. Members left out follow. @default the order of declaration */
  members?: readonly Ref[]
}

export interface DefaultsConfig {
  /** Stands in for an agent's missing `model`. @default 'auto' */
  model?: ModelName | ModelConfig
  /** Stands in for an agent's missing `reasoningEffort`. @default the model's own */
  reasoningEffort?: Effort
  /** Token limits for agents that have none of their own. @default no limits */
  budget?: BudgetConfig
}

export interface AgentConfig<SkillId extends string = string> {
  /** The job title. Casting, skills and model choice go by it. Required, unless a preset gives it. */
  role?: string
  /** What people call the agent. In array form its slug is also the id. @default a character from `casting` */
  name?: string
  /** When to use this agent. Copilot shows it in its agent list. @default the name and role */
  description?: string
  /** The agent's standing instructions. @default none */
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
  /** Skills that apply to every task of this agent. @default [] */
  skills?: readonly SkillId[]
  /** The only tools that the agent may use; `server/tool` for MCP. Must not be empty. @default every tool */
  tools?: readonly (ToolAlias | AnyText)[]
  /** MCP servers for this agent, by name. `false` drops a preset's. @default {} */
  mcpServers?: Readonly<Record<string, McpServerConfig | false>>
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
  /** The agent's name in Copilot, for an id that Copilot reserves, such as `research`. @default the id */
  copilotName?: string
}

export interface CapabilityConfig {
  /** The capability. Required. */
  name: string
  /** How good the agent is at it. @default none */
  level?: CapabilityLevel
}

export interface McpServerConfig {
  /** The transport. @default 'http' with `url`, else 'local' */
  type?: McpType
  /** The program that starts a local server. Required, unless there is a `url`. */
  command?: string
  /** Its arguments. @default [] */
  args?: readonly string[]
  /** Its environment. Write a secret as `'${NAME}'`. @default {} */
  env?: Readonly<Record<string, string>>
  /** The address of a remote server. Required, unless there is a `command`. */
  url?: string
  /** Headers for a remote server. Write a secret as `'Bearer ${NAME}'`. @default {} */
  headers?: Readonly<Record<string, string>>
  /** The server's tools that the agent gets. @default ['*'] */
  tools?: readonly string[]
}

export interface HumanConfig {
  /** What the person is asked about. Required, unless a preset gives it. */
  role?: string
  /** The person's name. @default the id as a title */
  name?: string
  /** The person's GitHub login. @default none */
  github?: string
}

export interface CoordinatorConfig {
  /** Added to the coordinator's prompt. @default none */
  instructions?: Prose
  /** Takes away the coordinator's edit and shell tools, so that it has to delegate. @default false */
  delegateOnly?: boolean
}

export interface RoutingConfig<Ref extends string = string> {
  /** Own rules come before a preset's. In a variable of their own, add `as const`. @default [] */
  rules?: readonly RuleConfig<Ref>[]
  /** Who gets a task that no rule matches. @default none */
  defaultAgent?: Ref
  /** What happens when no rule matches. @default 'default-agent' if there is one, else 'coordinator' */
  fallback?: Fallback
  /** Tasks and who must get them. Build fails when one goes elsewhere. @default {} */
  examples?: Readonly<Record<string, Ref>>
  /** Routing advice for the coordinator that no rule can hold. @default none */
  notes?: Prose
}

export interface RuleConfig<Ref extends string = string> {
  /** Lets a config that extends this one replace the rule. @default none */
  id?: string
  /** A RegExp, or `|`-separated words and phrases with `*` as a wildcard. @default none */
  pattern?: string | RegExp
  /** Issue labels that match. @default [] */
  labels?: readonly string[]
  /** Globs that match when the task names a path under one. @default [] */
  paths?: readonly string[]
  /** The first owns the work; the others are consulted. Required, unless the rule is disabled. */
  agents?: readonly Ref[]
  /** Of the rules that match, the lowest wins. @default 100 */
  priority?: number
  /** `direct` and `lightweight` skip review; `full` has the rule's other agents review too. @default 'standard' */
  tier?: RuleTier
  /** What the rule is for. @default none */
  description?: string
  /** With an `id`, `false` switches off a preset's rule. @default true */
  enabled?: boolean
}

export interface CastingConfig {
  /** The universes that names come from, in order of preference. @default your own, else all, picked by team name */
  allowlistUniverses?: readonly (KnownUniverse | AnyText)[]
  /** When a universe is full: name agents after their ids, go on to the next universe, or fail. @default 'generic' */
  overflowStrategy?: OverflowStrategy
  /** The most agents to cast from a universe: one number for all, or by universe. @default all its characters */
  capacity?: number | Readonly<Partial<Record<KnownUniverse | AnyText, number>>>
  /** Your own universes: names, or `{ name, role }` to fit a character to a role. @default {} */
  universes?: Readonly<Record<string, readonly (string | CharacterConfig)[] | false>>
}

export interface CharacterConfig {
  /** The character's name. Required. */
  name: string
  /** The role that the character suits, such as `Tester`. @default any */
  role?: string
}

export interface SkillConfig {
  /** Array form only: its slug is the id. @default none */
  name?: string
  /** When the skill is of use. Required, unless the frontmatter of `content` has it. */
  description?: string
  /** The skill itself. Required, unless a preset gives it. */
  content?: Prose
  /** Words in a task that call for the skill. @default the words of the id and `domain` */
  triggers?: readonly string[]
  /** The roles that it suits. A match adds 0.3 to its score. @default [] */
  roles?: readonly string[]
  /** Its subject. @default none */
  domain?: string
  /** How well proven it is. @default none */
  confidence?: Confidence
  /** Where it came from. @default none */
  source?: SkillSource
  /** The tools that it relies on. @default [] */
  tools?: readonly (string | SkillToolConfig)[]
}

export interface SkillToolConfig {
  /** The tool. Required. */
  name: string
  /** What it does. @default none */
  description?: string
  /** When to use it. @default none */
  when?: string
}

export interface CeremonyConfig<Ref extends string = string> {
  /** The title. In array form its slug is also the id. @default the id as a title */
  name?: string
  /** Each kind has its own agenda and results. @default the id if that is a kind, else 'custom' */
  kind?: CeremonyKind
  /** Cron, or a plain form such as `daily`, `weekly` or `weekdays at 09:00`. @default none */
  schedule?: string
  /** The IANA time zone of `schedule`. @default `watch.timezone`, or the machine's */
  timezone?: string
  /** An event, or a condition in prose for the coordinator to notice. @default none */
  trigger?: CeremonyEvent | AnyText
  /** Who sums up. @default 'coordinator' */
  facilitator?: Ref
  /** Agents, `all`, or `all-involved` for those who took part in the work at hand. @default 'all' */
  participants?: ParticipantGroup | readonly (Ref | ParticipantGroup)[]
  /** What to discuss. @default the kind's own */
  agenda?: Prose
  /** `false` keeps the ceremony from being held. @default true */
  enabled?: boolean
  /** `issue` also posts the minutes, and each action item, as GitHub issues. @default none */
  publish?: PublishTarget
}

export interface ModelsConfig {
  /** The fallback chain of each tier, best first. @default current Claude and GPT models */
  tiers?: Readonly<Partial<Record<ModelTier, readonly ModelId[]>>>
}
