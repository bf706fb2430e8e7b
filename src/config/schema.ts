import { misspeltTier } from '../model/models'
import {
  CAPABILITY_LEVELS,
  CEREMONY_EVENTS,
  CEREMONY_KINDS,
  CONFIDENCES,
  EFFORTS,
  FALLBACKS,
  MCP_TYPES,
  OVERFLOW_STRATEGIES,
  PARTICIPANT_GROUPS,
  PUBLISH_TARGETS,
  RULE_TIERS,
  SKILL_SOURCES,
  STATUSES,
} from '../model/vocabulary'
import { isData, isText } from '../text/data'
import { alternatives, canMatch } from '../text/phrases'
import { nearest } from '../text/strings'
import {
  anyText,
  choice,
  describe,
  either,
  filledList,
  flag,
  instance,
  line,
  list,
  number,
  object,
  oneOrMany,
  optional,
  orFalse,
  record,
  refine,
  text,
  wholeNumber,
  type Check,
  type Shape,
} from './checks'
import type { Settings } from './define'
import { LIMITS } from './limits'
import { budget, hooks, memory, run, telemetry } from './run-schema'
import type {
  AgentConfig,
  CapabilityConfig,
  CastingConfig,
  CeremonyConfig,
  CharacterConfig,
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
  SkillToolConfig,
  TeamConfig,
} from './types'
import { login, schedule, timezone, watch } from './watch-schema'

/** One config or preset, with its array forms turned into records, and without `extends` and `root`. */
export interface LayerConfig extends Omit<Settings, 'ceremonies'> {
  agents?: Readonly<Record<string, AgentConfig | false>>
  humans?: Readonly<Record<string, HumanConfig | false>>
  skills?: Readonly<Record<string, SkillConfig | false>>
  ceremonies?: Readonly<Record<string, CeremonyConfig | false>>
}

const prose: Check<Prose> = either(input => input instanceof URL, instance(URL, 'a URL'), anyText)
const lines = list(line)

const modelId = refine(line, id =>
  /^[\w@][^\n\r]*$/.test(id)
    ? undefined
    : [`${describe(id)} is not a model id.`, 'Run `copilot help config` for the ids.'],
)

const modelName = refine(modelId, name => {
  const meant = misspeltTier(name)
  return meant ? [`${describe(name)} is neither a tier nor a model id.`, `Did you mean "${meant}"?`] : undefined
})

const fallbackModel = refine(modelName, name =>
  name === 'auto' ? ['cannot be "auto".', 'Name a model or a tier.'] : undefined,
)

const model = either(
  isData,
  object<ModelConfig>({
    preferred: modelName,
    fallback: optional(oneOrMany(fallbackModel)),
    rationale: optional(text),
  }),
  modelName,
)

const mcpServer = object<McpServerConfig>({
  type: optional(choice(MCP_TYPES)),
  command: optional(line),
  args: optional(list(anyText)),
  env: optional(record(anyText)),
  url: optional(text),
  headers: optional(record(anyText)),
  tools: optional(filledList(line, "Leave it out for all of the server's tools.")),
})

const agent = object<AgentConfig>({
  role: optional(line),
  name: optional(line),
  description: optional(text),
  charter: optional(prose),
  expertise: optional(lines),
  style: optional(text),
  voice: optional(text),
  capabilities: optional(
    list(either(isData, object<CapabilityConfig>({ name: line, level: optional(choice(CAPABILITY_LEVELS)) }), line)),
  ),
  owns: optional(lines),
  skills: optional(lines),
  tools: optional(filledList(line, 'An agent with no tools can do nothing. Leave `tools` out to allow every tool.')),
  mcpServers: optional(record(orFalse(mcpServer))),
  model: optional(model),
  reasoningEffort: optional(choice(EFFORTS)),
  budget: optional(budget),
  status: optional(choice(STATUSES)),
  renamedFrom: optional(oneOrMany(line)),
  copilotName: optional(line),
})

const phrases = refine(text, pattern => {
  const parts = alternatives(pattern)
  if (parts.length === 0 || !parts.every(canMatch))
    return [`${describe(pattern)} has an alternative with no word in it.`, 'To match punctuation, use a RegExp.']
  return /\\[bdsw]|\([^)]*\||^\^|\$$|\[[^\]]*\][+*?]/.test(pattern)
    ? [
        `${describe(pattern)} looks like a regular expression, but a string is matched as words.`,
        'Write it as a RegExp: /…/i.',
      ]
    : undefined
})

const rule = object<RuleConfig>({
  id: optional(line),
  pattern: optional(either(input => input instanceof RegExp, instance(RegExp, 'a RegExp'), phrases)),
  labels: optional(lines),
  paths: optional(lines),
  agents: optional(filledList(line, 'Name the agent who gets this work.')),
  priority: optional(number('a number')),
  tier: optional(choice(RULE_TIERS)),
  description: optional(text),
  enabled: optional(flag),
})

const character = either(isData, object<CharacterConfig>({ name: line, role: optional(line) }), line)

const skill = object<SkillConfig>({
  name: optional(line),
  description: optional(text),
  content: optional(prose),
  triggers: optional(lines),
  roles: optional(lines),
  domain: optional(line),
  confidence: optional(choice(CONFIDENCES)),
  source: optional(choice(SKILL_SOURCES)),
  tools: optional(
    list(
      either(isData, object<SkillToolConfig>({ name: line, description: optional(text), when: optional(text) }), line),
    ),
  ),
})

const trigger = refine(text, value => {
  const meant = /^\w+[-_][\w-]+$/.test(value) ? nearest(value, CEREMONY_EVENTS) : undefined
  return meant && meant !== value ? [`${describe(value)} is not an event.`, `Did you mean "${meant}"?`] : undefined
})

const ceremony = object<CeremonyConfig>({
  name: optional(line),
  kind: optional(choice(CEREMONY_KINDS)),
  schedule: optional(schedule),
  timezone: optional(timezone),
  trigger: optional(trigger),
  facilitator: optional(line),
  participants: optional(either(isText, choice(PARTICIPANT_GROUPS), filledList(line, 'Leave it out for everyone.'))),
  agenda: optional(prose),
  publish: optional(choice(PUBLISH_TARGETS)),
  enabled: optional(flag),
})

const chain = optional(filledList(modelId, 'Leave it out for the default chain.'))

const sections: Shape<LayerConfig> = {
  team: optional(
    object<TeamConfig>({
      name: optional(line),
      description: optional(text),
      projectContext: optional(prose),
      members: optional(lines),
    }),
  ),
  defaults: optional(
    object<DefaultsConfig>({
      model: optional(model),
      reasoningEffort: optional(choice(EFFORTS)),
      budget: optional(budget),
    }),
  ),
  agents: optional(record(orFalse(agent), LIMITS.entries)),
  humans: optional(
    record(
      orFalse(object<HumanConfig>({ role: optional(line), name: optional(line), github: optional(login) })),
      LIMITS.entries,
    ),
  ),
  coordinator: optional(object<CoordinatorConfig>({ instructions: optional(prose), delegateOnly: optional(flag) })),
  routing: optional(
    object<RoutingConfig>({
      rules: optional(list(rule)),
      defaultAgent: optional(line),
      fallback: optional(choice(FALLBACKS)),
      examples: optional(record(line)),
      notes: optional(prose),
    }),
  ),
  casting: optional(
    object<CastingConfig>({
      allowlistUniverses: optional(filledList(line, 'Leave it out to allow every universe.')),
      overflowStrategy: optional(choice(OVERFLOW_STRATEGIES)),
      capacity: optional(either(isData, record(wholeNumber(0)), wholeNumber(0))),
      universes: optional(record(orFalse(filledList(character, 'List the names of its characters.')))),
    }),
  ),
  skills: optional(record(orFalse(skill), LIMITS.entries)),
  ceremonies: optional(record(orFalse(ceremony), LIMITS.entries)),
  models: optional(
    object<ModelsConfig>({
      tiers: optional(object<NonNullable<ModelsConfig['tiers']>>({ premium: chain, standard: chain, fast: chain })),
    }),
  ),
  memory: optional(memory),
  hooks: optional(hooks),
  telemetry: optional(telemetry),
  run: optional(run),
  watch: optional(watch),
}

/** `extends` is checked as the presets are walked. It is here so that a typo of it gets the right suggestion. */
export const layerSchema = object<LayerConfig & { extends?: string }>({ ...sections, extends: optional(line) })
