import { inboxFiles } from '../../memory/inbox'
import { memberFinder } from '../../model'
import { clip, defuse, paragraphs } from '../../text'
import type { NewFile, Runtime } from '../ports'
import { costOf, formatCost, type Ending, type Run } from '../session/session'
import { logSession, saveSession } from '../session/store'
import { ensureOwnBranch, moveBranch } from './branch'

/**
 * Work that passed becomes one commit. Work that did not stays in its worktree, uncommitted, and the branch gets
 * only what was learned. A run that left nothing leaves no branch.
 */
export async function finish(runtime: Runtime, run: Run, { outcome, reason }: Ending): Promise<void> {
  const { repository, clock } = runtime
  // For an issue, the results of ceremonies go on the memory pull request.
  const files = [...memoryFiles(runtime, run), ...(run.issue === undefined ? ceremonyFiles(run) : [])]
  const isDone = outcome === 'done'
  const keepsWorktree = !isDone && (run.changes.length > 0 || run.unread)
  await ensureOwnBranch(runtime, run)

  if (isDone) run.commit = await repository.commit(run.base, run.changes, files, commitMessage(run))
  else
    run.commit =
      files.length > 0
        ? await repository.commit(run.base, [], files, `Record what was learned from: ${clip(defuse(run.title), 60)}`)
        : undefined
  saveSession(runtime, run)
  await moveBranch(runtime, run, run.commit ?? (keepsWorktree ? run.base : undefined))
  if (!keepsWorktree) await repository.worktree(run.id).remove()

  run.endedAt = clock.now()
  saveSession(runtime, run)
  logSession(runtime, run, `Outcome: ${outcome}`, paragraphs(reason, `Cost: ${formatCost(costOf(run.calls))}`))
}

/** Named after the run, so that no two branches add the same file. */
export function memoryFiles({ team: { squad } }: Runtime, run: Run): NewFile[] {
  const find = memberFinder(squad)
  return run.memory.flatMap(({ agent: id, decisions, learnings }) => {
    const agent = { id, name: find(id)?.name ?? id }
    const stem = `${run.id}-${id}`
    return inboxFiles({ stem, agent, time: run.startedAt, decisions, learnings, scrubPii: squad.hooks.scrubPii })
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
