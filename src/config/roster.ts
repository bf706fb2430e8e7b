import {
  BUILT_IN_IDS,
  castTeam,
  CLOUD_AGENT,
  isBuiltIn,
  memberKey,
  PARTICIPANT_GROUPS,
  type Agent,
  type Casting,
  type Human,
  type Registry,
  type Squad,
} from '../model'
import { count } from '../text'
import { createLookup, reportClashes, type Context } from './context'
import type { ConfigPath } from './problems'
import { resolveAgents } from './sections/agents'
import { resolveHumans } from './sections/humans'

/** Everyone on the team, named and in roster order. */
export function resolveRoster(
  context: Context,
  casting: Casting,
  registry: Registry,
): Pick<Squad, 'agents' | 'humans' | 'cast'> {
  const uncast = resolveAgents(context)
  const humans = resolveHumans(context)
  const reserved = [
    ...BUILT_IN_IDS,
    ...[...humans, ...uncast.filter(({ id }) => isBuiltIn(id))].flatMap(({ id, name = id }) => [id, name]),
  ]
  const parts = uncast.filter(({ id }) => !isBuiltIn(id))
  const known = registry.filter(({ id }) => !isBuiltIn(id))
  const { cast, overflow } = castTeam({ parts, casting, registry: known, reserved })
  if (overflow.length > 0 && casting.overflowStrategy === 'reject') {
    const message = `is "reject", and no character is left for ${count(overflow.length, 'agent')}: ${overflow.slice(0, 10).join(', ')}.`
    const hint = 'Give them a `name`, raise `capacity`, or use "rotate" or "generic".'
    context.report(['casting', 'overflowStrategy'], message, hint)
  }

  const names = new Map(cast.map(({ id, name }) => [id, name]))
  const agents = uncast.map((agent): Agent => ({ ...agent, name: agent.name ?? names.get(agent.id) ?? agent.id }))
  ensureDistinct(context, agents, humans)

  const lookup = createLookup(context, { agents, humans })
  const order = (context.config.team?.members ?? []).map(
    (reference, index) => lookup(reference, ['team', 'members', index])?.id,
  )
  const seat = ({ id }: { id: string }): number => (order.includes(id) ? order.indexOf(id) : order.length)
  return { agents: agents.sort((a, b) => seat(a) - seat(b)), humans: humans.sort((a, b) => seat(a) - seat(b)), cast }
}

interface Handle {
  word: string
  /** Who it belongs to, for a message. */
  owner: string
  /** Where the config gives it. Left out for built-in words and names from casting. */
  path?: ConfigPath
}

/** An id or a name finds a member in any letter case, so no two members can share one. */
function ensureDistinct({ config, report }: Context, agents: readonly Agent[], humans: readonly Human[]): void {
  const handlesOf = (section: 'agents' | 'humans', { id, name }: Agent | Human): Handle[] => {
    const owner = `${section}.${id}`
    const idHandle = { word: id, owner, path: section === 'agents' && isBuiltIn(id) ? undefined : [section, id] }
    if (memberKey(name) === memberKey(id)) return [idHandle]
    return [idHandle, { word: name, owner, path: config[section][id]?.name ? [section, id, 'name'] : undefined }]
  }
  const handles: Handle[] = [
    ...['coordinator', CLOUD_AGENT, ...PARTICIPANT_GROUPS].map(word => ({ word, owner: 'squadkit itself' })),
    ...agents.flatMap(agent => handlesOf('agents', agent)),
    ...humans.flatMap(human => handlesOf('humans', human)),
  ]
  reportClashes(
    handles.toSorted((a, b) => Number(Boolean(a.path)) - Number(Boolean(b.path))),
    ({ word }) => memberKey(word),
    (handle, first) => {
      const hint =
        first.path || !first.owner.startsWith('agents.')
          ? 'Choose another.'
          : `Choose another, or give ${first.owner} a new \`name\`.`
      const message = `"${handle.word}" cannot be told from "${first.word}", which belongs to ${first.owner}.`
      report(handle.path ?? handle.owner.split('.'), message, hint, { key: handle.path?.length === 2 })
    },
  )
}
