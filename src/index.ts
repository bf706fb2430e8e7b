export {
  defineAgent,
  defineBudget,
  defineCasting,
  defineCeremony,
  defineDefaults,
  defineHooks,
  definePreset,
  defineRouting,
  defineSkill,
  defineSquad,
  defineTeam,
  defineTelemetry,
} from './config/define'
export type { Preset, SquadConfig } from './config/define'
export type { ActionsConfig } from './config/sections/actions'
export type { AgentConfig, CapabilityConfig } from './config/sections/agents'
export type { BudgetConfig } from './config/sections/budget'
export type { CastingConfig, CharacterConfig } from './config/sections/casting'
export type { CeremonyConfig } from './config/sections/ceremonies'
export type { CoordinatorConfig } from './config/sections/coordinator'
export type { DefaultsConfig } from './config/sections/defaults'
export type { HooksConfig } from './config/sections/hooks'
export type { HumanConfig } from './config/sections/humans'
export type { McpServerConfig } from './config/sections/mcp'
export type { MemoryConfig, NapConfig } from './config/sections/memory'
export type { ModelConfig, ModelsConfig } from './config/sections/models'
export type { RoutingConfig, RuleConfig } from './config/sections/routing'
export type { RunConfig } from './config/sections/run'
export type { SkillConfig, SkillToolConfig } from './config/sections/skills'
export type { TeamConfig } from './config/sections/team'
export type { TelemetryConfig } from './config/sections/telemetry'
export type { OvernightConfig, WatchConfig } from './config/sections/watch'
export type { Append, Appendable } from './config/types/append'
export type { Duration, Prose } from './config/values'
// A preset that is compiled with declarations has to be able to name these.
export type {
  BuiltInId,
  CapabilityLevel,
  CeremonyEvent,
  CeremonyKind,
  Confidence,
  DispatchMode,
  Effort,
  Fallback,
  McpType,
  ModelTier,
  NotifyLevel,
  OverflowStrategy,
  ParticipantGroup,
  PublishTarget,
  RuleTier,
  Selection,
  SkillSource,
  StateBackend,
  Status,
} from './model/vocabulary'
