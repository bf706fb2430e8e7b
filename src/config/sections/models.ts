import type { KnownModel } from '../../hosts/copilot/facts'
import { DEFAULT_HOST, HOSTS } from '../../hosts/list'
import { misspeltTier, type ModelPreference, type ModelTier, type Squad } from '../../model'
import { isData } from '../../text'
import { describe, either, filledList, line, object, oneOrMany, refine, text } from '../checks'
import { fill, type Context } from '../context'
import type { AnyText } from '../values'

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

export interface ModelsConfig {
  /** The fallback chain of each tier in Copilot, best first. @default current Claude and GPT models */
  tiers?: TiersConfig
  /** The same in Claude Code. @default opus, sonnet and haiku */
  claude?: TiersConfig
  /** The same in Codex. @default current GPT models */
  codex?: TiersConfig
  /** The same in OpenCode, as `provider/model`. @default the session's model */
  opencode?: TiersConfig
  /** The same in Gemini CLI. @default pro and flash */
  gemini?: TiersConfig
  /** The same in Cursor. @default the session's model, and `fast` */
  cursor?: TiersConfig
}

interface TiersConfig {
  /** For design work. @default the host's strongest models */
  readonly premium?: readonly ModelId[]
  /** For code. @default the host's usual models */
  readonly standard?: readonly ModelId[]
  /** For docs, and for Scribe and Ralph. @default the host's cheapest models */
  readonly fast?: readonly ModelId[]
}

const modelId = refine(line, id =>
  /^[\w@][^\n\r]*$/.test(id)
    ? undefined
    : [`${describe(id)} is not a model id.`, 'Give an id that your host lists, or a tier.'],
)

const modelName = refine(modelId, name => {
  const meant = misspeltTier(name)
  return meant ? [`${describe(name)} is neither a tier nor a model id.`, `Did you mean "${meant}"?`] : undefined
})

const fallbackModel = refine(modelName, name =>
  name === 'auto' ? ['cannot be "auto".', 'Name a model or a tier.'] : undefined,
)

export const modelSchema = either(
  isData,
  object<ModelConfig>({ preferred: modelName, fallback: oneOrMany(fallbackModel), rationale: text }, 'preferred'),
  modelName,
)

const chain = filledList(modelId, 'Leave it out for the default chain.')

const tiers = object<TiersConfig>({ premium: chain, standard: chain, fast: chain })

export const modelsSchema = object<ModelsConfig>({
  tiers,
  claude: tiers,
  codex: tiers,
  opencode: tiers,
  gemini: tiers,
  cursor: tiers,
})

export function resolveModels({ config: { models = {}, hosts, run, agents } }: Context): Squad['models'] {
  const named = [...(hosts ?? []), run?.host, ...Object.values(agents).map(({ host }) => host)]
  const others = Object.values(HOSTS).flatMap(({ id, models: { tiers: defaults } }) =>
    id !== 'copilot' && (named.includes(id) || models[id]) ? [[id, fill(models[id], defaults)]] : [],
  )
  return { tiers: fill(models.tiers, DEFAULT_HOST.models.tiers), ...Object.fromEntries(others) }
}

export function resolveModel(model: ModelName | ModelConfig = 'auto'): ModelPreference {
  const { preferred, fallback = [], rationale } = typeof model === 'string' ? { preferred: model } : model
  return { preferred, fallback: [fallback].flat(), rationale }
}
