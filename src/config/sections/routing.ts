import {
  DEFAULT_PRIORITY,
  FALLBACKS,
  routeTask,
  RULE_TIERS,
  type Fallback,
  type Routing,
  type Rule,
  type RuleTier,
  type Squad,
} from '../../model'
import { alternatives, canMatch, unique } from '../../text'
import {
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
  record,
  refine,
  text,
} from '../checks'
import { reportClashes, type Context, type Lookup } from '../context'
import { lines, prose, textOf, type Prose } from '../values'

export interface RoutingConfig<Ref extends string = string> {
  /** Own rules come before a preset's. In a variable of their own, add `as const`. @default [] */
  rules?: readonly RuleConfig<Ref>[]
  /** Who gets a task that no rule matches; under `best-fit`, one that no word ties to a member. @default none */
  defaultAgent?: Ref
  /** What happens when no rule matches. `best-fit` goes by each member's description and record. @default 'default-agent' if there is one, else 'coordinator' */
  fallback?: Fallback
  /** Tasks and who must get them. Build fails when one goes elsewhere. @default {} */
  examples?: Readonly<Record<string, Ref>>
  /** Routing advice for the coordinator that no rule can hold. @default none */
  notes?: Prose
}

export interface RuleConfig<Ref extends string = string> {
  /** Lets a config that extends this one replace the rule. @default none */
  id?: string
  /** A RegExp, or `|`-separated words and phrases with `*` as a wildcard. @default none */
  pattern?: string | RegExp
  /** Issue labels that match. @default [] */
  labels?: readonly string[]
  /** Globs that match when the task names a path under one. @default [] */
  paths?: readonly string[]
  /** The first owns the work; the others are consulted. Required, unless the rule is disabled. */
  agents?: readonly Ref[]
  /** Of the rules that match, the lowest wins. @default 100 */
  priority?: number
  /** `direct` and `lightweight` skip review; `full` has the rule's other agents review too. @default 'standard' */
  tier?: RuleTier
  /** What the rule is for. @default none */
  description?: string
  /** With an `id`, `false` switches off a preset's rule. @default true */
  enabled?: boolean
}

const phrases = refine(text, pattern => {
  const parts = alternatives(pattern)
  if (parts.length === 0 || !parts.every(canMatch))
    return [`${describe(pattern)} has an alternative with no word in it.`, 'To match punctuation, use a RegExp.']
  const syntax = /\\[bdsw]|\([^)]*\||^\^|\$$|\[[^\]]*\][+*?]/
  return syntax.test(pattern)
    ? [
        `${describe(pattern)} looks like a regular expression, but a string is matched as words.`,
        'Write it as a RegExp: /…/i.',
      ]
    : undefined
})

const rule = object<RuleConfig>({
  id: line,
  pattern: either(input => input instanceof RegExp, instance(RegExp, 'a RegExp'), phrases),
  labels: lines,
  paths: lines,
  agents: filledList(line, 'Name the agent who gets this work.'),
  priority: number('a number'),
  tier: choice(RULE_TIERS),
  description: text,
  enabled: flag,
})

export const routingSchema = object<RoutingConfig>({
  rules: list(rule),
  defaultAgent: line,
  fallback: choice(FALLBACKS),
  examples: record(line),
  notes: prose,
})

export function resolveRouting(context: Context, lookup: Lookup): Routing {
  const { report } = context
  const { rules = [], defaultAgent, fallback, examples = {}, notes } = context.config.routing ?? {}

  const standIn = defaultAgent === undefined ? undefined : lookup(defaultAgent, ['routing', 'defaultAgent'])
  if (standIn && !standIn.active) {
    const hint = 'Choose an active agent.'
    report(['routing', 'defaultAgent'], `${standIn.id} is not active, so it can get no work.`, hint)
  }
  if (fallback === 'default-agent' && defaultAgent === undefined) {
    const hint = 'Name the agent who gets the work that no rule matches.'
    report(['routing', 'defaultAgent'], 'is missing, and `fallback` is "default-agent".', hint)
  }
  reportClashes(
    [...rules.entries()].filter(([, { id }]) => id),
    ([, { id = '' }]) => id,
    ([index, { id }]) =>
      report(['routing', 'rules', index, 'id'], `another rule has the id "${id}".`, 'Rename or remove one.'),
  )

  return {
    rules: rules.flatMap((rule, index) => (rule.enabled === false ? [] : [resolveRule(context, lookup, rule, index)])),
    defaultAgent: standIn?.id,
    fallback: fallback ?? (defaultAgent === undefined ? 'coordinator' : 'default-agent'),
    examples: Object.fromEntries(
      Object.entries(examples).flatMap(([task, reference]) => {
        const member = reference && lookup(reference, ['routing', 'examples', task])
        return member ? [[task, member.id]] : []
      }),
    ),
    notes: textOf(notes),
  }
}

export function ensureExamplesHold({ report }: Context, squad: Squad): void {
  for (const [title, expected] of Object.entries(squad.routing.examples)) {
    const { agents, reason } = routeTask(squad, { title })
    const [actual = 'nobody'] = agents
    if (actual === expected) continue
    const hint = `Add a rule for ${expected}, or give its rule a lower \`priority\` number.`
    report(['routing', 'examples', title], `goes to ${actual}, not ${expected}: ${reason}.`, hint)
  }
}

function resolveRule({ report, lockedRules }: Context, lookup: Lookup, rule: RuleConfig, index: number): Rule {
  const path = ['routing', 'rules', index]
  const { id, pattern, labels = [], paths = [], agents, description } = rule
  const { priority = DEFAULT_PRIORITY, tier = 'standard' } = rule
  if (pattern === undefined && labels.length + paths.length === 0)
    report(path, 'can match nothing.', 'Give it a `pattern`, `labels` or `paths`.')
  if (typeof pattern === 'string' && pattern.includes(',') && !pattern.includes('|'))
    report([...path, 'pattern'], 'is matched as one phrase, commas and all.', 'Separate alternatives with `|`.', {
      warning: true,
    })
  if (!agents) report([...path, 'agents'], 'is missing.', 'Name the agent who gets this work.')
  const ids = (agents ?? []).flatMap((reference, seat) => lookup(reference, [...path, 'agents', seat])?.id ?? [])
  const locked = lockedRules?.[index] ? ({ locked: true } as const) : undefined
  return {
    id,
    pattern,
    labels: [...labels],
    paths: [...paths],
    agents: unique(ids),
    priority,
    tier,
    description,
    ...locked,
  }
}
