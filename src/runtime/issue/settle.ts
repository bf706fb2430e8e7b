import type { Ralph } from '../forge'
import { noteRun, type Claim } from '../ledger/issue-record'
import { queueMemory } from '../ledger/memory-branch'
import { ceremonyFiles, memoryFiles } from '../run/finish'
import { putAside } from '../session/prune'
import type { Run } from '../session/session'
import { saveSession } from '../session/store'
import { deliver, describeDelivery } from './delivery'
import { giveUp, handOver, outOfAttempts } from './handover'
import { postable } from './posts'
import type { Result } from './result'

/** Acts on how a run ended: delivers it, counts an attempt, or hands the issue to people. */
export async function settle(ralph: Ralph, claim: Claim, run: Run, labelled: boolean): Promise<Result> {
  const { value: record, number } = claim
  const { outcome = 'failed', reason } = run.ending ?? {}
  const isCounted = record.runs.some(summary => summary.id === run.id && summary.endedAt === run.endedAt)
  noteRun(record, run)
  claim.signal.throwIfAborted()
  if (isResumable(run)) return { issue: number, status: outcome === 'cancelled' ? 'cancelled' : 'failed', reason }

  const markSettled = (): void => {
    run.settled = true
    saveSession(ralph, run)
  }
  await queueMemory(ralph, [...(outcome === 'done' ? [] : memoryFiles(ralph, run)), ...ceremonyFiles(run)])
  if (outcome === 'done' && run.commit)
    return deliver(ralph, claim, describeDelivery(ralph, { ...run, commit: run.commit }, labelled), markSettled)

  await putAside(ralph, run)
  if (!isCounted) record.attempts++
  const isFinal = outcome === 'declined' || outcome === 'blocked'
  const isSpent = record.attempts >= ralph.team.squad.watch.maxAttempts
  const id = `handover-${run.id}`
  if (isFinal)
    record.handover = { id, text: `The agent's answer is **${outcome}**:\n\n${postable(ralph, reason ?? '')}` }
  else if (isSpent) record.handover = { id, text: outOfAttempts(ralph, claim) }
  await claim.save()
  markSettled()
  if (isFinal) return handOver(ralph, claim)
  return isSpent ? giveUp(ralph, claim) : { issue: number, status: 'failed', reason }
}

/** Neither a stop nor an outage is the issue's fault: it costs no attempt, and the run goes on later. */
export function isResumable({ ending }: Run): boolean {
  return ending?.outcome === 'cancelled' || ending?.outage === true
}
