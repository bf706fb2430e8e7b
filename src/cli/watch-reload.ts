import type { FindOptions } from '../config/load/find'
import { loadTeam, type LoadedTeam, type TeamResult } from '../project/team'
import type { Ralph } from '../runtime/forge'
import type { Report } from '../runtime/ports'
import { explain } from '../text/errors'

const NEED_RESTART = ['repo', 'apiUrl', 'authUser'] as const

/** Returns a function that gives new ports when the config has changed. A broken config leaves the last good one in force. */
export function followConfig(
  options: FindOptions,
  first: TeamResult & { team: LoadedTeam },
  adopt: (team: LoadedTeam) => Ralph,
  report: Report,
): () => Promise<Ralph | undefined> {
  let last: TeamResult = first
  let lastError = ''
  return async () => {
    if (!last.watch.changed()) return undefined
    try {
      last = await loadTeam(options, last.tracked)
      if ('error' in last) throw last.error
      const { watch } = last.team.squad
      const ralph = adopt(last.team)
      lastError = ''
      report('notice', 'The config was reloaded.')
      for (const key of NEED_RESTART)
        if (watch[key] !== first.team.squad.watch[key])
          report('warning', `watch.${key} takes effect at the next start.`)
      return ralph
    } catch (error) {
      if (explain(error) !== lastError)
        report('error', `The changed config cannot be used, so the last good one stays.\n${explain(error)}`)
      lastError = explain(error)
      return undefined
    }
  }
}
