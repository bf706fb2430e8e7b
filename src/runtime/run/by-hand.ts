import { isAsking, takeAsAnswered } from '../plan/plan'
import { followBase } from '../plan/progress'
import type { Runtime } from '../ports'
import type { Run } from '../session/session'
import { reopenRun } from './reopen'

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
