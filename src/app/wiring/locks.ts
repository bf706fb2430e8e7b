import { isDeepStrictEqual } from 'node:util'
import { overlaps, parseKey } from '../../config/keys'
import { runningHost } from '../../hosts/choice'
import { takesModel } from '../../hosts/models'
import { agentOrCoordinator, doers, type Route, type Squad } from '../../model'
import type { Project } from '../../project/load'
import { idsOf, UsageError } from '../../text'

/** Returns `flagged`, unless the flags that made it of the team's own squad have changed what is locked. `program` is the flag that chose what runs. */
export async function keepLocks<Team extends Project>(team: Team, flagged: Squad, program: string = ''): Promise<Team> {
  const { squad } = team
  for (const section of ['run', 'watch'] as const) {
    for (const [name, value] of Object.entries(flagged[section])) {
      if (isDeepStrictEqual(value, Reflect.get(squad[section], name))) continue
      const key = name.replace(/Ms$/, '')
      if (key === 'host' || key === 'agentCmd') await refuseIfLocked(team, program, ['run.host', 'run.agentCmd'])
      const flag = key === 'schedule' ? 'interval' : key.replace(/[A-Z]/g, '-$&').toLowerCase()
      await refuseIfLocked(team, key === 'overnight' ? `${flag}-start or --${flag}-end` : flag, [`${section}.${key}`])
    }
  }
  return { ...team, squad: flagged }
}

/** `--model` holds for whoever does the work, and that may be any member while the owner is open. */
export async function ensureModelFlag(team: Project, route: Route, model: string): Promise<void> {
  const ids = route.sure && !route.team ? route.agents.slice(0, 1) : idsOf(doers(team.squad))
  for (const agent of ids.flatMap(id => agentOrCoordinator(team.squad, id) ?? [])) {
    const host = runningHost(team.squad, agent)
    if (host && !takesModel(host, team.squad, agent, model))
      throw new UsageError(
        `"${model}" is no model of ${host.name}'s, which runs ${agent.id}.`,
        'Give one of its own, or a tier.',
      )
  }
  const moved = ids.filter(id => agentOrCoordinator(team.squad, id)?.model.preferred !== model)
  await refuseIfLocked(
    team,
    'model',
    moved.flatMap(id => ['defaults.model', `agents.${id}.model`]),
  )
}

async function refuseIfLocked({ root, squad }: Project, flag: string, keys: readonly string[]): Promise<void> {
  const lock = squad.locks?.find(({ key }) => keys.some(other => overlaps(parseKey(key), parseKey(other))))
  if (!lock) return
  const { describeLock } = await import('../../config/locks/describe')
  throw new UsageError(
    `--${flag} cannot be used: ${await describeLock(root, lock)}.`,
    `Leave out the flag, or have the value changed in ${lock.preset}.`,
  )
}
