import { given } from '../../text'
import { object, wholeNumber } from '../checks'
import { fill, type Filled } from '../context'
import { share } from '../values'

/** In tokens. Budgets are checked between invocations, so one invocation can overshoot. */
export interface BudgetConfig {
  /** The most that this agent may use in one run before it is not started again. @default no limit */
  perAgentSpawn?: number
  /** The most that a whole run may use, its reviews and revisions included. @default no limit */
  perSession?: number
  /** The share of a limit, from 0 to 1, at which to warn. @default 0.8 */
  warnAt?: number
}

const DEFAULTS = { warnAt: 0.8 } satisfies BudgetConfig

export type Budget = Filled<BudgetConfig, typeof DEFAULTS>

export const budgetSchema = object<BudgetConfig>({
  perAgentSpawn: wholeNumber(1),
  perSession: wholeNumber(1),
  warnAt: share,
})

export function resolveBudget(own: BudgetConfig = {}, defaults: BudgetConfig = {}): Budget {
  return fill({ ...defaults, ...given(own) }, DEFAULTS)
}
