import { MAIN_HOST } from '../hosts/list'
import { askGit } from '../io/git'
import { recordsIn } from '../memory/records'
import {
  agentOrCoordinator,
  canChangeFiles,
  memberFinder,
  misspeltTier,
  readTask,
  routeTask,
  workers,
  type Records,
  type Route,
  type Squad,
  type Task,
} from '../model'
import type { Runtime } from '../runtime/ports'
import { createRun, findUnfinished, keyOfTask, performRun, reopenRun } from '../runtime/run/run'
import type { Run } from '../runtime/session/session'
import { findRuns, statusOf } from '../runtime/session/store'
import { idsOf, SquadError, suggest, UsageError } from '../text'
import { summarizeSession, type SessionResult } from './session-summary'
import { runOverrides, type RunFlags } from './wiring/overrides'
import { listenerOf, type LongRequest } from './wiring/request'
import { createRuntime, useTeam } from './wiring/runtime'

export interface TaskRequest extends LongRequest, RunFlags {
  /** Who does it, whatever the routing. */
  agent?: string
  /** A model or tier for the work. */
  model?: string
}

/** Has an agent do one task, on a branch. If the same task was cut short, that run goes on. */
export async function runTask(request: TaskRequest & { task: string }): Promise<SessionResult> {
  const { model } = request
  const emit = listenerOf(request)
  ensureModel(model)
  const team = await useTeam(request)
  const task = readTask(request.task)
  const { agents, tier, reason, sure, fits } = staffTask(
    team.squad,
    task,
    request.agent,
    recordsIn(team.root, team.squad),
  )
  const runtime = await createRuntime(team, emit, true)
  // The best fit can change with the histories, and the same task has to find its run again.
  const key = keyOfTask(task, fits ? 'best-fit' : agents[0])

  const twin = findRuns(team.root, key).find(run => statusOf(run) === 'running')
  if (twin)
    throw new SquadError(
      `This task is being worked on already, by process ${twin.owner.pid}.`,
      `See \`squad sessions show ${twin.id}\`.`,
    )
  const unfinished = findUnfinished(team.root, key)
  if (unfinished) {
    emit({ type: 'task-continued', session: unfinished.id })
    unfinished.modelOverride = model ?? unfinished.modelOverride
    return perform(runtime, await reopenRun(runtime, unfinished), request)
  }

  const base = await runtime.repository.head()
  emit({ type: 'task-assigned', agent: agents[0], name: memberFinder(team.squad)(agents[0])?.name, reason, sure })
  if (askGit(team.root, ['--no-optional-locks', 'status', '--porcelain', '--untracked-files=no']))
    emit({ type: 'checkout-dirty' })
  const { timeoutMs: _timeout, ...overrides } = runOverrides(request)
  const pick = sure ? undefined : 'due'
  const run = createRun(runtime, { task, agents, pick, tier, base, key, modelOverride: model, overrides })
  return perform(runtime, run, request)
}

export async function perform(runtime: Runtime, run: Run, { signal, onEvent }: LongRequest): Promise<SessionResult> {
  onEvent?.({ type: 'work-began' })
  const { outcome } = await performRun(runtime, run, signal)
  return { ok: outcome === 'done', ...summarizeSession(run, runtime.repository), detail: run }
}

export function ensureModel(model: string | undefined): void {
  const meant = model && misspeltTier(model)
  if (meant) throw new UsageError(`"${model}" is neither a tier nor a model id.`, `Did you mean "${meant}"?`)
}

/** Who does a task that a person gave by hand. */
export function staffTask(
  squad: Squad,
  task: Task,
  chosen: string | undefined,
  records?: Records,
): Route & { agents: [string, ...string[]] } {
  const find = memberFinder(squad)
  const named = chosen === undefined ? undefined : find(chosen)
  if (chosen !== undefined && !named)
    throw new UsageError(`Nobody on the team is called "${chosen}".`, suggest(chosen, idsOf(workers(squad))))
  if (named && !named.active) throw new SquadError(`${named.id} is not active.`, 'Choose another agent.')

  const route = routeTask(squad, named ? { ...task, labels: [`squad:${named.id}`] } : task, records)
  if (route.by === 'timeout')
    throw new SquadError(`The task was not routed: ${route.reason}.`, 'Choose an agent with --agent.')
  const [owner = '', ...others] = route.agents
  const agent = agentOrCoordinator(squad, owner)
  if (!agent) {
    const who = owner
      ? `This task is for ${find(owner)?.name}, who cannot be run from here`
      : 'No rule matches this task, and routing.fallback is "ask"'
    throw new SquadError(`${who}.`, 'Choose an agent with --agent.')
  }
  if (!canChangeFiles(agent)) {
    throw new SquadError(
      `${agent.id} has no tool that can change a file, so a run could not succeed.`,
      `Choose another agent with --agent, or ask this one in ${MAIN_HOST.name}.`,
    )
  }
  return { ...route, agents: [owner, ...others], ...(named && { reason: 'you chose it', sure: true }) }
}
