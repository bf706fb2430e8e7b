import { recentDecisions } from '../../memory/decisions'
import type { Squad } from '../../model/squad'
import { isData } from '../../text/data'
import { fenced } from '../../text/markdown'
import { count } from '../../text/strings'
import { consultCoordinator } from '../agent/consult'
import { issueIn, itemsIn, textIn } from '../agent/reply'
import type { Issue, Ralph } from '../forge'
import { textKey, type Claim } from '../ledger/issue-record'
import { endingOf } from '../stop'
import { postFindings } from './delivery'
import { giveUp } from './handover'
import { findObstacle, ownerOf, type Waiver } from './labels'
import { postable } from './posts'
import * as prompts from './prompts'
import type { Result } from './result'

export const MAX_FLEET_ISSUES = 5

export function goesToFleet(squad: Squad, issue: Issue): boolean {
  const { watch } = squad
  const { labels, title } = issue
  if (ownerOf(squad, issue)?.kind === 'copilot') return false
  const isResearch =
    labels.some(label => /^(?:(?:type:)?(?:research|spike)|go:needs-research)$/i.test(label)) ||
    /^\W*(?:research|investigate|spike)\b/i.test(title)
  return watch.dispatchMode === 'fleet' || (watch.dispatchMode === 'hybrid' && isResearch)
}

/** One read-only run over several claimed issues. Its findings become comments. Lets go of the claims. */
export async function workFleet(
  ralph: Ralph,
  claims: readonly Claim[],
  signal: AbortSignal,
  waives?: Waiver,
): Promise<Result[]> {
  try {
    const results: Result[] = []
    const ready: { claim: Claim; issue: Issue; owner: string }[] = []
    for (const claim of claims) {
      const issue = await ralph.tracker.issue(claim.number)
      const reason =
        !issue || claim.value.researched === textKey(issue)
          ? 'it is researched already, or gone'
          : (await findObstacle(ralph, issue, waives))?.reason
      if (reason || !issue) results.push({ issue: claim.number, status: 'skipped', reason, gone: !issue?.open })
      else ready.push({ claim, issue, owner: ownerOf(ralph.team.squad, issue)?.id ?? 'coordinator' })
    }
    if (ready.length === 0) return results

    const title = `Research ${ready.map(({ issue }) => `#${issue.number}`).join(', ')}`
    const prompt = (root: string): string => prompts.fleet(ready, recentDecisions(root, 3000))
    const answer = await consultCoordinator(ralph, {
      kind: 'fleet',
      purpose: 'work',
      fleet: true,
      title,
      prompt,
      signal,
    }).catch(endingOf)
    if (!('block' in answer) && (answer.outage || answer.outcome === 'cancelled')) {
      return [
        ...results,
        ...ready.map(({ issue }): Result => ({
          issue: issue.number,
          status: answer.outage ? 'failed' : 'cancelled',
          reason: answer.reason,
        })),
      ]
    }

    // Every finding is in its record before the first is posted, so that a failure to post loses none.
    for (const {
      claim: { value: record },
      issue,
    } of ready) {
      const item =
        'block' in answer
          ? itemsIn(answer.block.findings).find(finding => issueIn(finding) === issue.number)
          : undefined
      const text = isData(item)
        ? textIn(item.summary ?? item.text ?? item.findings, 20_000)
        : ready.length === 1 && 'block' in answer && !answer.block.findings
          ? answer.summary
          : undefined
      if (record.handover) Object.assign(record, { handover: undefined, attempts: 0 })
      if (text) Object.assign(record, { findings: postable(ralph, text), researched: textKey(issue) })
      else record.attempts++
    }
    const reason = 'block' in answer ? 'The fleet had no findings for it.' : (answer.reason ?? answer.outcome)
    for (const { claim } of ready) {
      if (claim.value.findings) results.push(await postFindings(ralph, claim))
      else if (claim.value.attempts >= ralph.team.squad.watch.maxAttempts)
        results.push(
          await giveUp(
            ralph,
            claim,
            `${count(claim.value.attempts, 'attempt')} at research failed.\n\n${fenced(postable(ralph, reason))}`,
          ),
        )
      else results.push({ issue: claim.number, status: 'failed', reason })
    }
    return results
  } finally {
    for (const claim of claims) await claim.release()
  }
}
