import { alternatives, isData, orUndefined, type Data } from '../../text'
import { findingsOf } from '../checks'
import { layerSchema } from '../schema'
import { listOf, type Context } from './context'

export function translateRouting({ moved }: Context, written: unknown): unknown {
  if (Array.isArray(written)) moved(['routing', 'rules'], ['routing'])
  const routing = Array.isArray(written) ? { rules: written } : written
  if (!isData(routing)) return routing
  const { rules, fallbackBehavior, fallback = fallbackBehavior, ...others } = routing
  const translated = Array.isArray(rules) ? rules.map(rule => (isData(rule) ? translateRule(rule) : rule)) : rules
  return { ...others, fallback, rules: translated }
}

/** The original's one `pattern` held words, labels, globs or a regular expression, and nothing told them apart. */
export function readPattern(pattern: string): { pattern?: string | RegExp; labels?: string[]; paths?: string[] } {
  const literal = /^\/(.+)\/([dgimsuy]*)$/.exec(pattern)
  const isWords = !literal && findingsOf(layerSchema, { routing: { rules: [{ pattern }] } }).length === 0
  const parts = alternatives(pattern)
  if (!isWords) return { pattern: toRegExp(literal?.[1] ?? parts.join('|'), literal?.[2] ?? 'i') ?? pattern }
  const labels = parts.filter(part => /^labels?:/i.test(part))
  const paths = parts.filter(part => /^\*(?:\.\w+)+$|^[\w.*-]+\/\S*\*|^[\w.*-]+\/(?:\S+\/)?$/.test(part))
  const words = parts.filter(part => !labels.includes(part) && !paths.includes(part))
  return {
    pattern: words.join('|') || undefined,
    labels: labels.length > 0 ? labels.map(label => label.replace(/^labels?:\s*/i, '')) : undefined,
    paths: paths.length > 0 ? paths : undefined,
  }
}

function translateRule({ pattern, workType, keywords, examples, agent, agents = agent, ...others }: Data): Data {
  const words = [pattern, workType, keywords, workType === undefined ? undefined : examples].flatMap(listOf)
  const isText = words.length > 0 && words.every(word => typeof word === 'string')
  const match = isText
    ? Object.entries(readPattern(words.join('|'))).filter(([, value]) => value)
    : [['pattern', pattern]]
  const shown = workType === undefined ? examples : undefined
  return { ...Object.fromEntries(match), agents: listOf(agents), ...others, examples: shown }
}

function toRegExp(source: string, flags: string): RegExp | undefined {
  return source ? orUndefined(() => new RegExp(source, flags)) : undefined
}
