import type { Context } from '../config/context'
import { valueAt } from '../config/problems'
import { activeAgents, isModelId, type Agent, type Squad } from '../model'
import { idsOf, some } from '../text'

// What a host does with each thing that a config can ask for. One table gives both build's warnings and doctor's rows.

export type Feature = keyof typeof FEATURES

/** How it is honoured, or what falls short and what to do about that. */
export type Support = Record<Feature, string | Shortfall>

export interface Shortfall {
  /** A sentence that starts with the host's name, without that. */
  lacks: string
  hint?: string
  /** Whose value it falls short of. Left out, everyone's. */
  affects?(agent: Agent): unknown
}

interface Use {
  /** The key that asks for it: one of each agent, or else of the team. */
  key: string
  isUsed(squad: Squad, agent: Agent): unknown
  /** It has a row even so. */
  isAlwaysShown?: true
}

const FEATURES = {
  delegation: { key: 'hosts', isUsed: () => true },
  delegateOnly: { key: 'coordinator.delegateOnly', isUsed: ({ coordinator }) => coordinator.delegateOnly },
  modelTiers: {
    key: 'model',
    isUsed: (_, { model }) => model.preferred !== 'auto' && !isModelId(model.preferred),
    isAlwaysShown: true,
  },
  reasoningEffort: { key: 'reasoningEffort', isUsed: (_, agent) => agent.reasoningEffort },
  toolLimits: { key: 'tools', isUsed: (_, { tools }) => tools && !tools.includes('*') },
  mcpServers: { key: 'mcpServers', isUsed: (_, agent) => Object.keys(agent.mcpServers).length > 0 },
  skills: { key: 'skills', isUsed: ({ skills }) => skills.length > 0 },
  blockedCommands: { key: 'hooks.blockedCommands', isUsed: ({ hooks }) => hooks.blockedCommands.length > 0 },
  writePaths: { key: 'hooks.allowedWritePaths', isUsed: ({ hooks }) => hooks.allowedWritePaths },
  questions: { key: 'hooks.maxAskUser', isUsed: ({ hooks }) => hooks.maxAskUser !== undefined },
  memory: { key: 'hooks.memory', isUsed: ({ hooks }) => hooks.memory },
} satisfies Record<string, Use>

/** One warning for each feature that falls short, at a key that asks for it. What is only a default gets none. */
export function warnOfShortfalls({ config, report }: Context, squad: Squad, host: string, support: Support): void {
  for (const [feature, { key }] of usesOf()) {
    const shortfall = support[feature]
    if (typeof shortfall === 'string') continue
    const asking = affected(squad, feature, shortfall).flatMap(({ id }) => {
      const paths = key.includes('.')
        ? [key.split('.')]
        : [
            ['agents', id, key],
            ['defaults', key],
          ]
      // Tools may come from a charter's frontmatter.
      const path =
        paths.find(one => valueAt(config, one) !== undefined) ??
        (key === 'tools' ? ['agents', id, 'charter'] : undefined)
      return path ? [{ id, path }] : []
    })
    const who = key.includes('.') ? '' : ` This concerns ${some(idsOf(asking), 4)}.`
    if (asking[0]) report(asking[0].path, `${host} ${shortfall.lacks}${who}`, shortfall.hint, { warning: true })
  }
}

/** For the features that this team uses. */
export function supportRows(squad: Squad, support: Support): Record<string, string> {
  const rows = usesOf().flatMap(([feature, { isAlwaysShown }]) => {
    const how = support[feature]
    if (!isAlwaysShown && affected(squad, feature).length === 0) return []
    if (typeof how === 'string') return [[feature, how]]
    return [[feature, affected(squad, feature, how).length > 0 ? `it ${how.lacks.slice(0, -1)}` : 'yes']]
  })
  return Object.fromEntries(rows)
}

function affected(squad: Squad, feature: Feature, shortfall?: Shortfall): Agent[] {
  const { isUsed }: Use = FEATURES[feature]
  return activeAgents(squad).filter(agent => isUsed(squad, agent) && (!shortfall?.affects || shortfall.affects(agent)))
}

function usesOf(): [Feature, Use][] {
  return Object.entries(FEATURES) as [Feature, Use][]
}
