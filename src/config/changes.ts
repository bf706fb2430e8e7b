import { isDeepStrictEqual } from 'node:util'
import { DEFAULT_PRIORITY, type Squad } from '../model'
import { formatDuration, given, isData, unique, type Data } from '../text'
import { leavesOf } from './keys'
import type { Draft } from './load/draft'
import type { Layer } from './load/layer'
import { cleanerFor } from './load/record'
import type { MergedRule } from './load/rules'
import { formatPath, valueAt, type ConfigPath } from './problems'
import { asConfig } from './view'

/** In the order in which they are shown: first what runs, what it can reach and what it costs. */
const KINDS = {
  commands: /^run\.(?:setup|verify|agentCmd|copilotFlags|copy)$|^watch\.actions\b|^hooks\.blockedCommands$/,
  tools: /^agents\.[^.]+\.tools$|^hooks\.allowedWritePaths$|^coordinator\.delegateOnly$/,
  servers: /^agents\.[^.]+\.mcpServers\b|^telemetry\b|^watch\.(?:apiUrl|repo|authUser)$/,
  spending:
    /^(?:defaults|models)\b|^agents\.[^.]+\.(?:model|reasoningEffort|budget)\b|^ceremonies\.[^.]+\.(?:schedule|trigger|enabled)$|^run\.timeout$|^memory\.contextChars$|^watch\.(?:execute|dailyBudget|interval|schedule|overnight|labels|maxConcurrent|maxAttempts|selection|dispatchMode|ceremonies)\b/,
  gates: /^run\.reviewer$|^hooks\b|^locked$/,
  routing: /^routing\b|^agents\.[^.]+\.(?:owns|status)$/,
  other: /(?:)/,
}

export type ChangeKind = keyof typeof KINDS

export interface ConfigChange {
  key: string
  /** Null where there is no value, and no default. */
  from: unknown
  to: unknown
  /** The layer that made the change. */
  source: string
  kind: ChangeKind
}

export interface Version {
  draft: Draft
  squad: Squad
}

/** One value of a version. */
interface Setting {
  value: unknown
  /** What it comes to, where two spellings mean the same. */
  meaning?: unknown
  /** Strongest first, the layers that it is made of, each with its part. */
  parts: { label: string; value: unknown }[]
}

const NOTHING: Setting = { value: undefined, parts: [] }

type Reader = (path: ConfigPath) => Setting

/** Each value that differs. With no `before`, every value is new. */
export function listChanges(before: Version | undefined, after: Version): ConfigChange[] {
  const versions = [after, ...(before ? [before] : [])]
  const paths = new Map(versions.flatMap(keysOf).map(path => [formatPath(path), path]))
  const [readOld, readNew] = [before ? readerOf(before) : (): Setting => NOTHING, readerOf(after)]
  const settings = [...paths].flatMap(([key, path]) =>
    change(key, readOld(path), readNew(path), removerOf(after.draft, path)),
  )
  const locks = change('locked', locksOf(before), locksOf(after))
  const order = Object.keys(KINDS)
  return [...settings, ...ruleChanges(before, after), ...locks].sort(
    (a, b) => order.indexOf(a.kind) - order.indexOf(b.kind),
  )
}

function change(key: string, from: Setting, to: Setting, remover?: string): ConfigChange[] {
  const means = ({ value, meaning }: Setting): unknown => meaning ?? value
  if (isDeepStrictEqual(from.value, to.value) || isDeepStrictEqual(means(from), means(to))) return []
  const newIn = (one: Setting, other: Setting): string | undefined =>
    one.parts.find(part => !other.parts.some(known => isDeepStrictEqual(known, part)))?.label
  const source = newIn(to, from) ?? remover ?? newIn(from, to)
  const kind = (Object.keys(KINDS) as ChangeKind[]).find(name => KINDS[name].test(key)) ?? 'other'
  return [{ key, from: from.value ?? null, to: to.value ?? null, source: source ?? to.parts[0]?.label ?? '', kind }]
}

/** What some layer sets, and each agent's tools, which its charter can set too. */
function keysOf({ draft, squad }: Version): ConfigPath[] {
  const written = leavesOf(draft.merged.config).filter(({ key, value }) => key !== 'routing.rules' && !isEmpty(value))
  return [...written.map(({ path }) => path), ...squad.agents.map(({ id }) => ['agents', id, 'tools'])]
}

function readerOf({ draft, squad }: Version): Reader {
  const { merged, layers, location } = draft
  const clean = cleanerFor(location.root, layers)
  const resolved = asConfig(squad)
  return path => {
    const written = valueAt(merged.config, path)
    const meaning = resolvedAt(resolved, path)
    const isFromCharter = written === undefined && path[2] === 'tools' && meaning !== undefined
    const at = isFromCharter ? path.with(2, 'charter') : path
    const parts = merged
      .settersOf(at)
      .used.map(({ source, config }) => ({ label: source.label, value: clean(valueAt(config, at)) }))
    // A charter's or a skill's frontmatter is not in what it resolves to.
    const isProse = path[2] === 'charter' || path[2] === 'content'
    return { value: clean(written ?? meaning), meaning: isProse ? undefined : clean(meaning), parts }
  }
}

/** A default, in the form that a config would give it. */
function resolvedAt(resolved: Data, path: ConfigPath): unknown {
  const ms = valueAt(resolved, [...path.slice(0, -1), `${path.at(-1)}Ms`])
  const value = typeof ms === 'number' ? formatDuration(ms).replace(' ', '') : valueAt(resolved, path)
  const isPlainModel = isData(value) && 'preferred' in value && isEmpty(value.fallback) && !value.rationale
  return isPlainModel ? value.preferred : isEmpty(value) ? undefined : value
}

function removerOf({ layers }: Draft, path: ConfigPath): string | undefined {
  const removes = ({ config }: Layer): boolean =>
    path.some((_, depth) => valueAt(config, path.slice(0, depth)) === false)
  return layers.find(removes)?.source.label
}

/** A rule is the same rule while it has its id, or without one, what it matches. */
function ruleChanges(before: Version | undefined, after: Version): ConfigChange[] {
  const [old, now] = [rulesOf(before), rulesOf(after)]
  const changed = unique([...now.keys(), ...old.keys()]).flatMap(name => {
    const [from, to] = [old.get(name), now.get(name)]
    const key = (to ?? from)?.key ?? ''
    const off = after.draft.merged.rules.find(
      ({ rule }) => rule.enabled === false && `routing.rules.${rule.id}` === key,
    )
    const field = (setting: Setting, name: string): Setting => ({
      value: valueAt(setting.value, [name]),
      parts: setting.parts.map(({ label, value }) => ({ label, value: valueAt(value, [name]) })),
    })
    if (!from || !to) return change(key, from ?? NOTHING, to ?? NOTHING, off?.origins[0].layer.source.label)
    const fields = unique([from, to].flatMap(({ value }) => Object.keys(value as Data)))
    return fields.flatMap(name => change(`${key}.${name}`, field(from, name), field(to, name)))
  })
  // The order settles a tie.
  const orderOf = (rules: typeof now): string[] => [...rules.keys()].filter(name => old.has(name) && now.has(name))
  const [was, is] = [orderOf(old), orderOf(now)]
  const moved = now.get(is.find((name, index) => name !== was[index]) ?? '')
  const named = (names: string[]): Setting => ({
    value: names.map(name => now.get(name)?.key),
    parts: moved?.parts ?? [],
  })
  return [...changed, ...(moved ? change('routing.rules', named(was), named(is)) : [])]
}

function rulesOf(version: Version | undefined): Map<string, Setting & { key: string }> {
  const rules = new Map<string, Setting & { key: string }>()
  if (!version) return rules
  const { merged, layers, location } = version.draft
  const clean = cleanerFor(location.root, layers)
  const shown = ({ pattern, enabled: _enabled, ...rule }: MergedRule['rule']): unknown =>
    clean(given({ pattern: pattern instanceof RegExp ? String(pattern) : pattern, ...rule }))
  for (const [index, { rule, origins }] of merged.rules.filter(entry => entry.rule.enabled !== false).entries()) {
    const { id, pattern, labels, paths, priority = DEFAULT_PRIORITY, tier = 'standard' } = rule
    let name = id ?? JSON.stringify([String(pattern), labels, paths])
    while (rules.has(name)) name += ' '
    rules.set(name, {
      key: name === id ? `routing.rules.${id}` : `routing.rules[${index}]`,
      value: shown({ ...rule, priority, tier }),
      parts: origins.map(({ layer, path }) => ({
        label: layer.source.label,
        value: shown(valueAt(layer.config, path) ?? {}),
      })),
    })
  }
  return rules
}

function locksOf(version: Version | undefined): Setting {
  const locks = version?.squad.locks
  const parts = (locks ?? []).map(({ preset, key }) => ({ label: preset, value: key }))
  return { value: locks && unique(locks.map(({ key }) => key)).sort(), parts }
}

function isEmpty(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0
}
