import { verifyCommands } from '../../model'
import { some } from '../../text'
import { isDeletion, type FileChange } from '../ports'
import { isCleanMerge, type Ending, type Stage, type Work } from '../session/session'
import { Stop } from '../stop'
import { explainFailure } from './base-check'
import { ensureWork, guard } from './guard'
import { whyUnstorable } from './limits'
import { setUpAgain } from './prepare'
import * as prompts from './prompts'
import { fromRoot, isLastTry, record, sendBack, shown, type Running } from './running'
import { asGate, startOf } from './work-in-progress'

interface Verdict {
  /** The command that ran last. */
  command: string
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

/** A merge brings in other people's changes, which any command may be about. */
export function commandsFor({ runtime, work }: Running): string[] {
  const files = work.merge ? undefined : work.changes.map(({ path }) => fromRoot(runtime, path))
  return verifyCommands(runtime.team.squad, files)
}

/** The guards, and then `run.verify`. A step has only the guards to pass. */
export async function verify(running: Running): Promise<Stage> {
  const { run, work, step } = running
  ensureWork(running)
  const refused = await guard(running)
  const commands = commandsFor(running)
  if (refused || step || commands.length === 0) return refused ?? (step ? 'commit' : 'review')

  const unready = work.merging && (await setUpAgain(running))
  if (unready) {
    record(running, { gate: 'verify', passed: false, detail: unready })
    return sendBack(running, prompts.setupFailed(unready), new Stop({ outcome: 'failed', reason: unready }))
  }

  const first = await runAll(running, commands)
  // Only a pass on what it wrote shows that the commit passes.
  const isRewritten = first.ok && !first.spoiled && first.rewritten.length > 0
  const { command, ok, output, rewritten, others = [], spoiled } = isRewritten ? await runAll(running, commands) : first
  if (spoiled) return refuse(running, command, spoiled)
  if (ok && rewritten.length > 0)
    return refuse(running, commands.join(' && '), { how: `rewrites ${some(rewritten)} each time`, isHopeless: false })

  const leftOut = others.length > 0 ? `It changed ${some(others)}, which the commit leaves out.` : undefined
  record(running, { gate: 'verify', passed: ok, detail: ok ? leftOut : shown(running, output, 2000) })
  if (ok) return (isRewritten ? await guard(running) : undefined) ?? 'review'
  // No agent is called to mend a base that a clean merge has brought in.
  const ending: Ending =
    isLastTry(work) || isCleanMerge(run) ? await explainFailure(running, command, output) : { outcome: 'failed' }
  if (isCleanMerge(run) && ending.brokenBase) throw new Stop(ending)
  return sendBack(running, prompts.verifyFailed(command, shown(running, output, 6000)), new Stop(ending))
}

function refuse(running: Running, command: string, { how, isHopeless }: Spoiled): Stage {
  const reason = `\`${command}\` ${how}, so it has not checked what would be committed. The work is kept.`
  record(running, { gate: 'verify', passed: false, detail: reason })
  if (isHopeless)
    throw new Stop({ outcome: 'failed', reason: `${reason} Correct run.verify, then resume.`, outage: true })
  return sendBack(running, prompts.verifySpoiled(command, how), new Stop({ outcome: 'failed', reason }))
}

/** In order, as far as the first that does not pass. */
async function runAll(running: Running, commands: readonly string[]): Promise<Verdict> {
  let all: Verdict = { command: '', ok: true, output: '', rewritten: [] }
  for (const command of commands) {
    const verdict = await runOnce(running, command)
    const others = [...(all.others ?? []), ...(verdict.others ?? [])]
    all = { ...verdict, others, rewritten: [...all.rewritten, ...verdict.rewritten] }
    if (!all.ok || all.spoiled) break
  }
  return all
}

function runOnce({ runtime, work, worktree, signal }: Running, command: string): Promise<Verdict> {
  return asGate(work, worktree, async keep => {
    runtime.emit({ type: 'verify-started', command })
    const before = await worktree.status()
    const { ok, output, missing } = await runtime.shell.run(command, worktree.root, signal)
    signal.throwIfAborted()
    if (missing) {
      const hidden = runtime.team.squad.run.sandbox ? ', or which run.sandbox hides' : ''
      const reason = `run.verify starts "${missing}", which is not installed${hidden}. Install it or correct the command, then resume.`
      throw new Stop({ outcome: 'failed', reason, outage: true })
    }
    const { undone, rewritten, others } = compare(work, await worktree.changes(startOf(work)), before.blobs)
    const spoil = (how: string, isHopeless: boolean): Verdict => ({
      command,
      ok,
      output,
      rewritten: [],
      spoiled: { how, isHopeless },
    })
    if (undone.length > 0) return spoil(`undoes the change to ${some(undone)}`, undone.length === work.changes.length)
    if (rewritten.length + others.length > 0 && (await worktree.status()).heads !== before.heads)
      return spoil('moves the worktree to another commit', true)
    keep.push(...rewritten)
    if (others.length > 0) runtime.emit({ type: 'verify-left-changes', paths: others })
    return { command, ok, output, others, rewritten: rewritten.map(({ path }) => path) }
  })
}

/** A file is undone if it is gone, or back at a version that git had: the base's, or one of `earlier`. */
function compare(
  { changes, incidental, copied = [] }: Work,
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
