import { agentOrCoordinator, hostedName, type Agent } from '../../model'
import { clip, paragraphs, redact } from '../../text'
import { ask } from '../agent/ask'
import { layTeam } from '../agent/workplace'
import { holdBeforeWork } from '../ceremony/triggers'
import type { Stage } from '../session/session'
import { Stop } from '../stop'
import { findViolations, isWork } from './guard'
import * as prompts from './prompts'
import { promptFor, record, refreshTeam, remember, sendBack, type Running } from './running'
import { noteIncidental, noteWork } from './work-in-progress'

export async function setup(running: Running): Promise<Stage> {
  const { runtime, run, worktree, signal } = running
  const command = runtime.team.squad.run.setup
  layTeam(runtime, worktree)
  if (command) runtime.emit({ type: 'setup-started', command })
  const result = command ? await runtime.shell.run(command, worktree.root, signal) : undefined
  await noteIncidental(run, worktree)
  signal.throwIfAborted()
  if (result?.ok === false) {
    const reason = `run.setup failed:\n${shown(running, result.output, 2000)}`
    throw new Stop({ outcome: 'failed', reason, outage: true })
  }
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
  const consulted = run.consulted.flatMap(id =>
    squad.agents.filter(other => other.id === id && id !== agent.id).map(hostedName),
  )
  const instructions = paragraphs(
    run.instructions,
    consulted.length > 0 && runtime.runner.can.loadAgent && prompts.consult(consulted),
  )
  // A turn that was killed has not been noted yet.
  if (run.resumes > 0) await noteWork(run, worktree)
  await refreshTeam(running)
  const reply = await ask(runtime, run, {
    purpose: 'work',
    agent,
    cwd: worktree.root,
    signal,
    task: run.task,
    modelOverride: run.modelOverride,
    followUp: run.feedback,
    prompt: () => promptFor(running, agent, prompts.work(instructions, squad.run.verify)),
  }).finally(() => noteWork(run, worktree))

  run.feedback = undefined
  run.summary = reply.summary || run.summary
  remember(run, agent, reply)
  if (reply.outcome === 'declined' || reply.outcome === 'blocked')
    throw new Stop({ outcome: reply.outcome, reason: reply.summary || 'The agent gave no reason.' })
  if (!/^(?:done|success|completed?|ok|fixed|no.changes?)$/.test(reply.outcome ?? 'done'))
    throw new Stop({
      outcome: 'failed',
      reason: `The agent's outcome is "${clip(reply.outcome ?? '', 40)}". ${reply.summary}`,
    })
  if (!run.changes.some(change => isWork(runtime, change)))
    throw new Stop({ outcome: 'no-change', reason: `${agent.name} changed nothing.` })
  return 'verify'
}

export async function verify(running: Running): Promise<Stage> {
  const { runtime, run, worktree, signal } = running
  const command = runtime.team.squad.run.verify
  const refused = await guard(running)
  if (refused || !command) return refused ?? 'review'
  runtime.emit({ type: 'verify-started', command })
  const before = JSON.stringify(run.changes)
  const known = { ...run.incidental }
  const { ok, output, missing } = await runtime.shell.run(command, worktree.root, signal)
  await noteIncidental(run, worktree)
  signal.throwIfAborted()
  // No revision could mend that.
  if (missing) {
    const reason = `run.verify starts "${missing}", which is not installed. Install it or correct the command, then resume.`
    throw new Stop({ outcome: 'failed', reason, outage: true })
  }
  const leftOut = Object.keys(run.incidental).filter(path => known[path] !== run.incidental[path])
  if (ok && leftOut.length > 0) runtime.emit({ type: 'verify-left-changes', paths: leftOut })
  record(running, { gate: 'verify', passed: ok, detail: ok ? undefined : shown(running, output, 2000) })
  if (!ok) {
    const stop = new Stop({ outcome: 'failed', reason: `\`${command}\` still fails.` })
    return sendBack(run, prompts.verifyFailed(command, shown(running, output, 6000)), stop)
  }
  // A formatter in `verify` may have rewritten the work.
  return (JSON.stringify(run.changes) === before ? undefined : await guard(running)) ?? 'review'
}

async function guard(running: Running): Promise<Stage | undefined> {
  const { runtime, run } = running
  const violations = await findViolations(runtime, run.base, run.changes)
  if (violations.length === 0) return undefined
  const detail = violations.join('; ')
  record(running, { gate: 'guard', passed: false, detail })
  const stop = new Stop({ outcome: 'blocked', reason: `The change is not allowed: ${detail}.` })
  return sendBack(run, prompts.guardFailed(violations), stop)
}

function member({ runtime }: Running, id: string): Agent {
  const agent = agentOrCoordinator(runtime.team.squad, id)
  if (agent?.status !== 'active')
    throw new Stop({ outcome: 'failed', reason: `${id} is no longer an active agent of this team.` })
  return agent
}

/** The end of a command's output, which is where the failure is. */
function shown({ runtime }: Running, output: string, most: number): string {
  const text = redact(output.trim(), runtime.team.squad.hooks)
  return text.length > most ? `…${text.slice(-most)}` : text
}
