import { bullets } from '../../text'
import type { ConnectedRuntime } from '../connected'
import { noteRun, type Claim } from '../ledger/issue-record'
import { queueMemory } from '../ledger/memory-branch'
import { ceremonyFiles, memoryFiles } from '../run/finish'
import { putAside } from '../session/prune'
import type { Run } from '../session/session'
import { saveSession } from '../session/store'
import { deliver } from './delivery'
import { describeDelivery } from './description'
import { giveUp, handOver, outOfAttempts } from './handover'
import { commentOnce, postable } from './posts'
import type { Result } from './result'

/** Acts on how a run ended: delivers it, counts an attempt, or hands the issue to people. */
export async function settle(runtime: ConnectedRuntime, claim: Claim, run: Run, labelled: boolean): Promise<Result> {
  const { value: record, number } = claim
  const { outcome = 'failed', reason, brokenBase } = run.ending ?? {}
  const isCounted = record.runs.some(summary => summary.id === run.id && summary.endedAt === run.endedAt)
  noteRun(record, run)
  claim.signal.throwIfAborted()
  if (isResumable(run)) return { issue: number, status: outcome === 'cancelled' ? 'cancelled' : 'failed', reason }

  const markSettled = (): void => {
    run.settled = true
    saveSession(runtime, run)
  }
  await queueMemory(runtime, [...(outcome === 'done' ? [] : memoryFiles(runtime, run)), ...ceremonyFiles(run)])
  if (outcome === 'done' && run.commit) {
    const delivery = describeDelivery(runtime, { ...run, commit: run.commit, issue: number }, labelled)
    return deliver(runtime, claim, delivery, markSettled)
  }

  await putAside(runtime, run)
  // Only the first time is free, or a base that stays broken would be tried at each of its commits.
  if (!isCounted && !(brokenBase && !record.brokenBase)) record.attempts++
  if (brokenBase) await noteBrokenBase(runtime, claim, run, brokenBase)
  const answer = finalAnswer(runtime, run)
  const isSpent = record.attempts >= runtime.team.squad.watch.maxAttempts
  const id = `handover-${run.id}`
  if (answer) record.handover = { id, text: answer }
  else if (isSpent) record.handover = { id, text: outOfAttempts(runtime, claim) }
  await claim.save()
  markSettled()
  if (answer) return handOver(runtime, claim)
  const result: Result = isSpent ? await giveUp(runtime, claim) : { issue: number, status: 'failed', reason }
  return { ...result, isOwnFault: true }
}

async function noteBrokenBase(runtime: ConnectedRuntime, claim: Claim, run: Run, commit: string): Promise<void> {
  const notice = `Ralph waits with this issue until the base branch has moved.\n\n${postable(runtime, run.ending?.reason ?? '')}`
  await commentOnce(runtime.forge, ['issues', claim.number], 'broken-base', notice)
  claim.value.brokenBase = { commit, into: run.into }
}

/** What the agent has said that another attempt would only say again, such as that the issue is fixed already. */
function finalAnswer(runtime: ConnectedRuntime, { ending, summary, revisions, plan }: Run): string | undefined {
  const { outcome, reason = '' } = ending ?? {}
  const told = summary ?? bullets(...(plan?.steps.map(step => step.summary) ?? []))
  if (outcome === 'blocked' && plan?.steps.some(({ state }) => state === 'asked')) return postable(runtime, reason)
  if (outcome === 'declined' || outcome === 'blocked')
    return `The agent's answer is **${outcome}**:\n\n${postable(runtime, reason)}`
  // After a revision, the summary may be that of the work which the agent has since undone.
  if (outcome === 'no-change' && told.trim() && revisions === 0)
    return `The agent **changed nothing**, and says:\n\n${postable(runtime, told)}`
  return undefined
}

/** Neither a stop nor an outage is the issue's fault: it costs no attempt, and the run goes on later. */
export function isResumable({ ending }: Run): boolean {
  return ending?.outcome === 'cancelled' || ending?.outage === true
}
