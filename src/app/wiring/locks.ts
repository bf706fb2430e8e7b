import { isDeepStrictEqual } from 'node:util'
import { overlaps, parseKey } from '../../config/keys'
import { agentOrCoordinator, doers, type Route, type Squad } from '../../model'
import type { Project } from '../../project/load'
import { idsOf, UsageError } from '../../text'

/** Returns `flagged`, unless the flags that made it of the team's own squad have changed what is locked. */
export async function keepLocks<Team extends Project>(team: Team, flagged: Squad): Promise<Team> {
  const { squad } = team
  for (const section of ['run', 'watch'] as const) {
    for (const [name, value] of Object.entries(flagged[section])) {
      if (isDeepStrictEqual(value, Reflect.get(squad[section], name))) continue
      const key = name.replace(/Ms$/, '')
      const flag = key === 'schedule' ? 'interval' : key.replace(/[A-Z]/g, '-$&').toLowerCase()
      await refuseIfLocked(team, key === 'overnight' ? `${flag}-start or --${flag}-end` : flag, [`${section}.${key}`])
    }
  }
  return { ...team, squad: flagged }
}

/** `--model` holds for whoever does the work, and that may be any member while the owner is open. */
export async function keepModelLocks(team: Project, route: Route, model: string): Promise<void> {
  const ids = route.sure && !route.team ? route.agents.slice(0, 1) : idsOf(doers(team.squad))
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
