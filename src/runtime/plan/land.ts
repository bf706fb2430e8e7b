import { clip, idsOf, unique } from '../../text'
import { cleanUp } from '../cleanup'
import type { Runtime } from '../ports'
import { clearAway, ensureOwnBranch, moveBranch } from '../run/branch'
import { stepMessage } from '../run/messages'
import { filesOf, type Running } from '../run/running'
import { keepCommit, lastCommit, startOf } from '../run/work-in-progress'
import { saveSession } from '../session/store'
import { stopForRepair } from '../stop'
import { ownersOf } from './check'
import type { Plan, Step } from './plan'

/** A plan goes in the ledger, and each step is told of those before it. */
const MAX_FILES = 50
const MAX_SUMMARY_CHARS = 1500

/**
 * Makes a step that passed its guards the next commit of the run. If another has come first, it has to merge that
 * before, and this resolves to false. Only one step may land at a time.
 */
export async function land({ runtime, run, work }: Running, plan: Plan, step: Step): Promise<boolean> {
  const { repository } = runtime
  const tip = lastCommit(run)
  const hasChange = work.changes.length > 0
  if (hasChange && (work.merge?.commits[0] ?? work.base) !== tip) {
    Object.assign(work, { merging: tip, stage: 'merge' })
    saveSession(runtime, run)
    return false
  }
  const files = filesOf(runtime, work)
  Object.assign(step, { summary: clip(work.summary ?? '', MAX_SUMMARY_CHARS), files: files.slice(0, MAX_FILES) })
  await ensureOwnBranch(runtime, run)
  if (hasChange) {
    const message = stepMessage(runtime, run, step)
    const commit = await repository.commit(startOf(work), work.changes, [], message, [tip]).catch(stopForRepair)
    keepCommit(run, commit, await repository.changes(run.base, commit))
    step.commit = commit
    run.tip ??= commit
  }
  plan.reviewers = unique([...plan.reviewers, ...idsOf(ownersOf(runtime.team.squad, step.agent, files))])
  step.state = 'done'
  saveSession(runtime, run)
  await moveBranch(runtime, run, run.commits?.at(-1))
  await tidyStep(runtime, step)
  return true
}

/** Removes the worktree and the branch of a step that has landed or has no work, unless it wrote files that git ignores. */
export async function tidyStep(runtime: Runtime, step: Step): Promise<void> {
  const { work, state } = step
  if (!work) return
  if (state !== 'done') {
    const isEmpty = work.changes.length === 0 && !work.merge && !work.unread && !work.ignored
    return isEmpty ? cleanUp(runtime, () => clearAway(runtime, work)) : undefined
  }
  if (!work.ignored) {
    await cleanUp(runtime, () => clearAway(runtime, work))
    step.work = undefined
    return
  }
  await ensureOwnBranch(runtime, work)
  await runtime.repository.worktree(work.id).detach()
  await moveBranch(runtime, work, undefined)
}
