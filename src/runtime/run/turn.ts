import { agentOrCoordinator, hostedName, verifyEntries, type Agent } from '../../model'
import { clip, idsOf, listField, paragraphs, unique } from '../../text'
import { ask } from '../agent/ask'
import { holdBeforeWork } from '../ceremony/triggers'
import { ownersOf } from '../plan/check'
import { stepsDone } from '../plan/prompts'
import { GITLINK, type FileChange } from '../ports'
import type { Stage } from '../session/session'
import { Stop } from '../stop'
import { pickOwner } from './pick'
import * as prompts from './prompts'
import { filesOf, promptFor, refreshTeam, remember, taskOf, type Running } from './running'
import { changedSince, noteWork } from './work-in-progress'

// The stages in which the work is done.

export async function huddle(running: Running): Promise<Stage> {
  const { runtime, run, work, step, signal } = running
  if (run.plan) return step || work.feedback ? 'work' : 'verify'
  await pickOwner(running)
  const agreed = await holdBeforeWork(runtime, run, [run.agent, ...run.consulted], run.instructions, signal)
  run.instructions = paragraphs(run.instructions, agreed)
  signal.throwIfAborted()
  return 'work'
}

export async function turn(running: Running): Promise<Stage> {
  const { runtime, run, work, step, worktree, signal } = running
  const { squad } = runtime.team
  const agent = member(running, work.authors.at(-1) ?? run.agent)
  const consulted = (run.plan ? [] : run.consulted).flatMap(id =>
    squad.agents.filter(other => other.id === id && id !== agent.id).map(hostedName),
  )
  const instructions = paragraphs(
    work.instructions,
    !step && run.plan && paragraphs(run.plan.agreed, stepsDone(run.plan.steps)),
    consulted.length > 0 && runtime.runnerFor(agent).can.loadAgent && prompts.consult(consulted),
  )
  const before = work.changes
  // A turn that was killed has not been noted yet.
  if (run.resumes > 0) await noteWork(work, worktree)
  await refreshTeam(running)
  const reply = await ask(runtime, run, {
    purpose: 'work',
    step: step?.id,
    agent,
    cwd: worktree.root,
    signal,
    delegates: consulted.length > 0 || agent.id === 'coordinator',
    task: taskOf(running),
    modelOverride: run.modelOverride,
    tier: run.tier,
    followUp: work.feedback,
    prompt: () => promptFor(running, agent, prompts.work(instructions, verifyEntries(squad), step !== undefined)),
  }).finally(() => afterTurn(running))
  const resolved = listField(reply.block.resolved)
  // In a sandbox the agent cannot stage a file that it has left as one side has it.
  if (resolved.length > 0 && work.fault) await worktree.resolve(resolved).then(() => afterTurn(running))
  if (run.team && !step) askOwners(running, agent, before)

  work.feedback = undefined
  work.summary = reply.summary || work.summary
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

async function afterTurn({ runtime, work, worktree, signal }: Running): Promise<void> {
  // The agent may have committed on the branch and left it, which must not look as if a person had taken it over.
  work.tip = (await runtime.repository.branch(work.branch)).tip
  const movedFrom = await noteWork(work, worktree)
  if (movedFrom) runtime.emit({ type: 'change-carried-back', from: movedFrom })
  if (!work.merge || !work.changes.some(({ mode }) => mode === GITLINK)) return
  // A merge moves a submodule's commit, and not its checkout. That is no edit, if the checkout is still as it began.
  const touched = new Set((await worktree.changes(work.base)).map(({ path }) => path))
  const stale = work.changes.filter(({ path, mode }) => mode === GITLINK && !touched.has(path)).map(({ path }) => path)
  await worktree.checkOutSubmodules(signal, stale)
  await noteWork(work, worktree)
}

/** In team work, whoever owns a file that another has changed reviews. */
function askOwners({ runtime, run }: Running, author: Agent, before: readonly FileChange[]): void {
  const changes = changedSince(run, before)
  const owners = ownersOf(runtime.team.squad, author.id, filesOf(runtime, { changes }))
  run.reviewers = unique([...(run.reviewers ?? []), ...idsOf(owners)])
}

function member({ runtime }: Running, id: string): Agent {
  const agent = agentOrCoordinator(runtime.team.squad, id)
  if (agent?.status !== 'active')
    throw new Stop({ outcome: 'failed', reason: `${id} is no longer an active agent of this team.` })
  return agent
}
