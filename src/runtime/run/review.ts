import type { Agent } from '../../model'
import { clip, paragraphs } from '../../text'
import { ask } from '../agent/ask'
import type { Reply } from '../agent/reply'
import { isCleanMerge, type Stage } from '../session/session'
import { Stop } from '../stop'
import * as prompts from './prompts'
import { filesOf, promptFor, record, refreshTeam, remember, sendBack, type Running } from './running'
import { reviewersFor, reviserFor } from './staffing'
import { commandsFor } from './verify'
import { asGate, startOf } from './work-in-progress'

const MAX_DIFF_CHARS = 40_000

export async function review(running: Running): Promise<Stage> {
  const { runtime, run } = running
  const { squad } = runtime.team
  // Nobody has written anything, and the pull request has had its review.
  if (isCleanMerge(run)) return 'commit'
  const files = filesOf(runtime, run)
  for (const reviewer of reviewersFor(squad, run, files)) {
    if (run.gates.some(({ by, passed, revision }) => by === reviewer.id && passed && revision === run.revisions))
      continue
    await refreshTeam(running)
    const reply = await asGate(run, running.worktree, () => verdictOf(running, reviewer))
    const passed = reply.outcome === 'approved'
    remember(run, reviewer, reply)
    record(running, { gate: 'review', by: reviewer.id, passed, detail: clip(reply.summary, 2000) })
    if (passed) continue
    if (reply.outcome !== 'rejected')
      throw new Stop({ outcome: 'failed', reason: `${reviewer.name} gave no verdict, so the work is not approved.` })

    const reasons = reply.prose === reply.summary ? reply.summary : paragraphs(clip(reply.prose, 4000), reply.summary)
    const stop = new Stop({ outcome: 'failed', reason: `${reviewer.name} still rejects the work: ${reply.summary}` })
    const next = sendBack(running, prompts.rejected(reviewer.name, reasons), stop)
    if (!squad.hooks.reviewerLockout) return next
    const reviser = reviserFor(squad, run, files)
    if (!reviser)
      throw new Stop({
        outcome: 'blocked',
        reason: `${reviewer.name} rejected the work, and reviewerLockout leaves nobody to revise it: ${reply.summary}`,
      })
    run.authors.push(reviser.id)
    return next
  }
  return 'commit'
}

async function verdictOf(running: Running, agent: Agent): Promise<Reply> {
  const { runtime, run, worktree, signal } = running
  const diff = await runtime.repository.diff(startOf(run), run.changes)
  const listed =
    diff.length > MAX_DIFF_CHARS
      ? `\n\nThe diff is cut. Read the rest in: ${clip(run.changes.map(({ path }) => path).join(', '), 4000)}`
      : ''
  const change = prompts.change(run, clip(diff, MAX_DIFF_CHARS), commandsFor(running)) + listed
  const question = {
    purpose: 'review',
    agent,
    cwd: worktree.root,
    signal,
    readOnly: true,
    task: { ...run.task, kind: 'code' },
    prompt: (): string => promptFor(running, agent, prompts.review(run.instructions)),
  } as const
  const reply = await ask(runtime, run, { ...question, followUp: change })
  if (reply.outcome === 'approved' || reply.outcome === 'rejected') return reply
  return ask(runtime, run, {
    ...question,
    followUp: paragraphs(!runtime.runnerFor(agent).can.resume && change, prompts.NO_VERDICT),
  })
}
