import { createHash } from 'node:crypto'
import type { RuleTier, Task } from '../../model'
import { redact, slug, some } from '../../text'
import { holdAfterRun } from '../ceremony/triggers'
import type { Runtime, Worktree } from '../ports'
import type { Ending, Run, Stage } from '../session/session'
import { findRuns, logSession, newSession, saveSession, statusOf, takeOver } from '../session/store'
import { endingOf, stopForRepair, withTimeout } from '../stop'
import { ensureOwnBranch } from './branch'
import { finish } from './finish'
import { whyUnstorable } from './limits'
import { RESUMED } from './prompts'
import { review } from './review'
import type { Step } from './running'
import { huddle, setup, work } from './stages'
import { verify } from './verify'
import { fingerprint, noteAfterPause, startOf } from './work-in-progress'

export interface RunRequest {
  task: Task
  /** The task as the agent is told it. Left out, its title and body. */
  instructions?: string
  /** The owner, then those to consult. */
  agents: readonly [string, ...string[]]
  pick?: Run['pick']
  tier: RuleTier
  base: string
  key: string
  modelOverride?: string
  overrides?: Run['overrides']
  issue?: number
  watched?: boolean
  answers?: string[]
}

const STEPS: Record<Exclude<Stage, 'commit'>, Step> = { setup, huddle, work, verify, review }

export function keyOfTask({ title, body = '' }: Task, agent: string): string {
  return `task-${createHash('sha256').update(`${agent}\n${title}\n${body}`).digest('hex').slice(0, 16)}`
}

/** The last run of this work, if it was cut short by a crash or by Ctrl+C. */
export function findUnfinished(root: string, key: string): Run | undefined {
  const last = findRuns(root, key).at(-1)
  return last && ['interrupted', 'cancelled'].includes(statusOf(last)) ? last : undefined
}

export function createRun(runtime: Runtime, request: RunRequest): Run {
  const { pick, tier, base, key, modelOverride, overrides, issue, watched, answers } = request
  const [agent, ...consulted] = request.agents
  const clean = (text: string): string => redact(text, runtime.team.squad.hooks)
  const task = { ...request.task, title: clean(request.task.title), body: clean(request.task.body ?? '') }
  const session = newSession(runtime, { kind: 'run', title: task.title, agent, issue, watched })
  const name = issue === undefined ? slug(task.title).slice(0, 40).replace(/-$/, '') || 'task' : `issue-${issue}`
  const run: Run = {
    ...session,
    key,
    task,
    pick,
    consulted,
    tier,
    modelOverride,
    base,
    answers,
    overrides: clean(JSON.stringify(overrides ?? {})) === JSON.stringify(overrides ?? {}) ? overrides : undefined,
    instructions: clean(request.instructions ?? `${task.title}\n\n${task.body}`).trim(),
    branch: `squad/${name}-${session.id.slice(-6)}`,
    stage: 'setup',
    authors: [agent],
    revisions: 0,
    gates: [],
    changes: [],
    incidental: {},
    memory: [],
  }
  if (task.title + task.body !== request.task.title + (request.task.body ?? '')) runtime.emit({ type: 'task-redacted' })
  saveSession(runtime, run)
  logSession(runtime, run, `Run: ${run.title}`, run.instructions)
  return run
}

/** Readies an interrupted or unsuccessful run to go on, in the same worktree and conversation. */
export async function reopenRun(runtime: Runtime, run: Run): Promise<Run> {
  const previous = run.owner
  const wasKilled = run.endedAt === undefined
  if (!wasKilled) run.ending = undefined
  run.endedAt = undefined
  run.salvaged = undefined
  takeOver(runtime, run)
  if (wasKilled && previous.id !== runtime.owner.id) await runtime.shell.endOrphans(previous)
  const hasStarted = run.calls.some(({ purpose }) => purpose === 'work')
  if (run.stage === 'work' && hasStarted && !run.feedback?.includes(RESUMED))
    run.feedback = [run.feedback, RESUMED].filter(Boolean).join('\n\n')
  const { branch } = run
  await ensureOwnBranch(runtime, run)
  if (run.branch.endsWith('-next') && run.branch !== branch)
    runtime.emit({ type: 'branch-taken-over', branch, next: run.branch })
  if (!run.ending) await noteEditsByHand(runtime, run, wasKilled)
  logSession(runtime, run, 'Resumed')
  return run
}

/** A person may have mended the work meanwhile. That is kept, and has to pass every gate again. */
async function noteEditsByHand({ repository, emit }: Runtime, run: Run, wasKilled: boolean): Promise<void> {
  const worktree = repository.worktree(run.id)
  if (!['verify', 'review', 'commit'].includes(run.stage) || !worktree.exists()) return
  const [before, start, { changes }] = [fingerprint(run), startOf(run), run]
  const gone = await noteAfterPause(run, worktree, wasKilled)
  if (fingerprint(run) === before) return
  const known = new Set(changes.map(({ path, blob }) => path + blob))
  const paths = run.changes.filter(({ path, blob }) => !known.has(path + blob)).map(({ path }) => path)
  if (paths.length > 0) emit({ type: 'edits-adopted', paths })
  if (gone.length > 0) {
    const copy = await repository.commit(
      start,
      changes.filter(change => !whyUnstorable(change)),
      [],
      run.title,
    )
    const reason = `The run was killed during a gate, and since then its change to ${some(gone)} has gone from the worktree. If that is what you want, resume again. If not, first bring it back there with \`git restore --source ${copy} <file>\`.`
    Object.assign(run, { unread: true, ending: { outcome: 'blocked', reason } })
  }
  run.stage = 'verify'
  run.gates = run.gates.filter(({ passed, revision }) => !passed || revision !== run.revisions)
}

/** Takes a run from its stage to its end. A failure is an outcome, not an exception. */
export async function performRun(runtime: Runtime, run: Run, cancel: AbortSignal): Promise<Ending> {
  const worktree = runtime.repository.worktree(run.id)
  // An ending is saved before the worktree goes, so a run that was killed while tidying up only has that left to do.
  run.ending ??= await withTimeout(runtime.team.squad.run.timeoutMs, cancel, async (signal): Promise<Ending> => {
    if (run.stage === 'setup' || !worktree.exists()) await createWorktree(runtime, run, worktree)
    while (run.stage !== 'commit') {
      signal.throwIfAborted()
      run.stage = await STEPS[run.stage]({ runtime, run, worktree, signal })
      saveSession(runtime, run)
    }
    return { outcome: 'done' }
  }).catch(endingOf)
  saveSession(runtime, run)
  await holdAfterRun(runtime, run, cancel)
  return finish(runtime, run, run.ending)
}

/** Work that was put aside with its worktree comes back from the record. */
async function createWorktree(runtime: Runtime, run: Run, worktree: Worktree): Promise<void> {
  const { repository } = runtime
  await repository.trySigning(run.base).catch(stopForRepair)
  await ensureOwnBranch(runtime, run)
  const changes = run.changes.filter(change => !whyUnstorable(change))
  const tip = changes.length > 0 ? await repository.commit(startOf(run), changes, [], run.title) : startOf(run)
  Object.assign(run, { tip, stage: 'setup', changes, fault: undefined, unread: undefined })
  saveSession(runtime, run)
  await worktree.remove()
  await worktree.create(tip, run.branch)
}
