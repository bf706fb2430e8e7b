import { DEFAULT_PRIORITY, routeTask } from '../../model/routing'
import type { Routing, Rule, Squad } from '../../model/squad'
import { unique } from '../../text/strings'
import { reportClashes, type Context, type Lookup } from '../context'
import type { RuleConfig } from '../types'

export function resolveRouting(context: Context, lookup: Lookup): Routing {
  const { report } = context
  const { rules = [], defaultAgent, fallback, examples = {}, notes } = context.config.routing ?? {}

  const standIn = defaultAgent === undefined ? undefined : lookup(defaultAgent, ['routing', 'defaultAgent'])
  if (standIn && !standIn.active)
    report(
      ['routing', 'defaultAgent'],
      `${standIn.id} is not active, so it can get no work.`,
      'Choose an active agent.',
    )
  if (fallback === 'default-agent' && defaultAgent === undefined) {
    report(
      ['routing', 'defaultAgent'],
      'is missing, and `fallback` is "default-agent".',
      'Name the agent who gets the work that no rule matches.',
    )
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
    notes: (notes as string | undefined) || undefined,
  }
}

export function ensureExamplesHold({ report }: Context, squad: Squad): void {
  for (const [title, expected] of Object.entries(squad.routing.examples)) {
    const {
      agents: [actual = 'nobody'],
      reason,
    } = routeTask(squad, { title })
    if (actual === expected) continue
    report(
      ['routing', 'examples', title],
      `goes to ${actual}, not ${expected}: ${reason}.`,
      `Add a rule for ${expected}, or give its rule a lower \`priority\` number.`,
    )
  }
}

function resolveRule({ report }: Context, lookup: Lookup, rule: RuleConfig, index: number): Rule {
  const path = ['routing', 'rules', index]
  const {
    id,
    pattern,
    labels = [],
    paths = [],
    agents,
    priority = DEFAULT_PRIORITY,
    tier = 'standard',
    description,
  } = rule
  if (pattern === undefined && labels.length + paths.length === 0)
    report(path, 'can match nothing.', 'Give it a `pattern`, `labels` or `paths`.')
  if (typeof pattern === 'string' && pattern.includes(',') && !pattern.includes('|'))
    report([...path, 'pattern'], 'is matched as one phrase, commas and all.', 'Separate alternatives with `|`.', {
      warning: true,
    })
  if (!agents) report([...path, 'agents'], 'is missing.', 'Name the agent who gets this work.')
  const ids = (agents ?? []).flatMap((reference, seat) => lookup(reference, [...path, 'agents', seat])?.id ?? [])
  return { id, pattern, labels: [...labels], paths: [...paths], agents: unique(ids), priority, tier, description }
}
