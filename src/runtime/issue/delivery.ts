import { memberFinder } from '../../model/members'
import { explain } from '../../text/errors'
import { bullets, fenced, paragraphs } from '../../text/markdown'
import { fetchDefaultBranch } from '../agent/consult'
import { withScratchWorktree } from '../agent/workplace'
import { Refused, WorkflowsRefused, type Pull, type Ralph } from '../forge'
import { issueBranch, type Claim, type Delivery } from '../ledger/issue-record'
import { queueMemory } from '../ledger/memory-branch'
import { memoryFiles } from '../run/finish'
import { costOf, describeGate, formatCost, type Run } from '../session/session'
import { giveUp } from './handover'
import { hasLabel } from './labels'
import { commentOnce, mark, postable } from './posts'
import type { Result } from './result'

export function describeDelivery(ralph: Ralph, run: Run & { commit: string }, labelled: boolean): Delivery {
  const find = memberFinder(ralph.team.squad)
  const gates = run.gates.filter(({ revision }) => revision === run.revisions).map(describeGate)
  const body = paragraphs(
    // First, so that nothing in the agent's text, such as an open code fence, can hide it.
    run.answers ? `Ralph has pushed ${run.commit.slice(0, 7)} in answer.` : `Closes #${run.issue}`,
    bullets(
      `**By:** ${postable(ralph, run.authors.map(id => `${find(id)?.name ?? id} (${id})`).join(', then '))}`,
      `**Gates:** ${gates.join('; ') || 'none; nothing has checked this change'}${run.revisions > 0 ? ` (revisions: ${run.revisions})` : ''}`,
      `**Cost:** ${formatCost(costOf(run.calls))}`,
    ),
    postable(ralph, run.summary ?? ''),
  )
  const revises = run.answers && { base: run.base, ids: run.answers }
  return {
    commit: run.commit,
    branch: run.branch,
    labelled,
    revises,
    memory: memoryFiles(ralph, run),
    author: run.authors.at(-1),
    title: postable(ralph, run.title, 200) || `Issue ${run.issue}`,
    body,
  }
}

/** Pushes the work and opens its pull request. Each step looks first, so all of it can be repeated. */
export async function deliver(
  ralph: Ralph,
  claim: Claim,
  delivery: Delivery,
  onceShared?: () => void,
): Promise<Result> {
  const { value: record, number } = claim
  const kept = `The work is on the local branch \`${delivery.branch}\` of the machine that did it.`
  record.delivery = delivery
  try {
    await claim.save()
    onceShared?.()
    const existing = await ralph.tracker.pullFrom(issueBranch(number))
    const pull = delivery.revises
      ? await revisePull(ralph, claim, delivery, existing)
      : (existing ?? (await openPull(ralph, claim, delivery)))
    if (typeof pull === 'string') {
      await dropDelivery(ralph, claim)
      return { issue: number, status: 'skipped', reason: `${pull}, so nothing was delivered. ${kept.slice(0, -1)}` }
    }
    Object.assign(record, {
      delivery: undefined,
      pull: pull.number,
      author: delivery.author,
      attempts: delivery.revises ? record.attempts + 1 : 0,
    })
    record.answered = [...(record.answered ?? []), ...(delivery.revises?.ids ?? [])]
    await moveLocalBranch(ralph, delivery, undefined)
    return { issue: number, status: 'delivered', pull }
  } catch (error) {
    if (!(error instanceof Refused)) throw error
    await dropDelivery(ralph, claim)
    onceShared?.()
    return giveUp(
      ralph,
      claim,
      `The work passed its gates, and could not be delivered. ${kept}\n\n${fenced(postable(ralph, explain(error), 3000))}`,
    )
  }
}

/** The work goes no further, and what was learned in doing it is kept. */
export async function dropDelivery(ralph: Ralph, { value: record }: Claim): Promise<void> {
  await queueMemory(ralph, record.delivery?.memory ?? [])
  record.delivery = undefined
}

/** Or the reason that people no longer want one. */
async function openPull(ralph: Ralph, claim: Claim, delivery: Delivery): Promise<Pull | string> {
  const {
    tracker,
    team: { squad },
  } = ralph
  const branch = issueBranch(claim.number)
  const issue = await tracker.issue(claim.number)
  if (!issue?.open) return 'it was closed meanwhile'
  if (hasLabel(issue, squad.watch.skipLabels) || (delivery.labelled && !hasLabel(issue, squad.watch.labels)))
    return 'its labels were changed meanwhile'
  if (!(await pushNewBranch(ralph, claim, delivery)))
    throw new Refused(`The branch ${branch} exists already, with other commits, and Ralph overwrites none.`)
  await claim.save()
  return tracker.openPull({
    branch,
    title: delivery.title,
    body: `${delivery.body}\n\n${mark(`issue-${claim.number}`)}`,
  })
}

/** If a workflow has changed on the default branch during the run, GitHub takes the older file for a change of ours. */
async function pushNewBranch(ralph: Ralph, claim: Claim, delivery: Delivery): Promise<boolean> {
  const { remote } = ralph
  const push = (): Promise<boolean> => remote.push(issueBranch(claim.number), delivery.commit, undefined)
  try {
    return await push()
  } catch (error) {
    if (!(error instanceof WorkflowsRefused)) throw error
    const main = await fetchDefaultBranch(ralph)
    const merged = await withScratchWorktree(
      ralph,
      `merge-${ralph.owner.id}-${claim.number}`,
      delivery.commit,
      worktree => remote.merge(worktree, main).catch(() => delivery.commit),
    )
    if (merged === delivery.commit) throw error
    await moveLocalBranch(ralph, delivery, merged)
    delivery.commit = merged
    delivery.body = paragraphs(
      delivery.body,
      'The default branch was merged in after the gates, since its workflows had changed.',
    )
    await claim.save()
    return push()
  }
}

/** Moves the run's branch, or with no commit deletes it, unless a person has taken it over. */
async function moveLocalBranch(
  { repository }: Ralph,
  { branch, commit }: Delivery,
  to: string | undefined,
): Promise<void> {
  const { tip, checkouts } = await repository.branch(branch)
  if (tip === commit && checkouts.length === 0) await repository.setBranch(branch, to)
}

/** The commit sits on the branch as it was, and goes up only if the branch is still there: nobody's commit is overwritten. */
async function revisePull(
  ralph: Ralph,
  claim: Claim,
  { commit, body, revises }: Delivery,
  pull: Pull | undefined,
): Promise<Pull | string> {
  if (pull?.state !== 'open') return 'its pull request was closed meanwhile'
  // An earlier try may have pushed it, and a person may have built on it since.
  if (
    !(await ralph.remote.push(pull.branch, commit, revises?.base)) &&
    !(await ralph.remote.holds(pull.branch, commit))
  ) {
    claim.value.attempts++
    return 'someone pushed to its branch meanwhile'
  }
  await commentOnce(ralph, pull.number, `revision-${commit}`, body)
  return pull
}

export async function assignCloudAgent(ralph: Ralph, claim: Claim): Promise<Result> {
  try {
    await ralph.tracker.assignCloudAgent(claim.number)
    return { issue: claim.number, status: 'assigned' }
  } catch (error) {
    if (!(error instanceof Refused)) throw error
    return giveUp(
      ralph,
      claim,
      `It could not be assigned to GitHub's cloud agent, which has to be enabled for this repository and needs a user's token. ${postable(ralph, error.message)}`,
    )
  }
}

export async function postFindings(ralph: Ralph, claim: Claim): Promise<Result> {
  const { value: record, number } = claim
  await claim.save()
  await commentOnce(
    ralph,
    number,
    `findings-${record.researched}`,
    `Findings of a read-only look at this issue. Nothing was changed.\n\n${record.findings}`,
  )
  Object.assign(record, { findings: undefined, attempts: 0 })
  return { issue: number, status: 'researched' }
}
