import { isDeepStrictEqual } from 'node:util'
import { reportClashes, type Context } from '../config/context'
import type { ConfigPath } from '../config/problems'
import {
  activeAgents,
  COORDINATOR_NAME,
  hostedName,
  isModelId,
  isToolName,
  TOOL_ALIASES,
  type Agent,
  type McpServer,
  type Squad,
} from '../model'
import { idsOf, some, suggest } from '../text'
import { firstHost, namedHosts, runningHost, runningHosts } from './choice'
import type { Host } from './host'
import { DEFAULT_HOST, HOSTS } from './list'
import { asSeenBy, preferenceOn, takesModel } from './models'
import { ensureNotReserved, namePath } from './names'

/** Reports what the team's hosts would drop in silence. */
export function checkHosts(context: Context, squad: Squad): void {
  const hosts = namedHosts(squad)
  const { name } = firstHost(squad)
  ensureKnownTools(context, squad, name)
  ensureNotReserved(context, squad, name, [COORDINATOR_NAME])
  ensureDistinctNames(context, squad, name)
  for (const host of hosts) {
    host.checkConfig(context, asSeenBy(host, squad))
    warnOfForeignModels(context, squad, host)
  }
  const listing = hosts.find(host => host !== DEFAULT_HOST)
  if (listing) ensureOneListOfServers(context, squad, listing.name)
  const fault = commandFault(squad)
  if (fault) context.report(['run', 'agentCmd'], ...fault)
  warnOfIdleKeys(context, squad, hosts)
}

/** What is wrong with a command that is given beside a host, with the fix. */
export function commandFault({ run: { host, agentCmd } }: Squad): [string, string] | undefined {
  if (!host || !agentCmd) return undefined
  const { name, unattended } = HOSTS[host]
  if (!unattended?.isStartedBy(agentCmd))
    return [
      `does not start ${name}, which is the host of the run.`,
      'To have it run as a custom command, name no host.',
    ]
  const [flag] = unattended.clashesIn?.(agentCmd) ?? []
  const hint = `Leave it out. Models are set in the config, and the rest in ${name}'s own settings.`
  return flag ? [`has ${flag}, which would undo what a run sets.`, hint] : undefined
}

/** Whether any agent is run by a program that gets `run.copilotFlags`. */
export function takesFlags(squad: Squad): boolean {
  return !runningHost(squad) || runningHosts(squad).includes(DEFAULT_HOST)
}

function ensureKnownTools({ config, report }: Context, { agents }: Squad, host: string): void {
  for (const { id } of agents) {
    for (const [index, tool] of (config.agents[id]?.tools ?? []).entries()) {
      if (isToolName(tool)) continue
      const hint = `${suggest(tool, TOOL_ALIASES)} Write an MCP tool as "server/tool".`
      report(['agents', id, 'tools', index], `${host} has no tool "${tool}".`, hint)
    }
  }
}

function ensureDistinctNames({ report }: Context, { agents }: Squad, host: string): void {
  reportClashes(
    agents,
    agent => hostedName(agent).toLowerCase(),
    (agent, first) => {
      if (agent.id.toLowerCase() === first.id.toLowerCase()) return
      const message = `${first.id} and ${agent.id} would both be "${hostedName(agent)}" in ${host}.`
      report(namePath(hostedName(agent) === agent.id ? first : agent), message, 'Choose another name.')
    },
  )
}

function warnOfForeignModels({ config, report }: Context, squad: Squad, host: Host): void {
  const isThere = (agent: Agent): boolean => squad.hosts.includes(host.id) || runningHost(squad, agent) === host
  const lacksModel = (agent: Agent): boolean =>
    isModelId(agent.model.preferred) &&
    ![agent.model.preferred, ...agent.model.fallback].some(model => takesModel(host, squad, agent, model))
  const agents = activeAgents(squad).filter(agent => isThere(agent) && lacksModel(agent))
  const [first] = agents
  if (!first) return
  const { preferred } = preferenceOn(host, squad, first)
  const standIn = preferred === 'auto' ? 'the tier that fits each task' : `its ${preferred} tier`
  const more = agents.length > 1 ? ` The like holds for ${some(idsOf(agents.slice(1)), 4)}.` : ''
  report(
    config.agents[first.id]?.model ? ['agents', first.id, 'model'] : ['defaults', 'model'],
    `"${first.model.preferred}" is no model of ${host.name}'s, where ${first.id} gets ${standIn}.${more}`,
    `Add a \`fallback\` that is a tier or one of its models. If it does have this one, list it in models.${host === DEFAULT_HOST ? 'tiers' : host.id}.`,
    { warning: true },
  )
}

function ensureOneListOfServers({ report }: Context, squad: Squad, host: string): void {
  const all = activeAgents(squad).flatMap(({ id, mcpServers }) =>
    Object.entries(mcpServers).map(([name, server]) => ({ id, name, server })),
  )
  const pathOf = ({ id, name }: (typeof all)[number]): ConfigPath => ['agents', id, 'mcpServers', name]
  const setup = ({ tools: _tools, type, ...rest }: McpServer): object => ({ ...rest, isSse: type === 'sse' })
  reportClashes(
    all,
    ({ name }) => name,
    (entry, first) => {
      if (isDeepStrictEqual(setup(entry.server), setup(first.server))) return
      const message = `differs from ${first.id}'s server of that name, and ${host} has one list for all agents.`
      report(pathOf(entry), message, 'Rename one.', { key: true })
    },
  )
}

/** A key that is one host's does nothing in a team without that host. */
function warnOfIdleKeys({ config, report }: Context, squad: Squad, hosts: readonly Host[]): void {
  const warn = (path: ConfigPath, message: string, hint: string): void => report(path, message, hint, { warning: true })
  const runner = runningHost(squad)
  if (config.models?.tiers && !hosts.includes(DEFAULT_HOST) && (runner || !squad.run.agentCmd))
    warn(
      ['models', 'tiers'],
      `is for ${DEFAULT_HOST.name}, which this team does not use.`,
      `Set models.${hosts[0]?.id}.`,
    )
  for (const { id, name } of Object.values(HOSTS).filter(host => host !== DEFAULT_HOST && !hosts.includes(host)))
    if (squad.models[id]) warn(['models', id], `is for ${name}, which this team does not use.`, 'Add it to `hosts`.')
  if (squad.run.copilotFlags.length > 0 && !takesFlags(squad))
    warn(
      ['run', 'copilotFlags'],
      `is not passed to ${runner?.name}.`,
      'Set run.host, and put its flags in run.agentCmd.',
    )
  for (const { name } of runningHosts(squad).filter(host => host !== DEFAULT_HOST && squad.telemetry.enabled))
    warn(['telemetry'], `does not switch on the export of ${name}.`, 'Do that in its own settings.')
  if (!runner && !squad.run.agentCmd && (squad.watch.execute || squad.watch.actions))
    report(['hosts'], 'has none that can work unattended, which `watch` asks for.', 'Set run.host or run.agentCmd.')
}
