import { RESERVED_AGENT_NAMES } from '../../hosts/copilot/facts'
import { isBuiltIn, isOneOf, isToolName, memberKey, PARTICIPANT_GROUPS } from '../../model'
import { clip, isData, textField, titleCase, type Data } from '../../text'
import { LIMITS } from '../limits'
import { entriesOf, freeId, listOf, proseOf, type Context, type Entry } from './context'

export interface Roster {
  agents: Record<string, Data>
  /** Ids, in the order of `team.members`. */
  members: string[]
  /** The charter of an agent that was declared as the coordinator. */
  instructions?: unknown
}

/** People declared agents in `agents`, in `team.agents` and in `team.members`, where some have only a name. */
export function translateAgents(context: Context, written: Data): Roster {
  const team = isData(written.team) ? written.team : {}
  const seats = entriesOf(context, team.members, ['team', 'members'])
  const declared = [
    ...entriesOf(context, written.agents, ['agents']),
    ...entriesOf(context, team.agents, ['team', 'agents']),
  ]
  const humans = Object.keys(isData(written.humans) ? written.humans : {})
  const roster: Roster = { agents: {}, members: [] }
  const ids = new Map<string, string>()

  for (const entry of [...declared, ...seats]) {
    const key = memberKey(entry.name)
    const isBare = Object.keys(entry.fields).length === 0 && seats.includes(entry)
    if (isBare && (ids.has(key) || isBuiltIn(key) || humans.includes(key))) continue
    if (ids.has(key)) {
      if (!seats.includes(entry))
        context.warn(entry.path, `is a second agent called "${entry.name}". It is ignored.`, 'Rename or remove one.')
    } else if (key === 'coordinator') {
      roster.instructions = proseOf(context, entry.fields.charter, [...entry.path, 'charter'])
      context.warn(entry.path, 'is built in, so only its charter is used, as `coordinator.instructions`.')
    } else if (key === 'copilot') {
      context.warn(entry.path, "is GitHub's cloud agent, which has no settings here. Rules can still route to it.")
    } else {
      if (isBare && declared.length > 0)
        context.warn(entry.path, `names "${entry.name}", whom no agent defines, so its name is all that it has.`)
      const id = freeId(entry.name, [...ids.values(), ...PARTICIPANT_GROUPS], 'agent')
      ids.set(key, id)
      roster.agents[id] = translateAgent(context, id, entry)
      context.moved(['agents', id], entry.path)
    }
  }
  roster.members = seats.flatMap(({ name }) => ids.get(memberKey(name)) ?? [])
  return roster
}

function translateAgent(context: Context, id: string, entry: Entry): Data {
  const { displayName, role, charter, status, ...others } = entry.fields
  return {
    name: textField(displayName) ?? entry.name,
    role: isBuiltIn(id) ? role : clip(textField(role) ?? titleCase(id), LIMITS.lineChars),
    copilotName: isOneOf(RESERVED_AGENT_NAMES, id) ? `${id}-agent` : undefined,
    ...others,
    charter: proseOf(context, charter, [...entry.path, 'charter']),
    tools: toolsOf(context, entry),
    status: typeof status === 'string' ? status.toLowerCase() : status,
  }
}

/** Copilot enforces a list and the original did not, so one with a word that is no tool was never meant as a limit. */
function toolsOf({ warn }: Context, { name, fields, path }: Entry): unknown[] | undefined {
  const tools = listOf(fields.tools)
  const unknown = tools.filter(tool => typeof tool !== 'string' || !isToolName(tool))
  if (unknown.length === 0 && tools.some(tool => !String(tool).includes('/'))) return tools
  if (tools.length > 0) {
    const words = (unknown.length > 0 ? unknown : tools)
      .map(tool => JSON.stringify(isData(tool) ? tool.name : String(tool)))
      .join(', ')
    const hint = 'To limit it, list only read, edit, search, execute, agent, web or todo.'
    warn([...path, 'tools'], `Copilot has no tool of its own called ${words}, so ${name} keeps every tool.`, hint)
  }
  return undefined
}
