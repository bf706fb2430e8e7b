import { DEFAULT_HOST, HOSTS } from '../../hosts/list'
import { builtInUniverses, DEFAULT_AGENDAS, parseSkill, triggersOf, type ModelTier } from '../../model'
import { isText, own, paragraphs, readFrontmatter, splitWords, unique, writeFrontmatter, type Data } from '../../text'
import { isAppend, mapFields } from '../keys'
import { formatPath, valueAt, type ConfigPath } from '../problems'
import type { LayerConfig } from '../schema'
import { DEFAULT_RUNNER } from '../sections/actions'
import { kindOf } from '../sections/ceremonies'
import { toolsOf } from '../sections/charter'
import { DEFAULT_LABELS } from '../sections/watch'
import { PROSE_FIELDS, trimLines } from './prose'

// `{ append: x }` is unwrapped as a layer is read, so the schema and the resolvers see plain values only.

export const RULE_LISTS = ['labels', 'paths', 'agents'] as const

/** By its key in `models`, each host's own tiers. */
const TIERS = Object.values(HOSTS).map(host => [host === DEFAULT_HOST ? 'tiers' : host.id, host.models.tiers] as const)

/** In the order in which they are unwrapped. They are named, since "append" can also be an id. */
export const LIST_FIELDS = Object.entries({
  '': 'hosts',
  team: 'members',
  defaults: 'model.fallback',
  'agents.*': 'expertise capabilities owns skills tools renamedFrom model.fallback',
  'agents.*.mcpServers.*': 'args tools',
  routing: 'rules',
  'routing.rules.*': RULE_LISTS.join(' '),
  casting: 'allowlistUniverses universes.*',
  'skills.*': 'triggers roles tools',
  'ceremonies.*': 'participants',
  models: TIERS.map(([key]) => `${key}.*`).join(' '),
  hooks: 'allowedWritePaths blockedCommands',
  run: 'agentCmd copilotFlags copy verify sandbox.read sandbox.write sandbox.command',
  watch: 'labels skipLabels actions.runsOn actions.steps',
}).flatMap(([section, keys]) => keys.split(' ').map(key => (section ? `${section}.${key}` : key)))

/** What a key holds when no layer sets it, so that appending takes nothing away. */
const UNSET: Record<string, (config: LayerConfig, id: string) => unknown> = {
  'agents.*.tools': ({ agents }, id) => toolsOf(own(agents, id) || {}) ?? ['*'],
  'agents.*.mcpServers.*.tools': () => ['*'],
  'casting.universes.*': (_, name) =>
    builtInUniverses()
      .get(name)
      ?.map(({ name: character, suits }) => ({ name: character, role: suits })),
  'skills.*.triggers': (config, id) => triggersOf(skillIn(config, id)),
  'skills.*.roles': (config, id) => skillIn(config, id).roles,
  'ceremonies.*.participants': () => 'all',
  'ceremonies.*.agenda': ({ ceremonies }, id) => DEFAULT_AGENDAS[kindOf(id, own(ceremonies, id) || {})],
  ...Object.fromEntries(TIERS.map(([key, tiers]) => [`models.${key}.*`, (_, tier) => tiers[tier as ModelTier]])),
  hosts: () => [DEFAULT_HOST.id],
  'hooks.allowedWritePaths': () => ['**'],
  'watch.labels': () => DEFAULT_LABELS,
  'watch.actions.runsOn': () => DEFAULT_RUNNER,
}

/** The config with each `{ append: x }` as `x`, and the keys where that was so. */
export function unwrapAppends(written: Data): { config: Data; appended: Set<string> } {
  const appended = new Set<string>()
  const config = mapFields(written, [...PROSE_FIELDS, ...LIST_FIELDS], (value, path) => {
    if (!isAppend(value)) return value
    appended.add(formatPath(path))
    return value.append === '' || (Array.isArray(value.append) && value.append.length === 0) ? undefined : value.append
  })
  return { config, appended }
}

/** Undoes `unwrapAppends`. */
export function wrapAppends(config: LayerConfig, appended: ReadonlySet<string>): Data {
  const wrap = (value: unknown, path: ConfigPath): unknown =>
    appended.has(formatPath(path)) ? { append: value } : value
  return mapFields<Data>({ ...config }, [...PROSE_FIELDS, ...LIST_FIELDS].reverse(), wrap)
}

/** `merged` has a layer laid over `inherited`. Puts what that replaced back in front, wherever it appends. */
export function applyAppends(merged: LayerConfig, inherited: LayerConfig, layer: Appending): LayerConfig {
  if (layer.appended.size === 0) return merged
  const fields = [...PROSE_FIELDS, ...LIST_FIELDS].filter(field => !field.startsWith('routing.rules'))
  return fields.reduce((config, field) => {
    const without = (): LayerConfig => mapFields(config, [field], () => undefined)
    return mapFields(config, [field], (value, path) => {
      const added = layer.appended.has(formatPath(path)) ? valueAt(layer.config, path) : undefined
      if (added === undefined) return value
      const id = String(path[field.split('.').indexOf('*')])
      const before = valueAt(inherited, path) ?? own(UNSET, field)?.(without(), id)
      if (PROSE_FIELDS.includes(field)) return joinProse(field, before as string | undefined, added as string)
      const items = [...itemsOf(before, path), ...itemsOf(added, path)]
      return /\.(?:agentCmd|copilotFlags|command|args)$/.test(field) ? items : unique(items)
    })
  }, merged)
}

/** A list, also where the config gives one item by itself, or a command line as text. */
export function itemsOf(value: unknown, path: ConfigPath): unknown[] {
  if (isText(value) && /^run\.(?:agentCmd|copilotFlags|sandbox\.command)$/.test(formatPath(path)))
    return splitWords(value) ?? []
  return value === undefined ? [] : [value].flat()
}

interface Appending {
  config: LayerConfig
  appended: ReadonlySet<string>
}

/** Frontmatter counts only at the top of a charter or skill, so the added text's moves there. */
function joinProse(field: string, before: string = '', added: string): string {
  const [old, more] = [readFrontmatter(before), readFrontmatter(added)]
  if (!/charter|content/.test(field) || old.error || Object.keys(more.data).length === 0)
    return paragraphs(before, added)
  return writeFrontmatter({ ...old.data, ...more.data }) + paragraphs(trimLines(old.body), trimLines(more.body))
}

function skillIn({ skills }: LayerConfig, id: string): ReturnType<typeof parseSkill> {
  const { content = '', domain } = own(skills, id) || {}
  const skill = parseSkill(id, String(content))
  return { ...skill, domain: domain ?? skill.domain }
}
