import { paragraphs, some } from '../../text'
import type { FileChange } from '../ports'
import type { Stage } from '../session/session'
import { Stop } from '../stop'
import { ensureWork, guard } from './guard'
import { absenceHint } from './ignored'
import { whyUnstorable } from './limits'
import * as prompts from './prompts'
import { record, sendBack, shown, type Running } from './running'
import { asGate, startOf } from './work-in-progress'

interface Verdict {
  ok: boolean
  output: string
  /** Files of the change that the command wrote anew, as a formatter does. They stay so. */
  rewritten: string[]
  /** Files of the change that it reverted or deleted. They were put back. */
  undone: string[]
}

export async function verify(running: Running): Promise<Stage> {
  const { runtime, run, worktree } = running
  const command = runtime.team.squad.run.verify
  ensureWork(running)
  const refused = await guard(running)
  if (refused || !command) return refused ?? 'review'

  const first = await runOnce(running, command)
  // Only a pass on what it wrote shows that the commit passes.
  const isRewritten = first.ok && first.undone.length === 0 && first.rewritten.length > 0
  const { ok, output, rewritten, undone } = isRewritten ? await runOnce(running, command) : first
  const altered = undone.length > 0 || !ok ? undone : rewritten
  if (altered.length > 0) {
    const detail = `\`${command}\` ${undone.length > 0 ? 'undoes the change to' : 'rewrites, each time,'} ${some(altered)}`
    const reason = `${detail}, so it has not checked what would be committed. The work is kept.`
    record(running, { gate: 'verify', passed: false, detail: reason })
    // No revision could mend that.
    if (undone.length === run.changes.length)
      throw new Stop({ outcome: 'failed', reason: `${reason} Correct run.verify, then resume.`, outage: true })
    return sendBack(run, prompts.verifyAltered(detail), new Stop({ outcome: 'failed', reason }))
  }

  record(running, { gate: 'verify', passed: ok, detail: ok ? undefined : shown(running, output, 2000) })
  if (ok) return (isRewritten ? await guard(running) : undefined) ?? 'review'
  const reason = paragraphs(`\`${command}\` still fails.`, await absenceHint(runtime, worktree, command + output))
  return sendBack(
    run,
    prompts.verifyFailed(command, shown(running, output, 6000)),
    new Stop({ outcome: 'failed', reason }),
  )
}

function runOnce({ runtime, run, worktree, signal }: Running, command: string): Promise<Verdict> {
  return asGate(run, worktree, async keep => {
    runtime.emit({ type: 'verify-started', command })
    const { ok, output, missing } = await runtime.shell.run(command, worktree.root, signal)
    signal.throwIfAborted()
    if (missing) {
      const reason = `run.verify starts "${missing}", which is not installed. Install it or correct the command, then resume.`
      throw new Stop({ outcome: 'failed', reason, outage: true })
    }
    const now = new Map((await worktree.changes(startOf(run))).map(change => [change.path, change]))
    const undone: string[] = []
    const rewritten: FileChange[] = []
    for (const { path, mode, blob } of run.changes) {
      const after = now.get(path)
      now.delete(path)
      if (after?.blob === blob && after.mode === mode) continue
      if (!after || whyUnstorable(after) || [mode, after.mode].some(each => Number(each) === 0)) undone.push(path)
      else rewritten.push(after)
    }
    if (undone.length === 0) keep.push(...rewritten)
    const leftOut = [...now.values()].filter(({ path, blob }) => run.incidental[path] !== blob).map(({ path }) => path)
    if (ok && leftOut.length > 0) runtime.emit({ type: 'verify-left-changes', paths: leftOut })
    return { ok, output, undone, rewritten: rewritten.map(({ path }) => path) }
  })
}
