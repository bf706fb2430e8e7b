import { findPhrase, nearest, toWords, unique, withoutAsides } from '../text'
import { roleKind } from './roles'
import type { Agent, Squad, Task, Tiers } from './squad'
import { isOneOf, MODEL_TIERS, type ModelTier, type RuleTier } from './vocabulary'

const MAX_MODEL_TRIES = 3

type TaskKind = NonNullable<Task['kind']>

const TIER_FOR: Record<TaskKind, ModelTier> = { docs: 'fast', code: 'standard', design: 'premium' }

/** In order: "Fix a typo in the design doc" is docs. */
const KIND_WORDS: [TaskKind, string][] = [
  ['docs', 'typo|spelling|readme|changelog|release notes|docstring'],
  [
    'design',
    'architecture|architect|redesign|rfc|adr|threat model|trade off|proposal|design a|design an|design the|api design|system design|design doc|design review',
  ],
  ['docs', 'doc|documentation|document the|document how|tutorial|guide'],
  ['code', 'fix|bug|implement|refactor|test|crash|error|fail*|broken|add|build|migrate|upgrade|endpoint|feature'],
]

export interface ModelChoice {
  /** The models to try, in order. After the last, run with no model and let the host pick. */
  chain: string[]
  reason: string
}

export interface ModelOptions {
  /** The user's choice for this task: an id or a tier. */
  override?: string
  /** Models known not to work for this account. */
  unavailable?: readonly string[]
  /** That of the rule which routed the task. */
  tier?: RuleTier
}

/** `chooseModel`, among the models of the host that runs the agent. */
export type ModelChooser = (agent: Agent, task: Task, options?: ModelOptions) => ModelChoice

export function chooseModel(
  squad: Pick<Squad, 'models'>,
  agent: Agent,
  task: Task,
  options: ModelOptions = {},
): ModelChoice {
  const { tiers } = squad.models
  const { wanted, reason } = wantedModels(agent, task, options)
  const named = wanted.flatMap(model => (isOneOf(MODEL_TIERS, model) ? tiers[model] : [model]))
  const below = wanted.some(isModelId) ? modelsBelow(tiers, named.at(-1) ?? '') : []
  const chain = unique([...named, ...below]).filter(model => !options.unavailable?.includes(model))
  return { chain: chain.slice(0, MAX_MODEL_TRIES), reason }
}

/** The model id that the user gave for this agent, if they gave one. */
export function pinnedModel({ model }: Agent): string | undefined {
  return isModelId(model.preferred) ? model.preferred : undefined
}

/** The tier that a word was probably meant to be, if it is none. */
export function misspeltTier(name: string): string | undefined {
  const meant = /^[a-z]+$/i.test(name) ? nearest(name, [...MODEL_TIERS, 'auto']) : undefined
  return meant === name ? undefined : meant
}

export function isModelId(model: string): boolean {
  return model !== 'auto' && !isOneOf(MODEL_TIERS, model)
}

/** By the words of the title and labels, or else by what the agent is for. */
function taskKind(task: Task, agent: Agent): TaskKind | undefined {
  const words = toWords([withoutAsides(task.title), ...(task.labels ?? [])].join('\n'))
  const role = roleKind(agent.role)
  const kind = KIND_WORDS.find(([, pattern]) => findPhrase(pattern, words))?.[0]
  if (role === 'docs' && kind !== 'design') return 'docs'
  return kind ?? (role && role !== 'lead' && role !== 'design' ? 'code' : undefined)
}

function wantedModels(agent: Agent, task: Task, options: ModelOptions): { wanted: string[]; reason: string } {
  const { override } = options
  if (override && override !== 'auto') return { wanted: [override], reason: 'you asked for it' }
  const { preferred, fallback } = agent.model
  if (!override && preferred !== 'auto')
    return { wanted: [preferred, ...fallback], reason: `${agent.id} is set to ${preferred}` }
  const kind = task.kind ?? taskKind(task, agent)
  const tier = kind ? TIER_FOR[kind] : 'fast'
  // Words can mislead: "XSS in the README preview" is no docs work.
  if (tier === 'fast' && options.tier === 'full')
    return { wanted: ['standard', ...fallback], reason: 'work under a full rule uses the standard tier at least' }
  return {
    wanted: [tier, ...fallback],
    reason: kind ? `${kind} work uses the ${tier} tier` : 'the default tier is fast',
  }
}

/** The rest of the cheapest chain that holds `model`, so that a fallback never moves up a tier. */
function modelsBelow(tiers: Tiers, model: string): string[] {
  const chain = MODEL_TIERS.map(tier => tiers[tier]).findLast(models => models.includes(model))
  return chain?.slice(chain.indexOf(model) + 1) ?? []
}
