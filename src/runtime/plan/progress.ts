import type { Runtime } from '../ports'
import { ensureOwnBranch } from '../run/branch'
import { stepMessage } from '../run/finish'
import { keepCommit } from '../run/work-in-progress'
import { asSpent } from '../session/cost'
import { unlanded, type Run } from '../session/session'
import { saveSession } from '../session/store'
import { costOfStep, costOfWhole, type Progress } from './plan'

export function progressOf(run: Run): Progress | undefined {
  const { id, key, base, commits = [], plan } = run
  if (!plan) return undefined
  const steps = plan.steps.map(step => ({ ...step, work: undefined, spent: asSpent(costOfStep(run, step)) }))
  return { run: id, key, base, commits, plan: { ...plan, steps, spent: asSpent(costOfWhole(run)) } }
}

/** Has a new run go on from `progress`, if that is of the same work and its commits are here. */
export async function adoptProgress(runtime: Runtime, run: Run, progress: Progress | undefined): Promise<void> {
  const { repository } = runtime
  if (run.stage !== 'plan' || progress?.key !== run.key) return
  const { base, commits, plan } = structuredClone(progress)
  const [now, last] = [run.base, commits.at(-1)]
  if (last && !((await repository.descends(last, base)) && (await repository.descends(now, base)))) return
  Object.assign(run, { plan, stage: 'steps' })
  if (last) {
    const changes = await repository.changes(base, last)
    Object.assign(run, { base, commits: commits.slice(0, -1) })
    keepCommit(run, last, changes)
    await followBase(runtime, run, now)
  }
  saveSession(runtime, run)
}

/**
 * Between steps, moves the finished ones onto a base that has moved on, so that the next ones see it. Where both have
 * changed the same file, it is merged into the whole at the end.
 */
export async function followBase(runtime: Runtime, run: Run, now: string): Promise<void> {
  const { repository } = runtime
  const { base, plan, commits = [] } = run
  const isUnderWay = unlanded(run).length > 1
  if (run.stage !== 'steps' || isUnderWay || now === base || !(await repository.descends(now, base))) return
  // A person has built on the steps themselves.
  if (commits[0] && (await repository.descends(now, commits[0]))) return

  const theirs = (await repository.changes(base, now)).map(({ path }) => `${path}/`)
  const clashes = (path: string): boolean => theirs.some(other => other.startsWith(path) || path.startsWith(other))
  const moved = new Map<string, string>()
  let tip = now
  for (const [index, commit] of commits.entries()) {
    const changes = await repository.changes(commits[index - 1] ?? base, commit)
    const step = plan?.steps.find(each => each.commit === commit)
    if (!step || changes.some(({ path }) => clashes(`${path}/`))) return void (run.merging = now)
    tip = await repository.commit(tip, changes, [], stepMessage(runtime, run, step))
    moved.set(commit, tip)
  }
  await ensureOwnBranch(runtime, run)
  run.tip = (await repository.branch(run.branch)).tip
  for (const step of plan?.steps ?? []) step.commit &&= moved.get(step.commit)
  Object.assign(run, { base: now, commits: run.commits && [...moved.values()] })
}
