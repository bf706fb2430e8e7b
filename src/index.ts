export {
  defineAgent, defineCasting, defineCeremony, defineDefaults, definePreset, defineRouting, defineSkill, defineSquad, defineTeam,
} from './config/define'
export type { Preset, SquadConfig } from './config/define'
export type {
  AgentConfig, CastingConfig, CeremonyConfig, CoordinatorConfig, DefaultsConfig, HumanConfig, McpServerConfig, ModelConfig,
  ModelsConfig, Prose, RoutingConfig, RuleConfig, SkillConfig, TeamConfig,
} from './config/types'
