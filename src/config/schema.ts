import { line, object, orFalse, record } from './checks'
import type { Settings } from './define'
import { LIMITS } from './limits'
import { agentSchema, type AgentConfig } from './sections/agents'
import { castingSchema } from './sections/casting'
import { ceremonySchema, type CeremonyConfig } from './sections/ceremonies'
import { coordinatorSchema } from './sections/coordinator'
import { defaultsSchema } from './sections/defaults'
import { hooksSchema } from './sections/hooks'
import { hostsSchema } from './sections/hosts'
import { humanSchema, type HumanConfig } from './sections/humans'
import { memorySchema } from './sections/memory'
import { modelsSchema } from './sections/models'
import { routingSchema } from './sections/routing'
import { runSchema } from './sections/run'
import { skillSchema, type SkillConfig } from './sections/skills'
import { teamSchema } from './sections/team'
import { telemetrySchema } from './sections/telemetry'
import { watchSchema } from './sections/watch'
import { lines } from './values'

/** One config or preset, with its array forms turned into records, and without `extends` and `root`. */
export interface LayerConfig extends Omit<Settings, 'ceremonies'> {
  agents?: Readonly<Record<string, AgentConfig | false>>
  humans?: Readonly<Record<string, HumanConfig | false>>
  skills?: Readonly<Record<string, SkillConfig | false>>
  ceremonies?: Readonly<Record<string, CeremonyConfig | false>>
  locked?: readonly string[]
}

/** `extends` is checked as the presets are walked. It is here so that a typo of it gets the right suggestion. */
export const layerSchema = object<LayerConfig & { extends?: string }>({
  hosts: hostsSchema,
  team: teamSchema,
  defaults: defaultsSchema,
  agents: record(orFalse(agentSchema), LIMITS.entries),
  humans: record(orFalse(humanSchema), LIMITS.entries),
  coordinator: coordinatorSchema,
  routing: routingSchema,
  casting: castingSchema,
  skills: record(orFalse(skillSchema), LIMITS.entries),
  ceremonies: record(orFalse(ceremonySchema), LIMITS.entries),
  models: modelsSchema,
  memory: memorySchema,
  hooks: hooksSchema,
  telemetry: telemetrySchema,
  run: runSchema,
  watch: watchSchema,
  locked: lines,
  extends: line,
})
