import { memberFinder, readTask } from '../../model'
import { bullets, createQueue, paragraphs, unique } from '../../text'
import { holdBeforeWork } from '../ceremony/triggers'
import { advance } from '../run/advance'
import { ensureOwnBranch, moveBranch } from '../run/branch'
import type { Running } from '../run/running'
import { lastCommit } from '../run/work-in-progress'
import { newWork, type Ending } from '../session/session'
import { logSession, saveSession } from '../session/store'
import { endingOf, Stop } from '../stop'
import { land, tidyStep } from './land'
import { isReady, type Plan, type Step, type StepView } from './plan'
import * as prompts from './prompts'

const LEAST_AT_ONCE = 3

/** Does the steps that are left, and leaves the run ready for the gates that hold for the whole. */
export async function runSteps(running: Running, plan: Plan, onProgress?: () => Promise<void>): Promise<void> {
  const { runtime, run, signal } = running
  const { steps } = plan
  const agents = steps.filter(step => !isPersons(running, step))
  const [only] = agents
  if (steps.length === 1 && only) return handToOne(running, only)

  for (const step of steps) if (step.state !== 'done') step.state = 'waiting'
  await onProgress?.()
  const members = unique(agents.map(({ agent }) => agent))
  const what = paragraphs(prompts.outline(steps), run.instructions)
  plan.agreed ??= await holdBeforeWork(runtime, run, members, what, signal)
  if (plan.agreed) await onProgress?.()
  for (const step of steps) if (step.state === 'done') await tidyStep(runtime, step)
  await ensureOwnBranch(runtime, run)
  // Saved before the branch is made, or nothing would know of it after a kill.
  run.tip ??= run.commits?.at(-1)
  saveSession(runtime, run)
  await moveBranch(runtime, run, run.commits?.at(-1))

  runtime.emit({ type: 'steps-planned', steps: steps.map(step => viewOf(running, step)) })
  const failure = await runSideBySide(running, plan, onProgress)
  runtime.emit({ type: 'steps-ended' })
  if (failure) throw new Stop(failure)
  if (steps.some(({ state }) => state !== 'done')) stopForPeople(running, plan)
  const writers = steps.filter(({ commit }) => commit).map(({ agent }) => agent)
  run.authors = unique(writers.length > 0 ? writers : [...members, run.agent].slice(0, 1))
  run.reviewers = unique([...plan.reviewers, ...steps.flatMap(({ reviewer }) => reviewer ?? [])])
  run.stage = 'setup'
}

/** A plan of one step is an ordinary run. */
function handToOne({ runtime, run }: Running, { agent, task, reviewer }: Step): void {
  Object.assign(run, {
    plan: undefined,
    stage: 'setup',
    agent,
    authors: [agent],
    consulted: run.consulted.filter(id => id !== agent),
    reviewers: reviewer && [reviewer],
    instructions: paragraphs(run.instructions, prompts.suggestion(task)),
  })
  runtime.emit({ type: 'owner-picked', agent, name: nameOf({ runtime }, agent) })
}

/** After a failure no step starts, and those under way go on to their end. Resolves to the first failure. */
async function runSideBySide(
  running: Running,
  plan: Plan,
  onProgress?: () => Promise<void>,
): Promise<Ending | undefined> {
  const { runtime, signal } = running
  const most = Math.max(runtime.team.squad.watch.maxConcurrent, LEAST_AT_ONCE)
  const underWay = new Set<Promise<void>>()
  let failure: Ending | undefined
  const inTurn = createQueue()
  const landInTurn = (step: Running, of: Step): Promise<boolean> => inTurn(() => land(step, plan, of))

  for (;;) {
    const ready = plan.steps.filter(step => isReady(plan, step) && !isPersons(running, step))
    for (const step of failure || signal.aborted ? [] : ready.slice(0, most - underWay.size)) {
      const job: Promise<void> = performStep(running, plan, step, landInTurn)
        .then(onProgress)
        .catch((error: unknown) => void (failure ??= endingOf(error)))
        .finally(() => underWay.delete(job))
      underWay.add(job)
    }
    if (underWay.size === 0) return failure ?? (signal.aborted ? endingOf(signal.reason) : undefined)
    await Promise.race(underWay)
  }
}

async function performStep(
  whole: Running,
  plan: Plan,
  step: Step,
  landInTurn: (running: Running, step: Step) => Promise<boolean>,
): Promise<void> {
  const { runtime, run, signal } = whole
  const name = `step-${plan.steps.indexOf(step) + 1}`
  const instructions = prompts.forStep(run, plan, step)
  const place = { id: `${run.id}-${name}`, branch: `${run.branch}-${name}`, base: lastCommit(run) }
  const work = (step.work ??= newWork({ ...place, instructions, authors: [step.agent] }))
  const running: Running = {
    runtime: { ...runtime, emit: event => runtime.emit({ ...event, step: step.id }) },
    run,
    work,
    step,
    worktree: runtime.repository.worktree(work.id),
    signal,
  }
  try {
    moveStep(whole, step, 'running')
    do await advance(running)
    while (!(await landInTurn(running, step)))
    moveStep(whole, step, 'done')
  } catch (error) {
    const ending = endingOf(error)
    const wasStopped = signal.aborted
    if (step.state !== 'done') moveStep(whole, step, wasStopped ? 'waiting' : 'failed')
    await tidyStep(runtime, step)
    if (wasStopped) throw error
    const reason = `Step "${step.id}", by ${nameOf(whole, step.agent)}: ${ending.reason}`
    throw new Stop({ ...ending, outcome: ending.outcome === 'no-change' ? 'failed' : ending.outcome, reason })
  }
}

function stopForPeople(running: Running, plan: Plan): never {
  const due = plan.steps.filter(step => isReady(plan, step))
  for (const step of due) moveStep(running, step, 'asked')
  const asks = due.map(({ id, agent, task }) => `Step "${id}" is for ${nameOf(running, agent)}, a person: ${task}`)
  const { into = 'the base branch', issue } = running.run
  const next = `Do that first, and commit any change for it on ${into}. To ${issue ? 'hand it back' : 'resume the run'} says that it is done.`
  throw new Stop({ outcome: 'blocked', reason: paragraphs(asks.length > 1 ? bullets(...asks) : asks[0], next) })
}

function moveStep({ runtime, run }: Running, step: Step, state: Step['state']): void {
  step.state = state
  saveSession(runtime, run)
  logSession(runtime, run, `Step ${step.id}: ${state}`)
  runtime.emit({ type: 'step-moved', ...viewOf({ runtime }, step) })
}

function viewOf(running: Pick<Running, 'runtime'>, { id, agent, task, after, state }: Step): StepView {
  return { id, name: nameOf(running, agent), title: readTask(task).title, after, state }
}

function isPersons({ runtime }: Running, { agent }: Step): boolean {
  return runtime.team.squad.humans.some(({ id }) => id === agent)
}

function nameOf({ runtime }: Pick<Running, 'runtime'>, id: string): string {
  return memberFinder(runtime.team.squad)(id)?.name ?? id
}
