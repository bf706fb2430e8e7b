import { readHealth } from '../runtime/watch/health'
import { formatDuration } from '../text/duration'
import { indent, print, printJson } from './print'
import { describeHealth } from './watch-log'

export function printHealth(root: string, json: boolean | undefined): void {
  const [health] = readHealth(root)
  const live = health?.running ? health : undefined
  if (json) {
    printJson({
      ok: true,
      running: live !== undefined,
      pid: health?.owner.pid ?? null,
      round: health?.round ?? 0,
      nextPoll: live?.nextPoll ? new Date(live.nextPoll).toISOString() : null,
      activity: live?.activity ?? (health && health.activity !== 'stopped' ? 'dead' : 'stopped'),
      startedAt: health && new Date(health.startedAt).toISOString(),
      repo: health?.repo,
      issues: health?.issues,
      working: live?.working ?? [],
      failures: health?.failures,
      lastError: health?.lastError,
    })
    return
  }
  if (live)
    print(
      `Ralph is watching ${live.repo}: process ${live.owner.pid}, up ${formatDuration(Date.now() - live.startedAt)}.\n${indent(describeHealth(live))}`,
    )
  else if (!health) print('Ralph is not running, and has not run here.')
  else
    print(
      `Ralph is not running. Process ${health.owner.pid} ${health.activity === 'stopped' ? 'stopped' : 'died'} after round ${health.round}.`,
    )
  if (health?.lastError) print(indent(`The last failure: ${health.lastError}`))
}
