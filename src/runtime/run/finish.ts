import { inboxFiles } from '../../memory/inbox'
import { memberFinder } from '../../model'
import { clip, defuse, explain, paragraphs } from '../../text'
import { cleanUp } from '../cleanup'
import { stepOfCommit } from '../plan/plan'
import type { NewFile, Runtime } from '../ports'
import { costOf, formatCost } from '../session/cost'
import type { Ending, Run } from '../session/session'
import { logSession, saveSession } from '../session/store'
import { ensureOwnBranch, moveBranch } from './branch'
import { commitMessage, stepMessage } from './messages'
import { choreTitle } from './titles'
import { isCommitted, lastCommit, restingPoint, startOf } from './work-in-progress'

/**
 * Work that passed becomes one commit, after those of its steps. Work that did not stays in its worktree, uncommitted,
 * and the branch gets only what was learned. A run that left nothing leaves no branch. Ignored files that the agent
 * wrote keep their worktree.
 */
export async function finish(runtime: Runtime, run: Run, reached: Ending): Promise<Ending> {
  const { repository, clock } = runtime
  const worktree = repository.worktree(run.id)
  await ensureOwnBranch(runtime, run)
  let ending = reached
  run.commit = await commitRun(runtime, run, reached).catch((error: unknown) => {
    if (reached.outcome === 'done') ending = { outcome: 'failed', reason: explain(error), outage: true }
    else runtime.emit({ type: 'learning-uncommitted', error: explain(error) })
    return undefined
  })
  run.ending = ending
  if (ending.outcome === 'done' && run.commit && isCommitted(run)) replaceLastCommit(run, run.commit)
  saveSession(runtime, run)

  const isUnfinished =
    !['done', 'planned'].includes(ending.outcome) && Boolean(run.changes.length > 0 || run.merge || run.unread)
  const keepsWorktree =
    (isUnfinished && (run.unread || !isCommitted(run))) || (run.ignored !== undefined && worktree.exists())
  // Otherwise the branch would move under files that stand on another commit.
  if (keepsWorktree && (run.unread || !isUnfinished)) await worktree.detach()
  await moveBranch(runtime, run, run.commit ?? (isUnfinished ? restingPoint(run) : undefined))
  if (!keepsWorktree) await cleanUp(runtime, () => worktree.remove())

  run.endedAt = clock.now()
  saveSession(runtime, run)
  const cost = `Cost: ${formatCost(costOf(run.calls))}`
  logSession(runtime, run, `Outcome: ${ending.outcome}`, paragraphs(ending.reason, cost))
  return ending
}

async function commitRun(runtime: Runtime, run: Run, { outcome }: Ending): Promise<string | undefined> {
  const { repository } = runtime
  // For an issue, the results of ceremonies go on the memory pull request.
  const files = [...memoryFiles(runtime, run), ...(run.issue === undefined ? ceremonyFiles(run) : [])]
  if (outcome !== 'done') {
    const message = choreTitle(
      runtime.team.squad,
      `Record what was learned from: ${clip(defuse(run.title, runtime.terms.live), 60)}`,
    )
    return files.length > 0 && !run.passed ? repository.commit(restingPoint(run), [], files, message) : undefined
  }
  const last = lastCommit(run)
  const step = isCommitted(run) ? stepOfCommit(run, last) : undefined
  if (!step) {
    const parents = [last]
    for (const other of run.merge?.commits ?? [])
      if (!run.passed || !(await repository.descends(last, other))) parents.push(other)
    return repository.commit(startOf(run), run.changes, files, commitMessage(runtime, run), parents)
  }
  // The steps needed no revision, so the memory goes in the last one's commit.
  if (files.length === 0) return last
  return repository.commit(last, [], files, stepMessage(runtime, run, step), [run.commits?.at(-2) ?? run.base])
}

function replaceLastCommit(run: Run, commit: string): void {
  const step = stepOfCommit(run, lastCommit(run))
  if (!step) return
  step.commit = commit
  run.commits = run.commits?.with(-1, commit)
}

/** Named after the run, so that no two branches add the same file. */
export function memoryFiles({ team: { squad } }: Runtime, run: Run): NewFile[] {
  const find = memberFinder(squad)
  return run.memory.flatMap(({ agent: id, decisions, learnings }) => {
    const agent = { id, name: find(id)?.name ?? id }
    const stem = `${run.id}-${id}`
    return inboxFiles({
      stem,
      agent,
      time: run.startedAt,
      decisions,
      learnings,
      scrubPii: squad.hooks.scrubPii,
      fromUser: run.issue === undefined,
    })
  })
}

export function ceremonyFiles({ ceremonies = [] }: Run): NewFile[] {
  return ceremonies.flatMap(({ files }) => files)
}
