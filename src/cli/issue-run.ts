import type { Issue, Ralph } from '../runtime/forge'
import { goesToFleet, workFleet } from '../runtime/issue/research'
import { hasFailed, hasSucceeded, type Result } from '../runtime/issue/result'
import { workIssue, type Order } from '../runtime/issue/work'
import { claimIssue, readRecords } from '../runtime/ledger/issue-record'
import { publishMemory } from '../runtime/ledger/memory-branch'
import { isOverBudget } from '../runtime/watch/budget'
import { createWatcher } from '../runtime/watch/watcher'
import { explain, SquadError } from '../text/errors'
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
export async function runIssue(
  flags: RunFlags & { issue: string; agent?: string; model?: string; json?: boolean; unattended?: boolean },
): Promise<boolean> {
  const number = Number(/^#?([1-9]\d{0,8})$/.exec(flags.issue)?.[1])
  if (!number) throw new UsageError(`--issue cannot be "${flags.issue}".`, "Give the issue's number.")
  const team = await useTeam(flags)
  const agent = flags.agent === undefined ? undefined : staffTask(team.squad, { title: '' }, flags.agent).agents[0]
  const { ralph } = await connect(team, progress(flags), () => true)
  const issue = await ralph.tracker.issue(number)
  if (!issue)
    throw new SquadError(
      `${ralph.tracker.name} has no issue #${number}.`,
      'Check the number. A pull request is no issue.',
    )

  const signal = onInterrupt()
  const order = { signal, agent, modelOverride: flags.model, waives: { quietPeriod: true, label: !flags.unattended } }
  let result = await takeIssue(ralph, issue, order, flags.unattended)
  // A review that came during a revision found the issue claimed, and no later event will bring it up.
  if (flags.unattended && result.run?.answers && (result.status === 'delivered' || result.status === 'skipped')) {
    const next = await takeIssue(ralph, issue, order, true)
    if (next.status !== 'skipped' || next.run) result = next
  }
  const { status, reason, pull, run } = result
  if (run && !signal.aborted)
    await publishMemory(ralph).catch((error: unknown) =>
      log.warn(`The memory pull request is not up to date. ${explain(error)}`),
    )

  // Under a scheduler, an issue that someone else has taken, or that an agent declines, is no failure.
  const ok = flags.unattended ? !hasFailed(result) && status !== 'cancelled' : hasSucceeded(result)
  if (flags.json) printJson({ ok, ...resultAsJson(result) })
  else if (run) printSession(hasSucceeded(result) ? { ...run, commit: undefined } : run, ralph.repository)
  const say = ok ? log.warn : log.error
  if (hasSucceeded(result)) log.success(`#${number} is ${status}${pull ? `: ${pull.url}` : '.'}`)
  else if (status === 'skipped') say(`#${number} was left alone: ${reason}.`)
  else
    say(
      `#${number} was not delivered${status === 'handed-over' ? ', and is handed to people' : ''}. ${reason === run?.ending?.reason ? '' : reason}`.trim(),
    )
  return ok
}

async function takeIssue(ralph: Ralph, issue: Issue, order: Order, unattended: boolean | undefined): Promise<Result> {
  const skipped = (reason: string): Result => ({ issue: issue.number, status: 'skipped', reason })
  const isSpent =
    unattended && isOverBudget({ ...createWatcher(ralph, { cancel: order.signal }), records: await readRecords(ralph) })
  const claim = await claimIssue(ralph, issue.number)
  if (!claim) return skipped('another watcher has claimed it')
  const { pull, findings, handover } = claim.value
  const isResearch =
    unattended && !isSpent && goesToFleet(ralph.team.squad, issue) && !pull && !findings && (handover?.posted ?? true)
  if (isResearch)
    return (await workFleet(ralph, [claim], order.signal, order.waives))[0] ?? skipped('there is nothing to research')
  return workIssue(ralph, claim, { ...order, tidyOnly: isSpent })
}
