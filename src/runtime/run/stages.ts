import { agentOrCoordinator, hostedName, type Agent } from '../../model'
import { clip, paragraphs } from '../../text'
import { ask } from '../agent/ask'
import { layTeam } from '../agent/workplace'
import { holdBeforeWork } from '../ceremony/triggers'
import { GITLINK } from '../ports'
import type { Stage } from '../session/session'
import { Stop } from '../stop'
import { absenceHint, copyIgnored } from './ignored'
import { pickOwner } from './pick'
import * as prompts from './prompts'
import { promptFor, refreshTeam, remember, shown, type Running } from './running'
import { noteIncidental, noteWork } from './work-in-progress'

export async function setup(running: Running): Promise<Stage> {
  const { runtime, run, worktree, signal } = running
  const command = runtime.team.squad.run.setup
  const missing = await worktree.checkOutSubmodules(signal)
  signal.throwIfAborted()
  if (missing.length > 0) runtime.emit({ type: 'submodules-missing', paths: missing })
  layTeam(runtime, worktree)
  await copyIgnored(runtime, run, worktree)
  if (command) runtime.emit({ type: 'setup-started', command })
  const result = command ? await runtime.shell.run(command, worktree.root, signal) : undefined
  await noteIncidental(run, worktree)
  signal.throwIfAborted()
  if (result?.ok === false) {
    const reason = paragraphs(
      `run.setup failed:\n${shown(running, result.output, 2000)}`,
      await absenceHint(runtime, worktree, command + result.output),
    )
    throw new Stop({ outcome: 'failed', reason, outage: true })
  }
  return 'huddle'
}

export async function huddle(running: Running): Promise<Stage> {
  const { runtime, run, signal } = running
  await pickOwner(running)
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
    delegates: consulted.length > 0 || agent.id === 'coordinator',
    task: run.task,
    modelOverride: run.modelOverride,
    tier: run.tier,
    followUp: run.feedback,
    prompt: () => promptFor(running, agent, prompts.work(instructions, squad.run.verify)),
  }).finally(() => afterTurn(running))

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
  return 'verify'
}

async function afterTurn({ runtime, run, worktree, signal }: Running): Promise<void> {
  // The agent may have committed on the branch and left it, which must not look as if a person had taken it over.
  run.tip = (await runtime.repository.branch(run.branch)).tip
  const movedFrom = await noteWork(run, worktree)
  if (movedFrom) runtime.emit({ type: 'change-carried-back', from: movedFrom })
  if (!run.merge || !run.changes.some(({ mode }) => mode === GITLINK)) return
  // A merge moves a submodule's commit, and not its checkout. That is no edit, if the checkout is still as it began.
  const touched = new Set((await worktree.changes(run.base)).map(({ path }) => path))
  const stale = run.changes.filter(({ path, mode }) => mode === GITLINK && !touched.has(path)).map(({ path }) => path)
  await worktree.checkOutSubmodules(signal, stale)
  await noteWork(run, worktree)
}

function member({ runtime }: Running, id: string): Agent {
  const agent = agentOrCoordinator(runtime.team.squad, id)
  if (agent?.status !== 'active')
    throw new Stop({ outcome: 'failed', reason: `${id} is no longer an active agent of this team.` })
  return agent
}
