import type { Budget } from '../config/sections/budget'
import type { Coordinator } from '../config/sections/coordinator'
import type { Hooks } from '../config/sections/hooks'
import type { MemorySettings } from '../config/sections/memory'
import type { RunSettings } from '../config/sections/run'
import type { TeamProfile } from '../config/sections/team'
import type { Telemetry } from '../config/sections/telemetry'
import type { WatchSettings } from '../config/sections/watch'
import type { Cast } from './casting'
import type {
  CapabilityLevel,
  CeremonyKind,
  Confidence,
  Effort,
  Fallback,
  HostId,
  McpType,
  ModelTier,
  OverflowStrategy,
  PublishTarget,
  RuleTier,
  RunnerId,
  SkillSource,
  Status,
} from './vocabulary'

/** A config with its presets merged, its files read, its defaults filled and every reference turned into an id. */
export interface Squad {
  /** The config's path from the project root. */
  configFile: string
  /** Those that it is built for. */
  hosts: HostId[]
  team: TeamProfile
  defaults: Pick<Agent, 'model' | 'reasoningEffort' | 'budget'>
  /** In roster order, Scribe and Ralph included. */
  agents: Agent[]
  humans: Human[]
  coordinator: Coordinator
  routing: Routing
  casting: Casting
  cast: Cast
  skills: Skill[]
  ceremonies: Ceremony[]
  /** `tiers` are those of the default host, and of a custom command. Another host's are here if the config names it. */
  models: { tiers: Tiers } & Partial<Record<HostId, Tiers>>
  memory: MemorySettings
  hooks: Hooks
  telemetry: Telemetry
  run: RunSettings
  watch: WatchSettings
  /** Left out if there are none. */
  locks?: Lock[]
  /** What each preset sets, strongest first. Left out if the only presets are built in. */
  presets?: PresetRecord[]
  /** The commands of `run.verify` without this machine's paths and secrets, if they have any. */
  portableVerify?: string[]
}

/** The models behind each tier, best first. */
export type Tiers = Record<ModelTier, string[]>

export interface Lock {
  key: string
  preset: string
  /** The file that has it, from the project root, and where it is in that file's config. */
  file: string
  at: (string | number)[]
}

export interface PresetRecord {
  name: string
  /** By key, without secrets or paths of this machine. `extends` has the names of all that it extends. */
  values: Record<string, unknown>
}

export interface Agent {
  id: string
  name: string
  /** What hosts call the agent: its id, unless that is taken. */
  copilotName: string
  role: string
  description?: string
  charter?: string
  expertise: string[]
  style?: string
  voice?: string
  capabilities: Capability[]
  owns: string[]
  skills: string[]
  /** By id, where those of its skills are that the repository has, and the config does not. */
  skillPaths?: Record<string, string>
  /** Left out, the agent has every tool. */
  tools?: string[]
  mcpServers: Record<string, McpServer>
  /** Left out, it is run as `run` says. */
  host?: RunnerId
  model: ModelPreference
  reasoningEffort?: Effort
  budget: Budget
  status: Status
  renamedFrom: string[]
}

export interface Capability {
  name: string
  level?: CapabilityLevel
}

export interface McpServer {
  type: McpType
  command?: string
  args?: string[]
  env?: Record<string, string>
  url?: string
  headers?: Record<string, string>
  tools: string[]
}

export interface ModelPreference {
  /** A model id, a tier or `auto`. */
  preferred: string
  fallback: string[]
  rationale?: string
}

export interface Human {
  id: string
  name: string
  role: string
  github?: string
}

export interface Routing {
  /** The enabled rules, in order of declaration. */
  rules: Rule[]
  defaultAgent?: string
  fallback: Fallback
  examples: Record<string, string>
  notes?: string
}

export interface Rule {
  id?: string
  pattern?: string | RegExp
  labels: string[]
  paths: string[]
  /** The first owns the work; the others are consulted. */
  agents: string[]
  priority: number
  tier: RuleTier
  description?: string
  /** It wins a tie, and its tier and agents hold whoever is chosen to do the work. */
  locked?: true
}

export interface Casting {
  /** The universes that may be used, in order of preference. */
  universes: Universe[]
  overflowStrategy: OverflowStrategy
}

export interface Universe {
  name: string
  capacity: number
  characters: Character[]
}

export interface Character {
  name: string
  /** The kind of role that the character suits. */
  suits?: string
}

export interface Skill {
  id: string
  description: string
  content: string
  triggers: string[]
  roles: string[]
  domain?: string
  confidence?: Confidence
  source?: SkillSource
  tools: SkillTool[]
  /** From the root, for a skill that is not the config's. */
  path?: string
  /** What lies beside its `SKILL.md`. */
  files?: SkillFile[]
}

export interface SkillFile {
  /** From the skill's folder. */
  path: string
  bytes: Uint8Array
  isExecutable: boolean
}

export interface SkillTool {
  name: string
  description?: string
  when?: string
}

export interface Ceremony {
  id: string
  name: string
  kind: CeremonyKind
  schedule?: string
  timezone?: string
  trigger?: string
  facilitator: string
  /** Ids, `all` or `all-involved`. */
  participants: string[]
  agenda: string
  enabled: boolean
  publish?: PublishTarget
}

/** A piece of work, as routing, skills and model choice see it. */
export interface Task {
  title: string
  body?: string
  labels?: readonly string[]
  /** For the choice of model. Left out, the words decide. */
  kind?: 'docs' | 'code' | 'design'
  /** Someone has asked for team work, whatever the title and the labels say. */
  team?: boolean
}
