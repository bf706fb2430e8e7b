import { ROUTE_LABEL_PREFIX } from '../../model'
import { explain, paragraphs } from '../../text'
import { fetchDefaultBranch, type ConnectedRuntime } from '../connected'
import type { Issue } from '../forge'
import type { Claim, IssueRecord } from '../ledger/issue-record'
import { createRun, performRun, reopenRun } from '../run/run'
import type { Run } from '../session/session'
import { workKey } from './facts'
import { followUpRequest } from './follow-up'
import { hasLabel, ownerOf, taskOf } from './labels'
import type { IssueStep } from './next-step'
import { readThread } from './posts'
import { issueTask } from './prompts'
import { skipped, type Result } from './result'
import { isResumable, settle } from './settle'
import type { WorkOrder } from './work'

type RunStep = Extract<IssueStep, { do: 'start' | 'revise' | 'resume' }>

/** One try at an issue: a run, and whatever follows from how it ends. */
export async function attempt(
  runtime: ConnectedRuntime,
  claim: Claim,
  step: RunStep,
  order: WorkOrder,
): Promise<Result> {
  const run = await runFor(runtime, claim.value, step, order)
  if (!run) return skipped(claim.number, 'its branch is moving')
  run.modelOverride = order.modelOverride ?? run.modelOverride
  if (run.endedAt === undefined || isResumable(run)) {
    claim.value.running = true
    await claim.save()
    const signal = AbortSignal.any([order.signal, claim.signal])
    await performRun(runtime, step.do === 'resume' ? await reopenRun(runtime, run) : run, signal)
  }
  if (run.pick === 'made' && !order.signal.aborted) await labelOwner(runtime, claim.number, run.agent)
  const labelled = Boolean(hasLabel(step.issue, runtime.team.squad.watch.labels))
  return { ...(await settle(runtime, claim, run, labelled)), run }
}

/** Shows people who has it, and saves the next attempt a pick. A label that a person gave meanwhile stands. */
async function labelOwner({ forge, team, emit }: ConnectedRuntime, number: number, agent: string): Promise<void> {
  try {
    const issue = await forge.issues.get(number)
    const isOpen = (label: string): boolean =>
      (ownerOf(team.squad, { labels: [label] })?.id ?? 'coordinator') === 'coordinator'
    if (issue?.labels.every(isOpen)) await forge.issues.addLabel(number, ROUTE_LABEL_PREFIX + agent)
  } catch (error) {
    // The work is worth more than its label.
    emit({ type: 'owner-unlabelled', number, error: explain(error) })
  }
}

async function runFor(
  runtime: ConnectedRuntime,
  record: IssueRecord,
  step: RunStep,
  { approach, picked }: WorkOrder,
): Promise<Run | undefined> {
  const { issue } = step
  if (step.do === 'resume') {
    const { run } = step
    // Nothing is built on the old commit yet, and what made `setup` fail may be mended by now.
    if (run.stage === 'setup' && run.changes.length === 0 && !run.answers) run.base = await fetchDefaultBranch(runtime)
    return run
  }
  if (step.do === 'revise') {
    const request = await followUpRequest(runtime, issue, record, step.feedback)
    return request && createRun(runtime, { ...request, key: workKey(issue, step.feedback) })
  }
  const { agents, tier, sure } = step.route
  return createRun(runtime, {
    key: workKey(issue),
    task: taskOf(issue),
    agents: !sure && picked ? [picked] : agents,
    pick: sure ? undefined : picked ? 'made' : 'due',
    tier,
    base: await fetchDefaultBranch(runtime),
    instructions: await instructionsFor(runtime, record, issue, approach),
    issue: issue.number,
    watched: true,
  })
}

async function instructionsFor(
  { forge, forgeName }: ConnectedRuntime,
  record: IssueRecord,
  issue: Issue,
  approach: string | undefined,
): Promise<string> {
  const thread = await readThread(forge, issue.number, record)
  const last = record.attempts > 0 ? record.runs.at(-1) : undefined
  return issueTask(forgeName, issue, thread, approach, last && paragraphs(last.reason, last.failedGates.at(-1)))
}
