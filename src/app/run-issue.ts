import { recordsIn } from '../memory/records'
import { cleanUp } from '../runtime/cleanup'
import type { Pull } from '../runtime/forge'
import { previewPlan } from '../runtime/issue/attempt'
import { decideStep } from '../runtime/issue/facts'
import { goesToFleet, routeIssue, withNewestLabelFirst } from '../runtime/issue/labels'
import { hasFailed, hasSucceeded, skipped, type Result } from '../runtime/issue/result'
import { workIssues } from '../runtime/issue/work'
import { claimIssue, readRecords } from '../runtime/ledger/issue-record'
import { publishMemory } from '../runtime/ledger/memory-branch'
import { trimLedger } from '../runtime/ledger/retention'
import { isOverBudget } from '../runtime/watch/budget'
import { explain, inWords, SquadError, UsageError } from '../text'
import { ensureFlags, ensureTeamWork, runTask, staffTask, type TaskRequest } from './run'
import { summarizeSession, type SessionResult, type SessionSummary } from './session-summary'
import { connect } from './wiring/connect'
import { ensureModelFlag } from './wiring/locks'
import { listenerOf } from './wiring/request'
import { useTeam } from './wiring/runtime'

/** How work on one issue ended, as `--json` shows it. */
export type IssueSummary = Partial<SessionSummary> &
  Pick<Result, 'issue' | 'status' | 'reason'> & { pull?: Pick<Pull, 'number' | 'url'> }

export interface IssueRequest extends TaskRequest {
  issue: string | number
  /** For a scheduler: the issue needs its label, the daily budget holds, and nothing to do is no failure. */
  unattended?: boolean
}

export type IssueResult = IssueSummary & { ok: boolean; detail: Result & { session?: SessionSummary } }

/** Does the task or the issue, whichever is given. */
export async function runEither(
  request: TaskRequest & Partial<IssueRequest> & { task?: string },
): Promise<SessionResult | IssueResult> {
  const { task, issue } = request
  if (issue !== undefined) {
    if (task !== undefined) throw new UsageError('Give a task or --issue, not both.')
    return runIssue({ ...request, issue })
  }
  if (request.unattended) throw new UsageError('--unattended is only for --issue.')
  if (!task?.trim())
    throw new UsageError(
      'The task is missing.',
      'Call it as `squad run "<task>"` or `squad run --issue <number>`. A task that looks like a flag goes last, after `--`.',
    )
  return runTask({ ...request, task })
}

/** Does one issue, as watch would. */
async function runIssue(request: IssueRequest): Promise<IssueResult> {
  const { signal, model, unattended, dryRun } = request
  const emit = listenerOf(request)
  ensureFlags(request)
  if (dryRun && unattended) throw new UsageError('--dry-run and --unattended cannot be used together.')
  const number = Number(/^#?([1-9]\d{0,8})$/.exec(String(request.issue))?.[1])
  if (!number) throw new UsageError(`--issue cannot be "${request.issue}".`, "Give the issue's number.")
  const team = await useTeam(request)
  const agent = request.agent === undefined ? undefined : staffTask(team.squad, { title: '' }, request.agent).agents[0]
  const { runtime } = await connect(team, emit, true, process.env, signal)
  const issue = await runtime.forge.issues.get(number)
  const say = inWords(runtime.terms.words)
  if (!issue)
    throw new SquadError(
      say`${runtime.forge.repo} has no issue #${number}.`,
      say`Check the number. A pull request is no issue.`,
    )
  if (model !== undefined) {
    const labelled = await withNewestLabelFirst(runtime.forge.issues, issue)
    const route = routeIssue(team.squad, labelled, agent, recordsIn(team.root, team.squad))
    await ensureModelFlag(team, request.team ? { ...route, team: true } : route, model)
  }

  const waives = { quietPeriod: true, label: !unattended, brokenBase: !unattended }
  const asked = { signal, agent, team: request.team, modelOverride: model, waives }
  const preview = async (): Promise<Result> => {
    const asIfNew = { record: { attempts: 0, runs: [] }, inherited: false, unsettled: null }
    const labelled = await withNewestLabelFirst(runtime.forge.issues, issue)
    const { step } = await decideStep(runtime, { ...asIfNew, order: asked, issue: labelled })
    if (step.do !== 'start') return skipped(number, 'reason' in step ? step.reason : 'no run would start on it')
    ensureTeamWork(step.route)
    return previewPlan(runtime, step, asked)
  }
  const take = async (): Promise<Result> => {
    const tidyOnly = unattended && isOverBudget(runtime, await readRecords(runtime))
    const research = unattended && goesToFleet(team.squad, await withNewestLabelFirst(runtime.forge.issues, issue))
    const claim = await claimIssue(runtime, number)
    const order = { ...asked, tidyOnly, research }
    const [result] = claim ? await workIssues(runtime, [claim], order) : []
    return result ?? skipped(number, 'another watcher has claimed it')
  }
  emit({ type: 'work-began' })
  let result = await (dryRun ? preview() : take())
  // A review that came during a revision found the issue claimed, and no later event will bring it up.
  if (unattended && result.run?.answers && (result.status === 'delivered' || result.status === 'skipped')) {
    const next = await take()
    if (next.status !== 'skipped' || next.run) result = next
  }
  if (result.run && !signal.aborted && !dryRun)
    await publishMemory(runtime).catch((error: unknown) =>
      emit({ type: 'memory-pull-stale', error: explain(error), willRetry: false }),
    )
  if (unattended && result.run && !signal.aborted) await cleanUp(runtime, () => trimLedger(runtime))

  // Under a scheduler, an issue that someone else has taken, or that an agent declines, is no failure.
  const ok = unattended ? !hasFailed(result) && result.status !== 'cancelled' : hasSucceeded(result)
  const session = result.run && summarizeSession(result.run, runtime.repository)
  return { ok, ...summarizeResult(result), detail: { ...result, session } }
}

export function summarizeResult({ run, pull, issue, status, reason }: Result): IssueSummary {
  const link = pull && { number: pull.number, url: pull.url }
  return { ...(run && summarizeSession(run)), issue, status, reason, pull: link }
}
