import { buildBrief } from '../../memory/brief'
import { paragraphs } from '../../model/markdown'
import { agentOrCoordinator } from '../../model/members'
import { redact } from '../../model/secrets'
import type { Agent } from '../../model/squad'
import { clip } from '../../model/text'
import { ask } from '../ask'
import { holdBeforeWork } from '../ceremony/triggers'
import { layTeam } from '../overlay'
import type { Runtime, Worktree } from '../ports'
import * as prompts from '../prompts'
import type { Reply } from '../reply'
import { describeGate, type Gate, type Run, type Stage } from '../session'
import { logSession } from '../session-store'
import { Stop } from '../stop'
import { findViolations, isWork } from './guard'
import { reviewersFor, reviserFor } from './staffing'
import { noteIncidental, noteOthers, noteWork } from './work-in-progress'

/** How often work goes back to be revised, over all gates. */
export const MAX_REVISIONS = 2

const MAX_DIFF_CHARS = 40_000

export interface Running {
  runtime: Runtime
  run: Run
  worktree: Worktree
  signal: AbortSignal
}

/** Each stage returns the next, or throws a `Stop`. Each can be repeated after a crash. */
export type Step = (running: Running) => Promise<Stage>

export async function setup(running: Running): Promise<Stage> {
  const { runtime, run, worktree, signal } = running
  const command = runtime.team.squad.run.setup
  layTeam(runtime, worktree)
  if (command) runtime.report('info', `Setting up: ${command}`)
  const result = command ? await runtime.shell.run(command, worktree.root, signal) : undefined
  await noteIncidental(run, worktree)
  signal.throwIfAborted()
  if (result?.ok === false) throw new Stop({ outcome: 'failed', reason: `run.setup failed:\n${shown(running, result.output, 2000)}`, outage: true })
  return 'huddle'
}

export async function huddle({ runtime, run, signal }: Running): Promise<Stage> {
  await holdBeforeWork(runtime, run, signal)
  signal.throwIfAborted()
  return 'work'
}

export async function work(running: Running): Promise<Stage> {
  const { runtime, run, worktree, signal } = running
  const { squad } = runtime.team
  const agent = member(running, run.authors.at(-1) ?? run.agent)
  const consulted = run.consulted.flatMap(id => (id === agent.id ? [] : (squad.agents.find(other => other.id === id)?.copilotName ?? [])))
  const instructions = paragraphs(run.instructions, consulted.length > 0 && runtime.host.isCopilot && prompts.consult(consulted))
  // A turn that was killed has not been noted yet.
  if (run.resumes > 0) await noteWork(run, worktree)
  await refreshTeam(running)
  const reply = await ask(runtime, run, {
    purpose: 'work', agent, cwd: worktree.root, signal, task: run.task, modelOverride: run.modelOverride, followUp: run.feedback,
    prompt: () => paragraphs(briefFor(running, agent), prompts.work(instructions, squad.run.verify)),
  }).finally(() => noteWork(run, worktree))

  run.feedback = undefined
  run.summary = reply.summary || run.summary
  remember(run, agent, reply)
  if (reply.outcome === 'declined' || reply.outcome === 'blocked') throw new Stop({ outcome: reply.outcome, reason: reply.summary || 'The agent gave no reason.' })
  if (!/^(?:done|success|completed?|ok|fixed|no.changes?)$/.test(reply.outcome ?? 'done')) throw new Stop({ outcome: 'failed', reason: `The agent's outcome is "${clip(reply.outcome ?? '', 40)}". ${reply.summary}` })
  if (!run.changes.some(change => isWork(runtime, change))) throw new Stop({ outcome: 'no-change', reason: `${agent.name} changed nothing.` })
  return 'verify'
}

export async function verify(running: Running): Promise<Stage> {
  const { runtime, run, worktree, signal } = running
  const command = runtime.team.squad.run.verify
  const refused = await guard(running)
  if (refused || !command) return refused ?? 'review'
  runtime.report('info', `Verifying: ${command}`)
  const before = JSON.stringify(run.changes)
  const known = { ...run.incidental }
  const { ok, output } = await runtime.shell.run(command, worktree.root, signal)
  await noteIncidental(run, worktree)
  signal.throwIfAborted()
  const leftOut = Object.keys(run.incidental).filter(path => known[path] !== run.incidental[path])
  if (ok && leftOut.length > 0) runtime.report('warning', `run.verify changed ${clip(leftOut.join(', '), 200)}, which the commit leaves out.`)
  record(running, { gate: 'verify', passed: ok, detail: ok ? undefined : shown(running, output, 2000) })
  if (!ok) return sendBack(run, prompts.verifyFailed(command, shown(running, output, 6000)), new Stop({ outcome: 'failed', reason: `\`${command}\` still fails.` }))
  // A formatter in `verify` may have rewritten the work.
  return (JSON.stringify(run.changes) === before ? undefined : await guard(running)) ?? 'review'
}

export async function review(running: Running): Promise<Stage> {
  const { runtime, run } = running
  const { squad } = runtime.team
  for (const reviewer of reviewersFor(squad, run)) {
    if (run.gates.some(({ by, passed, revision }) => by === reviewer.id && passed && revision === run.revisions)) continue
    const reply = await verdictOf(running, reviewer).finally(() => noteOthers(run, running.worktree))
    const passed = reply.outcome === 'approved'
    remember(run, reviewer, reply)
    record(running, { gate: 'review', by: reviewer.id, passed, detail: clip(reply.summary, 2000) })
    if (passed) continue
    if (reply.outcome !== 'rejected') throw new Stop({ outcome: 'failed', reason: `${reviewer.name} gave no verdict, so the work is not approved.` })

    const reasons = reply.prose === reply.summary ? reply.summary : paragraphs(clip(reply.prose, 4000), reply.summary)
    const next = sendBack(run, prompts.rejected(reviewer.name, reasons), new Stop({ outcome: 'failed', reason: `${reviewer.name} still rejects the work: ${reply.summary}` }))
    if (!squad.hooks.reviewerLockout) return next
    const reviser = reviserFor(squad, run)
    if (!reviser) throw new Stop({ outcome: 'blocked', reason: `${reviewer.name} rejected the work, and reviewerLockout leaves nobody to revise it: ${reply.summary}` })
    run.authors.push(reviser.id)
    return next
  }
  return 'commit'
}

async function verdictOf(running: Running, agent: Agent): Promise<Reply> {
  const { runtime, run, worktree, signal } = running
  const { repository, team } = runtime
  const diff = await repository.diff(run.base, await repository.commit(run.base, run.changes, [], 'Review'))
  const listed = diff.length > MAX_DIFF_CHARS ? `\n\nThe diff is cut. Read the rest in: ${clip(run.changes.map(({ path }) => path).join(', '), 4000)}` : ''
  const change = prompts.change(run.summary ?? '', clip(diff, MAX_DIFF_CHARS), team.squad.run.verify) + listed
  await refreshTeam(running)
  const question = {
    purpose: 'review', agent, cwd: worktree.root, signal, readOnly: true,
    task: { ...run.task, kind: 'code' },
    prompt: (): string => paragraphs(briefFor(running, agent), prompts.review(run.instructions)),
  } as const
  const reply = await ask(runtime, run, { ...question, followUp: change })
  if (reply.outcome === 'approved' || reply.outcome === 'rejected') return reply
  return ask(runtime, run, { ...question, followUp: paragraphs(!runtime.host.isCopilot && change, prompts.NO_VERDICT) })
}

async function guard(running: Running): Promise<Stage | undefined> {
  const { runtime, run } = running
  const violations = await findViolations(runtime, run.base, run.changes)
  if (violations.length === 0) return undefined
  const detail = violations.join('; ')
  record(running, { gate: 'guard', passed: false, detail })
  return sendBack(run, prompts.guardFailed(violations), new Stop({ outcome: 'blocked', reason: `The change is not allowed: ${detail}.` }))
}

/** The feedback is kept even when the revisions are used up, so that a resumed run starts from it. */
function sendBack(run: Run, feedback: string, otherwise: Stop): Stage {
  run.feedback = feedback
  run.stage = 'work'
  if (++run.revisions % (MAX_REVISIONS + 1) === 0) throw otherwise
  return 'work'
}

/** The agent may have cleaned the worktree, and the config may have changed since a run was interrupted. */
async function refreshTeam({ runtime, run, worktree }: Running): Promise<void> {
  const isChanged = (path: string): boolean => run.changes.some(change => change.path === runtime.repository.prefix + path)
  if (layTeam(runtime, worktree, isChanged)) await noteOthers(run, worktree)
}

/** An issue is worked on with the remote's memory; a task by hand, with the checkout's. */
function briefFor({ runtime, run, worktree }: Running, agent: Agent): string {
  const root = run.issue === undefined ? runtime.root : worktree.root
  return buildBrief({ root, squad: runtime.team.squad, agent, task: run.task, identity: !runtime.host.isCopilot }).text
}

function member({ runtime }: Running, id: string): Agent {
  const agent = agentOrCoordinator(runtime.team.squad, id)
  if (agent?.status !== 'active') throw new Stop({ outcome: 'failed', reason: `${id} is no longer an active agent of this team.` })
  return agent
}

/** An agent that revises tends to repeat what it said the first time. */
function remember(run: Run, { id }: Agent, { decisions, learnings }: Reply): void {
  const earlier = run.memory.find(({ agent }) => agent === id) ?? { agent: id, decisions: [], learnings: [] }
  earlier.decisions = [...earlier.decisions.filter(old => !decisions.some(({ title }) => title === old.title)), ...decisions]
  earlier.learnings = [...new Set([...earlier.learnings, ...learnings])]
  if (!run.memory.includes(earlier) && decisions.length + learnings.length > 0) run.memory.push(earlier)
}

function record({ runtime, run }: Running, result: Omit<Gate, 'revision'>): void {
  const gate = { ...result, revision: run.revisions }
  run.gates.push(gate)
  logSession(runtime, run, describeGate(gate), gate.detail)
  runtime.report('info', describeGate(gate))
}

/** The end of a command's output, which is where the failure is. */
function shown({ runtime }: Running, output: string, most: number): string {
  const text = redact(output.trim(), runtime.team.squad.hooks)
  return text.length > most ? `…${text.slice(-most)}` : text
}
