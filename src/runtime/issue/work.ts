import { messageOf } from '../../text'
import type { ConnectedRuntime } from '../connected'
import { issueBranch, takeBack, type Claim } from '../ledger/issue-record'
import { attempt } from './attempt'
import { assignCloudAgent, branchExists, deliver, dropDelivery } from './delivery'
import { decideStep } from './facts'
import { giveUp, handOver, outOfAttempts } from './handover'
import { withNewestLabelFirst } from './labels'
import { attemptsUsed, type Order } from './next-step'
import { postFindings, research, type Subject } from './research'
import { skipped, type Result } from './result'

export interface WorkOrder extends Order {
  signal: AbortSignal
  /** From the coordinator. */
  approach?: string
  /** The coordinator's choice of member, which counts only if the owner is still open. */
  picked?: string
  modelOverride?: string
}

/**
 * Takes claimed issues as far as they can go, from wherever the last holder left them, and lets go of the claims.
 * Those that are to be researched share one fleet.
 */
export async function workIssues(
  runtime: ConnectedRuntime,
  claims: readonly Claim[],
  order: WorkOrder,
): Promise<Result[]> {
  try {
    const results: Result[] = []
    const subjects: Subject[] = []
    for (const claim of claims) {
      const outcome = await advance(runtime, claim, order).catch((error: unknown): Result => {
        if (!claim.signal.aborted) throw error
        return { issue: claim.number, status: 'cancelled', reason: messageOf(claim.signal.reason) }
      })
      if ('claim' in outcome) subjects.push(outcome)
      else results.push(outcome)
    }
    return subjects.length > 0 ? [...results, ...(await research(runtime, subjects, order.signal))] : results
  } finally {
    for (const claim of claims) {
      claim.value.running = undefined
      await claim.release()
    }
  }
}

/** Carries out the next step. The issue is read afresh, since the list that chose it may be minutes old. */
async function advance(runtime: ConnectedRuntime, claim: Claim, order: WorkOrder): Promise<Result | Subject> {
  const { value: record, number, inherited } = claim
  const found = await runtime.forge.issues.get(number)
  const issue = found && (await withNewestLabelFirst(runtime.forge.issues, found))
  const { step, situation } = await decideStep(runtime, { order, record, inherited, issue })
  // It got as far as who works on it, so people have handed it back if it was theirs.
  if (situation.route) {
    const attempts = attemptsUsed(situation)
    takeBack(record)
    record.attempts = attempts
  }

  switch (step.do) {
    case 'forget':
      // It may have been opened, and merged, with its reply lost.
      if (record.delivery) record.pull ??= (await runtime.forge.pulls.from(issueBranch(number)))?.number
      await dropDelivery(runtime, claim)
      Object.assign(record, { handover: undefined, findings: undefined, progress: undefined })
      return { ...skipped(number, step.reason), gone: true }
    case 'deliver':
      return deliver(runtime, claim, step.delivery)
    case 'finish handover':
      return handOver(runtime, claim)
    case 'post findings':
      return postFindings(runtime, claim)
    case 'wait':
      return skipped(number, step.reason)
    case 'research':
      return { claim, issue: step.issue }
    case 'assign cloud agent':
      return assignCloudAgent(runtime, claim)
    case 'give up':
      return { ...(await giveUp(runtime, claim, outOfAttempts(runtime, claim))), isOwnFault: true }
    case 'leave the branch':
      return handOver(runtime, claim, `No work was begun. ${branchExists(number)}`)
    default:
      return attempt(runtime, claim, step, order)
  }
}
