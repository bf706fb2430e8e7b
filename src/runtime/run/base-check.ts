import { paragraphs } from '../../text'
import { withScratchWorktree } from '../agent/workplace'
import type { Ending } from '../session/session'
import { absenceHint } from './ignored'
import { prepare } from './prepare'
import { scratchName, type Running } from './running'

/** How a run ends on a `verify` command that fails, once it is known whether the base fails it too. */
export async function explainFailure(running: Running, command: string, output: string): Promise<Ending> {
  const { runtime, run, worktree } = running
  // What a revision begins from is the pull request, and to mend that is its task.
  const base = run.merging ?? (run.answers ? undefined : run.base)
  const brokenBase = base && (await failsAlone(running, base, command)) ? base : undefined
  const reason = paragraphs(
    `\`${command}\` still fails.`,
    brokenBase && `It also fails on the base, ${brokenBase.slice(0, 7)}, without this work.`,
    await absenceHint(runtime, worktree, command + output),
  )
  return { outcome: 'failed', reason, brokenBase }
}

/** False where there is no telling. */
function failsAlone(running: Running, base: string, command: string): Promise<boolean> {
  const { runtime, run, work, signal } = running
  runtime.emit({ type: 'base-check-started', command })
  return withScratchWorktree(runtime, scratchName(run), base, async worktree => {
    if (await prepare({ ...running, work: { ...work }, worktree })) return false
    const { ok } = await runtime.shell.run(command, worktree.root, signal)
    return !ok && !signal.aborted
  }).catch(() => false)
}
