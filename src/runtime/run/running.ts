import type { Agent } from '../../model'
import { redact } from '../../text'
import { withBrief } from '../agent/brief'
import type { Reply } from '../agent/reply'
import { layTeam } from '../agent/workplace'
import type { Runtime, Worktree } from '../ports'
import { describeGate, type Gate, type Run, type Stage } from '../session/session'
import { logSession } from '../session/store'
import type { Stop } from '../stop'
import { noteIncidental } from './work-in-progress'

// What the stages of a run share.

/** How often work goes back to be revised, over all gates. */
const MAX_REVISIONS = 2

export interface Running {
  runtime: Runtime
  run: Run
  worktree: Worktree
  signal: AbortSignal
}

/** Each stage returns the next, or throws a `Stop`. Each can be repeated after a crash. */
export type Step = (running: Running) => Promise<Stage>

/** The feedback is kept even when the revisions are used up, so that a resumed run starts from it. */
export function sendBack(run: Run, feedback: string, otherwise: Stop): Stage {
  run.feedback = feedback
  run.stage = 'work'
  if (++run.revisions % (MAX_REVISIONS + 1) === 0) throw otherwise
  return 'work'
}

/** The agent may have cleaned the worktree, and the config may have changed since a run was interrupted. */
export async function refreshTeam({ runtime, run, worktree }: Running): Promise<void> {
  const isChanged = (path: string): boolean =>
    run.changes.some(change => change.path === runtime.repository.prefix + path)
  // Until its fault is mended, nobody knows which files in the worktree are the agent's.
  if (!run.fault && layTeam(runtime, worktree, isChanged)) await noteIncidental(run, worktree)
}

/** An issue is worked on with the remote's memory; a task by hand, with the checkout's. */
export function promptFor({ runtime, run, worktree }: Running, agent: Agent, text: string): string {
  const root = run.issue === undefined ? runtime.root : worktree.root
  return withBrief(runtime, { root, agent, task: run.task }, text)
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

export function record({ runtime, run }: Running, result: Omit<Gate, 'revision'>): void {
  const gate = { ...result, revision: run.revisions }
  run.gates.push(gate)
  logSession(runtime, run, describeGate(gate), gate.detail)
  runtime.emit({ type: 'gate-ended', gate })
}

/** The end of a command's output, which is where the failure is. */
export function shown({ runtime }: Running, output: string, most: number): string {
  const text = redact(output.trim(), runtime.team.squad.hooks)
  return text.length > most ? `…${text.slice(-most)}` : text
}
