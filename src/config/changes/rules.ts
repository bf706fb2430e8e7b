import { DEFAULT_PRIORITY, findAgent } from '../../model'
import { given, unique, type Data } from '../../text'
import { cleanerFor } from '../load/record'
import { valueAt } from '../problems'
import type { RuleConfig } from '../sections/routing'
import { change, NOTHING, removerOf, type ConfigChange, type Setting, type Version } from './change'

interface Listed extends Setting {
  key: string
  rule: RuleConfig
}

/** A rule is the same rule while it has its id, or without one, what it matches. */
export function ruleChanges(before: Version | undefined, after: Version): ConfigChange[] {
  const [old, now] = [rulesOf(before), rulesOf(after)]
  const changed = unique([...now.keys(), ...old.keys()]).flatMap(name => {
    const [from, to] = [old.get(name), now.get(name)]
    const key = (to ?? from)?.key ?? ''
    const remover = before && from && ruleRemover(from.rule, before, after)
    if (!from || !to) return change(key, from ?? NOTHING, to ?? NOTHING, remover)
    const fields = unique([from, to].flatMap(({ value }) => Object.keys(value as Data)))
    return fields.flatMap(field =>
      change(`${key}.${field}`, fieldOf(from, field), fieldOf(to, field), field === 'agents' ? remover : undefined),
    )
  })
  // The order settles a tie.
  const shared = (rules: typeof now): string[] => [...rules.keys()].filter(name => old.has(name) && now.has(name))
  const [was, is] = [shared(old), shared(now)]
  const parts = now.get(is.find((name, index) => name !== was[index]) ?? '')?.parts ?? []
  return [...changed, ...change('routing.rules', { value: was, parts }, { value: is, parts })]
}

function rulesOf(version: Version | undefined): Map<string, Listed> {
  const rules = new Map<string, Listed>()
  if (!version) return rules
  const { merged, layers, location } = version.draft
  const clean = cleanerFor(location.root, layers)
  const shown = ({ id, pattern, enabled: _enabled, ...rule }: RuleConfig): unknown =>
    clean(given({ id, pattern: pattern && String(pattern), ...rule }))
  for (const [index, { rule, origins }] of merged.rules.filter(entry => entry.rule.enabled !== false).entries()) {
    const { id, pattern, labels = [], paths = [], priority = DEFAULT_PRIORITY, tier = 'standard' } = rule
    let name = id ?? String(clean([pattern ?? [], labels, paths].flat().join(', ')))
    while (rules.has(name)) name += ' '
    rules.set(name, {
      key: name === id ? `routing.rules.${id}` : `routing.rules[${index}]`,
      rule,
      value: shown({ ...rule, priority, tier }),
      parts: origins.map(({ layer, path }) => ({
        label: layer.source.label,
        value: shown(valueAt(layer.config, path) ?? {}),
      })),
    })
  }
  return rules
}

function fieldOf({ value, parts }: Setting, field: string): Setting {
  const own = parts.map(part => ({ ...part, value: valueAt(part.value, [field]) }))
  return { value: valueAt(value, [field]), parts: own.filter(part => part.value !== undefined) }
}

/** The layer that switches the rule off, or drops one of its agents. */
function ruleRemover({ id, agents = [] }: RuleConfig, before: Version, { draft }: Version): string | undefined {
  const off = draft.merged.rules.find(({ rule }) => rule.enabled === false && id !== undefined && rule.id === id)
  const dropping = agents.map(name => removerOf(draft, ['agents', findAgent(before.squad, name)?.id ?? name, 'role']))
  return off?.origins[0].layer.source.label ?? dropping.find(Boolean)
}
