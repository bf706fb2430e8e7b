import { paragraphs, redact, some } from '../../text'
import type { Runtime } from '../ports'
import { unlanded, type Run, type Work } from '../session/session'
import { findRuns, logSession, saveSession, statusOf, takeOver } from '../session/store'
import { ensureOwnBranch } from './branch'
import { storable } from './limits'
import * as prompts from './prompts'
import { askForRevision } from './running'
import {
  changedSince,
  fingerprint,
  isCommitted,
  keepCommit,
  lastCommit,
  noteAfterPause,
  startOf,
} from './work-in-progress'

/** The last run of this work, if it was cut short by a crash or by Ctrl+C, or has a plan that is not carried out. */
export function findUnfinished(root: string, key: string): Run | undefined {
  const last = findRuns(root, key).at(-1)
  return last && (hasOpenPlan(last) || ['interrupted', 'cancelled'].includes(statusOf(last))) ? last : undefined
}

export function hasOpenPlan(run: Run): boolean {
  return run.plan !== undefined && !run.passed && !['done', 'no-change', 'discarded', 'running'].includes(statusOf(run))
}

/** Readies a run to go on, in the same worktrees and conversations. One that is done needs a person's `message`. */
export async function reopenRun(runtime: Runtime, run: Run, message?: string): Promise<void> {
  const previous = run.owner
  const wasKilled = run.endedAt === undefined
  const wasDone = run.ending?.outcome === 'done'
  if (message && wasDone && run.commit) keepResult(run, run.commit)
  if (message && run.ending?.outcome === 'planned') Object.assign(run, { plan: undefined, stage: 'plan' })
  if (!wasKilled || message) run.ending = undefined
  run.endedAt = undefined
  run.salvaged = undefined
  takeOver(runtime, run)
  if (wasKilled && previous.id !== runtime.owner.id) await runtime.shell.endOrphans(previous)
  const steps = run.plan?.steps.filter(({ state }) => state !== 'done') ?? []
  for (const { id, work } of [{ id: undefined, work: run }, ...steps]) {
    if (!work) continue
    const hasStarted = run.calls.some(({ purpose, step }) => purpose === 'work' && step === id)
    if (work.stage === 'work' && hasStarted && !message && !work.feedback?.includes(prompts.RESUMED))
      work.feedback = paragraphs(work.feedback, prompts.RESUMED)
    const { branch } = work
    await ensureOwnBranch(runtime, work)
    if (work.branch.endsWith('-next') && work.branch !== branch)
      runtime.emit({ type: 'branch-taken-over', branch, next: work.branch })
    if (!run.ending) await noteEditsByHand(runtime, run, work, wasKilled)
  }
  if (message) passOn(run, redact(message, runtime.team.squad.hooks))
  saveSession(runtime, run)
  logSession(runtime, run, 'Resumed', message)
}

/** The revision goes on top of it, in a new worktree. */
function keepResult(run: Run, commit: string): void {
  if (!isCommitted(run) || lastCommit(run) !== commit) keepCommit(run, commit)
  Object.assign(run, { passed: commit, commit: undefined, merging: undefined, stage: 'work' })
}

/**
 * It becomes part of the task, which reviewers and later steps read. The steps that have begun hear it as feedback, and
 * if there are none, whoever revises the whole.
 */
function passOn(run: Run, message: string): void {
  run.instructions = paragraphs(run.instructions, `The user has added since:\n\n${message}`)
  run.remark = message
  const begun = unlanded(run).slice(1)
  const hasNothingYet = run.stage === 'plan' || (run.stage === 'steps' && !run.commits)
  for (const work of begun.length > 0 || hasNothingYet ? begun : [run]) {
    const { stage } = work
    askForRevision({ run, work }, paragraphs(work.feedback, prompts.remark(message)))
    work.revisedFrom = work.revisions
    if (['steps', 'setup', 'merge', 'huddle'].includes(stage)) work.stage = stage
  }
}

/** A person may have mended the work meanwhile. That is kept, and has to pass every gate again. */
async function noteEditsByHand({ repository, emit }: Runtime, run: Run, work: Work, wasKilled: boolean): Promise<void> {
  const worktree = repository.worktree(work.id)
  if (!['verify', 'review', 'commit'].includes(work.stage) || !worktree.exists()) return
  const [before, start, { changes }] = [fingerprint(work), startOf(work), work]
  const gone = await noteAfterPause(run, work, worktree, wasKilled)
  if (fingerprint(work) === before) return
  const paths = changedSince(work, changes).map(({ path }) => path)
  if (paths.length > 0) emit({ type: 'edits-adopted', paths })
  if (gone.length > 0) {
    const copy = await repository.commit(start, storable(changes), [], run.title)
    const reason = `The run was killed during a gate, and since then its change to ${some(gone)} has gone from the worktree. If that is what you want, resume again. If not, first bring it back there with \`git restore --source ${copy} <file>\`.`
    work.unread = true
    run.ending = { outcome: 'blocked', reason }
  }
  work.stage = 'verify'
  work.gates = work.gates.filter(({ passed, revision }) => !passed || revision !== work.revisions)
}
