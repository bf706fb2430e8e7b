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
export type { BudgetConfig, HooksConfig, MemoryConfig, RunConfig, TelemetryConfig } from './config/run-types'
export type {
  AgentConfig,
  CastingConfig,
  CeremonyConfig,
  CoordinatorConfig,
  DefaultsConfig,
  HumanConfig,
  McpServerConfig,
  ModelConfig,
  ModelsConfig,
  Prose,
  RoutingConfig,
  RuleConfig,
  SkillConfig,
  TeamConfig,
} from './config/types'
export type { WatchConfig } from './config/watch-types'
