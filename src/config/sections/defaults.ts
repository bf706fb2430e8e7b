import { EFFORTS, type Effort, type Squad } from '../../model'
import { choice, object } from '../checks'
import type { Context } from '../context'
import { budgetSchema, resolveBudget, type BudgetConfig } from './budget'
import { modelSchema, resolveModel, type ModelConfig, type ModelName } from './models'

export interface DefaultsConfig {
  /** Stands in for an agent's missing `model`. @default 'auto' */
  model?: ModelName | ModelConfig
  /** Stands in for an agent's missing `reasoningEffort`. @default the model's own */
  reasoningEffort?: Effort
  /** Token limits for agents that have none of their own. @default no limits */
  budget?: BudgetConfig
}

export const defaultsSchema = object<DefaultsConfig>({
  model: modelSchema,
  reasoningEffort: choice(EFFORTS),
  budget: budgetSchema,
})

export function resolveDefaults({ config }: Context): Squad['defaults'] {
  const { model, reasoningEffort, budget } = config.defaults ?? {}
  return { model: resolveModel(model), reasoningEffort, budget: resolveBudget(budget) }
}
