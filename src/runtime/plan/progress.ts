import { doers } from '../../model'
import { idsOf } from '../../text'
import { baseBranch, type ConnectedRuntime } from '../connected'
import type { Runtime } from '../ports'
import { ensureOwnBranch } from '../run/branch'
import { stepMessage } from '../run/messages'
import { keepCommit } from '../run/work-in-progress'
import { asSpent } from '../session/cost'
import { unlanded, type Run } from '../session/session'
import { findRuns, saveSession } from '../session/store'
import { costOfStep, costOfWhole, stepOfCommit, type Progress, type Step } from './plan'

export function progressOf(run: Run): Progress | undefined {
  const { id, key, base, commits = [], plan } = run
  // Steps that came to nothing are no start for the next try.
  if (!plan || run.ending?.outcome === 'no-change') return undefined
  const steps = plan.steps.map(step => ({ ...step, work: undefined, spent: asSpent(costOfStep(run, step)) }))
  return { run: id, key, base, commits, plan: { ...plan, steps, spent: asSpent(costOfWhole(run)) } }
}

/** Has a new run go on from `progress`, if that is of the same work and can still be carried out. */
export async function adoptProgress(
  runtime: ConnectedRuntime,
  run: Run,
  progress: Progress | undefined,
): Promise<void> {
  const { repository } = runtime
  if (run.stage !== 'plan' || !progress) return
  const reason = progress.key === run.key ? await whyUnusable(runtime, run, progress) : 'the issue has been edited'
  if (reason) return runtime.emit({ type: 'progress-dropped', reason })
  const { base, commits, plan } = structuredClone(progress)
  const [now, last] = [run.base, commits.at(-1)]
  Object.assign(run, { plan, stage: 'steps' })
  if (last) {
    const changes = await repository.changes(base, last)
    Object.assign(run, { base, commits: commits.slice(0, -1) })
    keepCommit(run, last, changes)
    await followBase(runtime, run, now)
  }
  saveSession(runtime, run)
}

async function whyUnusable(runtime: ConnectedRuntime, run: Run, progress: Progress): Promise<string | undefined> {
  const { root, team, repository, remote } = runtime
  const { base, commits, plan } = progress
  const able = idsOf([...doers(team.squad), ...team.squad.humans])
  const orphan = plan.steps.find(({ agent, state }) => state !== 'done' && !able.includes(agent))
  const last = commits.at(-1)
  if (orphan) return `${orphan.agent} can no longer do a step`
  if (findRuns(root, run.key).some(({ id, ending }) => id === progress.run && ending?.outcome === 'discarded'))
    return 'its run was discarded'
  if (!last) return undefined
  if (!(await remote.holds(run.into ?? baseBranch(runtime), base)))
    return 'the base no longer has the commit that it began from'
  return (await repository.descends(last, base)) ? undefined : 'the commits of its steps did not reach this machine'
}

/**
 * Between steps, moves the finished ones onto a base that has moved on, so that the next ones see it. If they conflict
 * with it, it is merged into the whole at the end.
 */
export async function followBase(runtime: Runtime, run: Run, now: string): Promise<void> {
  const { repository, emit } = runtime
  const { base, commits = [] } = run
  if (run.stage !== 'steps' || unlanded(run).length > 1 || now === base) return
  const moved = new Map<Step, string>()
  let tip = now
  for (const [index, commit] of commits.entries()) {
    // A person has merged it into the base.
    if (await repository.descends(now, commit)) continue
    const changes = await repository.carry(commits[index - 1] ?? base, commit, tip)
    const step = stepOfCommit(run, commit)
    if (!step || !changes) {
      // A merge would bring back what a rewritten base has dropped.
      if (await repository.descends(now, base)) run.merging = now
      return emit({ type: 'base-conflicts', commit: now, willMerge: run.merging === now })
    }
    if (changes.length > 0)
      moved.set(step, (tip = await repository.commit(tip, changes, [], stepMessage(runtime, run, step))))
  }
  const changes = await repository.changes(now, tip)
  await ensureOwnBranch(runtime, run)
  run.tip = (await repository.branch(run.branch)).tip
  Object.assign(run, { base: now, changes, commits: undefined, committed: undefined, merging: undefined })
  for (const [step, commit] of moved) keepCommit(run, (step.commit = commit))
  emit({ type: 'base-followed', commit: now })
}
