import { isDeepStrictEqual } from 'node:util'
import type { Squad } from '../../model'
import type { Draft } from '../load/draft'
import { valueAt, type ConfigPath } from '../problems'

/** In the order in which they are shown: first what runs, what it can reach and what it costs. */
export const KINDS = {
  commands:
    /^run\.(?:setup|verify|agentCmd|copilotFlags|copy|host)$|^run\.sandbox\b|^hosts$|^agents\.[^.]+\.host$|^watch\.actions\b|^hooks\.blockedCommands$/,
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
export interface Setting {
  value: unknown
  /** What it comes to, where two spellings mean the same. */
  meaning?: unknown
  /** Strongest first, the layers that it is made of, each with its part. */
  parts: { label: string; value: unknown }[]
}

export const NOTHING: Setting = { value: undefined, parts: [] }

/** Nothing, if the two mean the same. `remover` is the layer that switched off what held the value, if one did. */
export function change(key: string, from: Setting, to: Setting, remover?: string): ConfigChange[] {
  const means = ({ value, meaning }: Setting): unknown => meaning ?? value
  if (isDeepStrictEqual(from.value, to.value) || isDeepStrictEqual(means(from), means(to))) return []
  const newIn = (one: Setting, other: Setting): string | undefined =>
    one.parts.find(part => !other.parts.some(known => isDeepStrictEqual(known, part)))?.label
  const source = newIn(to, from) ?? remover ?? newIn(from, to)
  const kind = (Object.keys(KINDS) as ChangeKind[]).find(name => KINDS[name].test(key)) ?? 'other'
  return [{ key, from: from.value ?? null, to: to.value ?? null, source: source ?? to.parts[0]?.label ?? '', kind }]
}

export function removerOf({ layers }: Draft, path: ConfigPath): string | undefined {
  const removes = ({ config }: Draft['layers'][number]): boolean =>
    path.some((_, depth) => valueAt(config, path.slice(0, depth)) === false)
  return layers.find(removes)?.source.label
}
