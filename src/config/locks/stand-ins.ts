import { isDeepStrictEqual } from 'node:util'
import { isOneOf, RUNNER_IDS } from '../../model'
import { own } from '../../text'
import type { MergedConfig } from '../load/merge'
import { formatPath, valueAt, type ConfigPath } from '../problems'
import { toolsOf } from '../sections/charter'

/** What an agent gets from `defaults`, unless it has its own. */
const DEFAULTED = ['model', 'reasoningEffort', 'budget']

/** The other keys that no longer have their effect once the value at `path` is that of `after`. */
export function keysMovedBy(path: ConfigPath, before: MergedConfig, after: MergedConfig): string[] {
  const [section, id = '', field = ''] = path.map(String)
  const value = valueAt(after, path)
  const isUnset = (at: ConfigPath): boolean => valueAt(before, at) === undefined

  const isOff = path.at(-1) === 'enabled' ? value === false : field === 'status' && value !== 'active'
  if (isOff && value !== undefined) return [formatPath(path.slice(0, -1))]
  if (section === 'agents' && DEFAULTED.includes(field)) {
    const general = ['defaults', ...path.slice(2)]
    return value === undefined || isDeepStrictEqual(value, valueAt(before, general)) ? [] : [formatPath(general)]
  }
  if (section === 'defaults')
    return Object.keys(before.agents)
      .map(agent => ['agents', agent, ...path.slice(1)])
      .filter(isUnset)
      .map(formatPath)
  if (section === 'agents' && field === 'charter') {
    const [old, now] = [before, after].map(({ agents }) => toolsOf(own(agents, id) ?? {}))
    return isDeepStrictEqual(old, now) ? [] : [`agents.${id}.tools`]
  }
  if (section === 'watch' && id === 'ceremonies' && value === false)
    return Object.keys(before.ceremonies)
      .filter(ceremony => before.ceremonies[ceremony]?.schedule)
      .map(ceremony => `ceremonies.${ceremony}.schedule`)

  const key = formatPath(path)
  const startsWorkflows = section === 'watch' && id === 'actions' && !before.watch?.actions && after.watch?.actions
  return [
    ...(changesProgram(path, before, after) ? ['run.host', 'run.agentCmd'] : []),
    section === 'models' && id !== 'tiers' && `models.tiers.${field}`,
    key === 'watch.interval' && 'watch.schedule',
    key === 'watch.schedule' && 'watch.interval',
    key === 'watch.actions.maxParallel' && 'watch.maxConcurrent',
    startsWorkflows && !before.watch?.execute && 'watch.execute',
    key === 'routing.fallback' && value !== 'default-agent' && 'routing.defaultAgent',
    key === 'routing.defaultAgent' && isUnset(['routing', 'fallback']) && 'routing.fallback',
    key === 'telemetry.endpoint' && isUnset(['telemetry', 'enabled']) && 'telemetry.enabled',
  ].filter(moved => typeof moved === 'string')
}

/** Whether the key at `path` has some agent run by another program. */
function changesProgram(path: ConfigPath, before: MergedConfig, after: MergedConfig): boolean {
  const programOf = ({ run, hosts = RUNNER_IDS }: MergedConfig): unknown =>
    run?.host ?? run?.agentCmd ?? hosts.find(id => isOneOf(RUNNER_IDS, id))
  const key = formatPath(path)
  if (path[0] === 'agents' && path[2] === 'host')
    return (valueAt(after, path) ?? programOf(after)) !== programOf(before)
  return (
    key === 'run.agentCmd' ||
    ((key === 'hosts' || key === 'run.host') && !isDeepStrictEqual(programOf(before), programOf(after)))
  )
}
