import { paragraphs, some } from '../../text'
import { isDeletion, type FileChange } from '../ports'
import type { Run, Stage } from '../session/session'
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
  /** Other files that it changed. They were put back. */
  others?: string[]
  /** What it did that leaves the change unchecked. That was undone. */
  spoiled?: Spoiled
}

interface Spoiled {
  how: string
  /** No revision could mend it. */
  isHopeless: boolean
}

export async function verify(running: Running): Promise<Stage> {
  const { runtime, run, worktree } = running
  const command = runtime.team.squad.run.verify
  ensureWork(running)
  const refused = await guard(running)
  if (refused || !command) return refused ?? 'review'

  const first = await runOnce(running, command)
  // Only a pass on what it wrote shows that the commit passes.
  const isRewritten = first.ok && first.rewritten.length > 0
  const { ok, output, rewritten, others = [], spoiled } = isRewritten ? await runOnce(running, command) : first
  if (spoiled) return refuse(running, command, spoiled)
  if (ok && rewritten.length > 0)
    return refuse(running, command, { how: `rewrites ${some(rewritten)} each time`, isHopeless: false })

  const leftOut = others.length > 0 ? `It changed ${some(others)}, which the commit leaves out.` : undefined
  record(running, { gate: 'verify', passed: ok, detail: ok ? leftOut : shown(running, output, 2000) })
  if (ok) return (isRewritten ? await guard(running) : undefined) ?? 'review'
  const reason = paragraphs(`\`${command}\` still fails.`, await absenceHint(runtime, worktree, command + output))
  return sendBack(
    run,
    prompts.verifyFailed(command, shown(running, output, 6000)),
    new Stop({ outcome: 'failed', reason }),
  )
}

function refuse(running: Running, command: string, { how, isHopeless }: Spoiled): Stage {
  const reason = `\`${command}\` ${how}, so it has not checked what would be committed. The work is kept.`
  record(running, { gate: 'verify', passed: false, detail: reason })
  if (isHopeless)
    throw new Stop({ outcome: 'failed', reason: `${reason} Correct run.verify, then resume.`, outage: true })
  return sendBack(running.run, prompts.verifySpoiled(command, how), new Stop({ outcome: 'failed', reason }))
}

function runOnce({ runtime, run, worktree, signal }: Running, command: string): Promise<Verdict> {
  return asGate(run, worktree, async keep => {
    runtime.emit({ type: 'verify-started', command })
    const before = await worktree.status()
    const { ok, output, missing } = await runtime.shell.run(command, worktree.root, signal)
    signal.throwIfAborted()
    if (missing) {
      const reason = `run.verify starts "${missing}", which is not installed. Install it or correct the command, then resume.`
      throw new Stop({ outcome: 'failed', reason, outage: true })
    }
    const { undone, rewritten, others } = compare(run, await worktree.changes(startOf(run)), before.blobs)
    const spoil = (how: string, isHopeless: boolean): Verdict => ({
      ok,
      output,
      rewritten: [],
      spoiled: { how, isHopeless },
    })
    if (undone.length > 0) return spoil(`undoes the change to ${some(undone)}`, undone.length === run.changes.length)
    if (rewritten.length + others.length > 0 && (await worktree.status()).heads !== before.heads)
      return spoil('moves the worktree to another commit', true)
    keep.push(...rewritten)
    if (others.length > 0) runtime.emit({ type: 'verify-left-changes', paths: others })
    return { ok, output, others, rewritten: rewritten.map(({ path }) => path) }
  })
}

/** A file is undone if it is gone, or back at a version that git had: the base's, or one of `earlier`. */
function compare(
  { changes, incidental, copied = [] }: Run,
  found: readonly FileChange[],
  earlier: readonly string[],
): { undone: string[]; rewritten: FileChange[]; others: string[] } {
  const now = new Map(found.map(change => [change.path, change]))
  const undone: string[] = []
  const rewritten: FileChange[] = []
  for (const { path, mode, blob } of changes) {
    const after = now.get(path)
    now.delete(path)
    if (after?.blob === blob && after.mode === mode) continue
    const isRewritten = after && !isDeletion(after) && !isDeletion({ mode }) && !whyUnstorable(after)
    if (isRewritten && !earlier.includes(after.blob)) rewritten.push(after)
    else undone.push(path)
  }
  const others = [...now.values()].filter(({ path, blob }) => incidental[path] !== blob && !copied.includes(path))
  return { undone, rewritten, others: others.map(({ path }) => path) }
}
