import { titleCase } from '../text'
import type { Agent, Squad } from './squad'
import { onlyReads } from './tools'
import { BUILT_IN_IDS, CLOUD_AGENT, isOneOf } from './vocabulary'

/** Anyone that work can be routed to. */
export interface Member {
  id: string
  name: string
  kind: 'agent' | 'human' | 'coordinator' | 'cloud'
  active: boolean
}

/** What hosts call the coordinator. */
export const COORDINATOR_NAME = 'squad'

type Roster = Pick<Squad, 'agents' | 'humans'>

export function listMembers({ agents, humans }: Roster): Member[] {
  return [
    ...agents.map(({ id, name, status }): Member => ({ id, name, kind: 'agent', active: status === 'active' })),
    ...humans.map(({ id, name }): Member => ({ id, name, kind: 'human', active: true })),
    { id: 'coordinator', name: 'Coordinator', kind: 'coordinator', active: true },
    { id: CLOUD_AGENT, name: titleCase(CLOUD_AGENT), kind: 'cloud', active: true },
  ]
}

/** Finds members by id or name, in any letter case, with or without `@`, emoji or punctuation. */
export function memberFinder(roster: Roster): (reference: string) => Member | undefined {
  const members = listMembers(roster)
  const byId = new Map(members.map(member => [member.id, member]))
  // Made on first use: watch asks for a finder for each open issue in each round, and nearly always by id.
  let byKey: Map<string, Member> | undefined
  const index = (): Map<string, Member> =>
    new Map([
      ...members.map(member => [memberKey(member.name), member] as const),
      ...members.map(member => [memberKey(member.id), member] as const),
    ])
  return reference => byId.get(reference) ?? (byKey ??= index()).get(memberKey(reference))
}

export function findAgent(roster: Roster, reference: string): Agent | undefined {
  const id = memberFinder(roster)(reference)?.id
  return roster.agents.find(agent => agent.id === id)
}

/** The agent with this id. The coordinator counts as one here, since it can be run like any other. */
export function agentOrCoordinator(squad: Squad, id: string): Agent | undefined {
  if (id !== 'coordinator') return squad.agents.find(agent => agent.id === id)
  return {
    id,
    name: 'Coordinator',
    copilotName: COORDINATOR_NAME,
    role: 'Coordinator',
    charter: squad.coordinator.instructions,
    status: 'active',
    expertise: [],
    capabilities: [],
    owns: [],
    skills: [],
    mcpServers: {},
    renamedFrom: [],
    ...squad.defaults,
  }
}

/** What hosts call an agent: its id, unless a host reserves that. */
export function hostedName(agent: Agent): string {
  return agent.copilotName
}

/** False for an agent whose tools only read: a run of its own would cost tokens and could not succeed. */
export function canChangeFiles({ tools }: Agent): boolean {
  return !onlyReads(tools) || Boolean(tools?.some(tool => tool.includes('/')))
}

/** Two ids or names with the same key would be taken for each other. */
export function memberKey(reference: string): string {
  const words = reference
    .normalize('NFKC')
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu)
  return words?.join('-') ?? reference
}

export function isBuiltIn(id: string): boolean {
  return isOneOf(BUILT_IN_IDS, id)
}

/** The members that a task can be given to. */
export function doers(squad: Pick<Squad, 'agents'>): Agent[] {
  return workers(squad).filter(canChangeFiles)
}

/** One of those, by whichever of its names a model has used. */
export function findDoer(squad: Roster, reference: string): Agent | undefined {
  const id = findAgent(squad, reference)?.id
  return doers(squad).find(agent => (id ? agent.id === id : hostedName(agent) === reference))
}

/** The active agents that the team declared, without Scribe and Ralph. */
export function workers({ agents }: Pick<Squad, 'agents'>): Agent[] {
  return agents.filter(isWorker)
}

export function activeAgents({ agents }: Pick<Squad, 'agents'>): Agent[] {
  return agents.filter(({ status }) => status === 'active')
}

export function isWorker({ id, status }: Agent): boolean {
  return status === 'active' && !isBuiltIn(id)
}
