import { explain, SquadError } from '../model/errors'
import type { Result } from '../runtime/watch/delivery'
import { workIssue } from '../runtime/watch/issue'
import { publishMemory } from '../runtime/watch/memory-branch'
import { claimIssue } from '../runtime/watch/record'
import { UsageError } from './command'
import { log, printJson } from './print'
import { connect } from './ralph'
import { onInterrupt, progress, useTeam, type RunFlags } from './runtime'
import { printSession, sessionAsJson } from './session-report'
import { staffTask } from './task'

export function resultAsJson({ run, pull, issue, status, reason }: Result): object {
  return { ...(run && sessionAsJson(run)), issue, status, reason, pull: pull && { number: pull.number, url: pull.url } }
}

/** `squad run --issue`: one issue, as watch would do it. */
export async function runIssue(flags: RunFlags & { issue: string; agent?: string; model?: string; json?: boolean }): Promise<boolean> {
  const number = Number(/^#?([1-9]\d{0,8})$/.exec(flags.issue)?.[1])
  if (!number) throw new UsageError(`--issue cannot be "${flags.issue}".`, 'Give the issue\'s number.')
  const team = await useTeam(flags)
  const agent = flags.agent === undefined ? undefined : staffTask(team.squad, { title: '' }, flags.agent).agents[0]
  const { ralph } = await connect(team, progress(flags), () => true)
  if (!(await ralph.tracker.issue(number))) throw new SquadError(`${ralph.tracker.name} has no issue #${number}.`, 'Check the number. A pull request is no issue.')

  const signal = onInterrupt()
  const claim = await claimIssue(ralph, number)
  const result: Result = claim ? await workIssue(ralph, claim, { signal, byHand: true, agent, modelOverride: flags.model }) : { issue: number, status: 'skipped', reason: 'another watcher has claimed it' }
  const { status, reason, pull, run } = result
  if (run && !signal.aborted) await publishMemory(ralph).catch((error: unknown) => log.warn(`The memory pull request is not up to date. ${explain(error)}`))

  const ok = status === 'delivered' || status === 'researched'
  if (flags.json) printJson({ ok, ...resultAsJson(result) })
  else if (run) printSession(ok ? { ...run, commit: undefined } : run, ralph.repository)
  if (ok) log.success(`#${number} is delivered${pull ? `: ${pull.url}` : '.'}`)
  else if (status === 'skipped') log.error(`#${number} was not worked on: ${reason}.`)
  else log.error(`#${number} was not delivered${status === 'handed-over' ? ', and is handed to people' : ''}. ${run ? '' : reason}`.trim())
  return ok
}
