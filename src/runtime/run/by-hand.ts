import { SquadError } from '../../text'
import { isAsking, takeAsAnswered } from '../plan/plan'
import { followBase } from '../plan/progress'
import type { Runtime } from '../ports'
import type { Run } from '../session/session'
import { findUnfinished, reopenRun } from './reopen'

/** The run that the same command goes on with, from `base`. Throws where going on or starting anew would waste work. */
export async function findToContinue(
  { root, repository }: Runtime,
  key: string,
  base: string,
  dryRun: boolean | undefined,
): Promise<Run | undefined> {
  const run = findUnfinished(root, key)
  // The plan of a dry run is the one that is carried out, if nothing has moved since.
  if (run?.isDry) return dryRun || run.base !== base ? undefined : run
  if (run?.plan && !(await repository.descends(base, run.base)))
    throw new SquadError(
      `Session ${run.id} has an unfinished plan for this task, which began from another branch.`,
      `Go on with \`squad sessions resume ${run.id}\`, or drop it with \`squad sessions discard ${run.id}\`.`,
    )
  if (run?.ending?.brokenBase === base && !dryRun)
    throw new SquadError(
      `The last try ended on a run.verify that the base, ${base.slice(0, 7)}, fails by itself.`,
      `Mend that and commit, or try anyway with \`squad sessions resume ${run.id}\`.`,
    )
  return run
}

/** Reopens a task's run. Where it stopped for something on its branch, it takes in what has been committed there since. */
export async function resumeByHand(runtime: Runtime, run: Run, message: string | undefined): Promise<void> {
  const { repository, team, emit } = runtime
  const now = (run.into && (await repository.branch(run.into)).tip) || (await repository.head(team.squad.run.base))
  const isAnswered = run.endedAt !== undefined && isAsking(run.plan)
  const broken = run.ending?.brokenBase
  const isMended = broken !== undefined && broken !== now && !message && (await repository.descends(now, broken))
  if (isAnswered) takeAsAnswered(run.plan)
  // From that stage, edits by hand are read before the merge.
  if (isMended) Object.assign(run, { stage: 'verify', feedback: undefined })
  await reopenRun(runtime, run, message)

  if (isMended && !run.unread) Object.assign(run, { stage: 'merge', merging: now })
  if (run.stage === 'plan') run.base = now
  if (isAnswered && now === run.base) emit({ type: 'base-unmoved', branch: run.into ?? 'HEAD' })
  else if (isAnswered) await followBase(runtime, run, now)
}
