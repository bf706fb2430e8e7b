import { agentOrCoordinator, doers } from '../../model'
import { bullets } from '../../text'
import { ask, type Question } from '../agent/ask'
import { layTeam, withScratchWorktree } from '../agent/workplace'
import { promptFor, scratchName, type Running } from '../run/running'
import { logSession, saveSession } from '../session/store'
import { Stop } from '../stop'
import { checkPlan } from './check'
import type { Step } from './plan'
import * as prompts from './prompts'

/** Has the coordinator plan the run, in a worktree that is thrown away. */
export async function proposePlan(running: Running): Promise<void> {
  const { runtime, run, signal } = running
  const { squad } = runtime.team
  const agent = agentOrCoordinator(squad, 'coordinator')
  if (!agent || doers(squad).length === 0)
    throw new Stop({ outcome: 'blocked', reason: 'The team has no active agent who can edit files.' })
  const notes = runtime.runnerFor(agent).can.loadAgent ? undefined : squad.routing.notes
  await withScratchWorktree(runtime, scratchName(run), run.base, async worktree => {
    layTeam(runtime, worktree)
    const steps = await askForSteps(running, {
      purpose: 'plan',
      agent,
      cwd: worktree.root,
      signal,
      readOnly: true,
      task: { title: '', kind: 'code' },
      modelOverride: run.modelOverride,
      prompt: () => promptFor({ runtime, run, worktree }, agent, prompts.planning(squad, run.instructions, notes)),
    })
    Object.assign(run, { plan: { steps, reviewers: [] }, stage: 'steps' })
    saveSession(runtime, run)
    logSession(runtime, run, 'Plan', prompts.outline(steps))
  })
}

/** A plan that cannot be used goes back once. */
async function askForSteps(running: Running, question: Question): Promise<Step[]> {
  const { runtime, run } = running
  const { block, outcome, summary } = await ask(runtime, run, question)
  if (!block.steps && (outcome === 'blocked' || outcome === 'declined'))
    throw new Stop({ outcome, reason: summary || 'The coordinator gave no reason.' })
  const { steps, faults } = checkPlan(runtime.team.squad, block.steps)
  if (faults.length === 0) return steps
  if (question.followUp)
    throw new Stop({
      outcome: 'failed',
      reason: `The coordinator's second plan cannot be used either, so no work was begun.\n\n${bullets(...faults)}`,
    })
  runtime.emit({ type: 'steps-refused', faults })
  const followUp = prompts.refused(faults, !runtime.runnerFor(question.agent).can.resume && JSON.stringify(block))
  return askForSteps(running, { ...question, followUp })
}
