import { inboxFiles } from '../../memory/inbox'
import { memberFinder } from '../../model'
import { clip, defuse, explain, paragraphs } from '../../text'
import type { NewFile, Runtime } from '../ports'
import { costOf, formatCost } from '../session/cost'
import type { Ending, Run } from '../session/session'
import { logSession, saveSession } from '../session/store'
import { ensureOwnBranch, moveBranch } from './branch'
import { startOf } from './work-in-progress'

/**
 * Work that passed becomes one commit. Work that did not stays in its worktree, uncommitted, and the branch gets
 * only what was learned. A run that left nothing leaves no branch. Ignored files that the agent wrote keep their worktree.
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
  saveSession(runtime, run)

  const isUnfinished = ending.outcome !== 'done' && Boolean(run.changes.length > 0 || run.merge || run.unread)
  const keepsWorktree = isUnfinished || (run.ignored !== undefined && worktree.exists())
  // Otherwise the branch would move under files that stand on another commit.
  if (keepsWorktree && (run.unread || !isUnfinished)) await worktree.detach()
  await moveBranch(runtime, run, run.commit ?? (isUnfinished ? startOf(run) : undefined))
  if (!keepsWorktree) await worktree.remove()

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
  const parents = [run.base, ...(run.merge?.commits ?? [])]
  if (outcome === 'done') return repository.commit(startOf(run), run.changes, files, commitMessage(run), parents)
  const message = `Record what was learned from: ${clip(defuse(run.title), 60)}`
  return files.length > 0 ? repository.commit(startOf(run), [], files, message) : undefined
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

/** A forge acts on mentions and closing keywords in commit messages too. Only a task that the user typed may have them. */
function commitMessage({ title, issue, summary, authors, id }: Run): string {
  const trailers = `Squad-Agent: ${authors.join(', ')}\nSquad-Session: ${id}`
  return paragraphs(clip(issue === undefined ? title : defuse(title), 72), summary && defuse(summary), trailers)
}
