import { matchRules, ruleName, type RuleTier, type Task } from '../../model'
import { hashOf, redact, slug } from '../../text'
import { holdAfterRun } from '../ceremony/triggers'
import { proposePlan } from '../plan/propose'
import { runSteps } from '../plan/steps'
import type { Runtime } from '../ports'
import { newWork, type Ending, type Run } from '../session/session'
import { logSession, newSession, saveSession } from '../session/store'
import { endingOf, withTimeout } from '../stop'
import { advance } from './advance'
import { finish } from './finish'

export interface RunRequest extends Pick<
  Run,
  | 'base'
  | 'key'
  | 'pick'
  | 'team'
  | 'into'
  | 'merging'
  | 'modelOverride'
  | 'overrides'
  | 'issue'
  | 'watched'
  | 'answers'
  | 'isOptional'
> {
  task: Task
  /** The task as the agent is told it. Left out, its title and body. */
  instructions?: string
  /** The owner, then those to consult. */
  agents: readonly [string, ...string[]]
  tier: RuleTier
}

export interface Course {
  /** Stop once team work has its plan. */
  planOnly?: boolean
  /** Called whenever a plan has got further. */
  onProgress?(): Promise<void>
}

export function keyOfTask({ title, body = '' }: Task, agent: string): string {
  return `task-${hashOf(`${agent}\n${title}\n${body}`, 16)}`
}

export function createRun(runtime: Runtime, request: RunRequest): Run {
  const { task: given, instructions, agents, overrides, ...fields } = request
  const { issue, watched, base, team } = fields
  const [agent, ...consulted] = agents
  const clean = (text: string): string => redact(text, runtime.team.squad.hooks)
  const task = { ...given, title: clean(given.title), body: clean(given.body ?? '') }
  const session = newSession(runtime, { kind: 'run', title: task.title, agent, issue, watched })
  const name = issue === undefined ? slug(task.title).slice(0, 40).replace(/-$/, '') || 'task' : `issue-${issue}`
  const { best } = matchRules(runtime.team.squad, given)
  const run: Run = {
    ...session,
    ...fields,
    ...newWork({
      id: session.id,
      instructions: clean(instructions ?? `${task.title}\n\n${task.body}`).trim(),
      base,
      branch: `squad/${name}-${session.id.slice(-6)}`,
      authors: [agent],
    }),
    ...(team && { stage: 'plan' }),
    task,
    consulted,
    rule: best?.agents[0] === agent ? ruleName(best.rule) : '',
    overrides: clean(JSON.stringify(overrides ?? {})) === JSON.stringify(overrides ?? {}) ? overrides : undefined,
    memory: [],
  }
  if (task.title + task.body !== given.title + (given.body ?? '')) runtime.emit({ type: 'task-redacted' })
  saveSession(runtime, run)
  logSession(runtime, run, `Run: ${run.title}`, run.instructions)
  return run
}

/** Takes a run from its stage to its end. A failure is an outcome, not an exception. */
export async function performRun(
  runtime: Runtime,
  run: Run,
  cancel: AbortSignal,
  { planOnly, onProgress }: Course = {},
): Promise<Ending> {
  const worktree = runtime.repository.worktree(run.id)
  run.isDry = planOnly
  // An ending is saved before the worktree goes, so a run that was killed while tidying up only has that left to do.
  run.ending ??= await withTimeout(runtime.team.squad.run.timeoutMs, cancel, async (signal): Promise<Ending> => {
    const running = { runtime, run, work: run, worktree, signal }
    if (run.stage === 'plan') await proposePlan(running)
    if (planOnly) return { outcome: 'planned' }
    if (run.stage === 'steps' && run.plan) await runSteps(running, run.plan, onProgress)
    await advance(running)
    return { outcome: 'done' }
  }).catch(endingOf)
  saveSession(runtime, run)
  if (!planOnly) await holdAfterRun(runtime, run, cancel)
  return finish(runtime, run, run.ending)
}
