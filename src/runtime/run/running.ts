import { posix } from 'node:path'
import { isMemoryPath, readTask, type Agent, type Task } from '../../model'
import { redact } from '../../text'
import { withBrief } from '../agent/brief'
import type { Reply } from '../agent/reply'
import { layTeam } from '../agent/workplace'
import type { Step } from '../plan/plan'
import type { FileChange, Runtime, Worktree } from '../ports'
import { describeGate, type Gate, type Run, type Stage, type Work } from '../session/session'
import { logSession } from '../session/store'
import type { Stop } from '../stop'
import { authorToRevise } from './staffing'
import { noteIncidental } from './work-in-progress'

// What the stages of a run share. Each returns the next or throws a `Stop`, and can be repeated after a crash.

/** How often work goes back to be revised, over all gates. */
const MAX_REVISIONS = 2

export interface Running {
  runtime: Runtime
  run: Run
  /** The run's own, or that of `step`. */
  work: Work
  step?: Step
  worktree: Worktree
  signal: AbortSignal
}

/** For a worktree that holds no work: the one that a plan is made in, or the base is checked in. */
export function scratchName({ id }: Pick<Run, 'id'>): string {
  return `${id}-scratch`
}

export function isLastTry({ revisions, revisedFrom = 0 }: Work): boolean {
  return (revisions - revisedFrom) % (MAX_REVISIONS + 1) === MAX_REVISIONS
}

/** The feedback is kept even when the revisions are used up, so that a resumed run starts from it. */
export function sendBack(running: Pick<Running, 'run' | 'work'>, feedback: string, otherwise: Stop): Stage {
  const isLast = isLastTry(running.work)
  askForRevision(running, feedback)
  if (isLast) throw otherwise
  return 'work'
}

export function askForRevision({ run, work }: Pick<Running, 'run' | 'work'>, feedback: string): void {
  Object.assign(work, { feedback, stage: 'work', revisions: work.revisions + 1 })
  const author = work === run ? authorToRevise(run, feedback) : undefined
  if (author) run.authors = [...run.authors.filter(id => id !== author), author]
}

/** The agent may have cleaned the worktree, and the config may have changed since a run was interrupted. */
export async function refreshTeam({ runtime, work, worktree }: Running): Promise<void> {
  const isChanged = (path: string): boolean =>
    work.changes.some(change => change.path === runtime.repository.prefix + path)
  // Until its fault is mended, nobody knows which files in the worktree are the agent's.
  if (!work.fault && layTeam(runtime, worktree, isChanged)) await noteIncidental(work, worktree)
}

export function taskOf({ run, step }: Pick<Running, 'run' | 'step'>): Task {
  return step ? readTask(`${step.task}\n\n${run.title}`) : run.task
}

/** An issue is worked on with the remote's memory; a task by hand, with the checkout's. */
export function promptFor(running: Omit<Running, 'work' | 'signal'>, agent: Agent, text: string): string {
  const { runtime, run, worktree } = running
  const root = run.issue === undefined ? runtime.root : worktree.root
  return withBrief(runtime, { root, agent, task: taskOf(running) }, text)
}

export function fromRoot({ repository }: Pick<Runtime, 'repository'>, path: string): string {
  return posix.relative(`/${repository.prefix}`, `/${path}`)
}

/** Whether a change is more than a note to the team's memory. */
export function isWork(runtime: Runtime, change: FileChange): boolean {
  return !isMemoryPath(fromRoot(runtime, change.path))
}

/** From the project root, without the team's memory. */
export function filesOf(runtime: Runtime, { changes }: Pick<Work, 'changes'>): string[] {
  return changes.filter(change => isWork(runtime, change)).map(({ path }) => fromRoot(runtime, path))
}

/** An agent that revises tends to repeat what it said the first time. */
export function remember(run: Run, { id }: Agent, { decisions, learnings }: Reply): void {
  const earlier = run.memory.find(({ agent }) => agent === id) ?? { agent: id, decisions: [], learnings: [] }
  earlier.decisions = [
    ...earlier.decisions.filter(old => !decisions.some(({ title }) => title === old.title)),
    ...decisions,
  ]
  earlier.learnings = [...new Set([...earlier.learnings, ...learnings])]
  if (!run.memory.includes(earlier) && decisions.length + learnings.length > 0) run.memory.push(earlier)
}

export function record({ runtime, run, work }: Running, result: Omit<Gate, 'revision'>): void {
  const gate = { ...result, revision: work.revisions }
  work.gates.push(gate)
  logSession(runtime, run, describeGate(gate), gate.detail)
  runtime.emit({ type: 'gate-ended', gate })
}

/** The end of a command's output, which is where the failure is. */
export function shown({ runtime }: Running, output: string, most: number): string {
  const text = redact(output.trim(), runtime.team.squad.hooks)
  return text.length > most ? `…${text.slice(-most)}` : text
}
