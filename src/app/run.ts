import { firstHost } from '../hosts/choice'
import { askGit } from '../io/git'
import { recordsIn } from '../memory/records'
import {
  agentOrCoordinator,
  canChangeFiles,
  memberFinder,
  misspeltTier,
  readTask,
  ROUTE_LABEL_PREFIX,
  routeTask,
  workers,
  type Records,
  type Route,
  type Squad,
  type Task,
} from '../model'
import type { Runtime } from '../runtime/ports'
import { findToContinue, resumeByHand } from '../runtime/run/by-hand'
import { createRun, keyOfTask, performRun } from '../runtime/run/run'
import type { Run } from '../runtime/session/session'
import { findRuns, statusOf } from '../runtime/session/store'
import { idsOf, SquadError, suggest, UsageError } from '../text'
import { summarizeSession, type SessionResult } from './session-summary'
import { ensureModelFlag } from './wiring/locks'
import { runOverrides, type RunFlags } from './wiring/overrides'
import { listenerOf, type LongRequest } from './wiring/request'
import { createRuntime, useTeam } from './wiring/runtime'

export interface TaskRequest extends LongRequest, RunFlags {
  /** Who does it, whatever the routing. */
  agent?: string
  /** A model or tier for the work. */
  model?: string
  /** Have it planned, and done by several members. */
  team?: boolean
  /** For team work: show the plan, and stop. */
  dryRun?: boolean
}

type Carrying = LongRequest & Pick<TaskRequest, 'dryRun'>

/** Has an agent or the team do one task, on a branch. If the same task was cut short, that run goes on. */
export async function runTask(request: TaskRequest & { task: string }): Promise<SessionResult> {
  const { model, dryRun } = request
  const emit = listenerOf(request)
  ensureFlags(request)
  const team = await useTeam(request)
  const task = { ...readTask(request.task), ...(request.team && { team: true }) }
  const route = staffTask(team.squad, task, request.agent, recordsIn(team.root, team.squad))
  const { agents, tier, reason, sure, fits } = route
  if (dryRun) ensureTeamWork(route)
  if (model !== undefined) await ensureModelFlag(team, route, model)
  const runtime = await createRuntime(team, emit, true)
  const wanted = team.squad.run.base
  // The best fit can change with the histories, and the same task has to find its run again.
  const owner = route.team ? 'team work' : fits ? 'best-fit' : agents[0]
  const key = keyOfTask(task, wanted ? `${owner}\n${wanted}` : owner)

  const base = await runtime.repository.head(wanted)
  // Only now, since another call may have begun the task while git was asked.
  refuseTwin(team.root, key)
  const unfinished = await findToContinue(runtime, key, base, dryRun)
  if (unfinished) {
    emit({ type: 'task-continued', session: unfinished.id, wasPlanned: unfinished.isDry === true, dryRun })
    if (dryRun && unfinished.stage !== 'plan') return { ...resultOf(runtime, unfinished), ok: true }
    unfinished.modelOverride = model ?? unfinished.modelOverride
    return resume(runtime, unfinished, request)
  }

  const name = memberFinder(team.squad)(agents[0])?.name
  emit(route.team ? { type: 'task-for-team' } : { type: 'task-assigned', agent: agents[0], name, reason, sure })
  if (!wanted && askGit(team.root, ['--no-optional-locks', 'status', '--porcelain', '--untracked-files=no']))
    emit({ type: 'checkout-dirty' })
  const { timeoutMs: _timeout, ...overrides } = runOverrides(request)
  const pick = sure ? undefined : 'due'
  const run = createRun(runtime, {
    task,
    agents,
    pick,
    tier,
    team: route.team,
    base,
    into: wanted ?? (askGit(team.root, ['branch', '--show-current'])?.trim() || undefined),
    key,
    modelOverride: model,
    overrides,
  })
  return perform(runtime, run, request)
}

function refuseTwin(root: string, key: string): void {
  const twin = findRuns(root, key).find(run => statusOf(run) === 'running')
  if (twin)
    throw new SquadError(
      `This task is being worked on already, by process ${twin.owner.pid}.`,
      `See \`squad sessions show ${twin.id}\`.`,
    )
}

export async function resume(
  runtime: Runtime,
  run: Run,
  request: Carrying & { message?: string },
): Promise<SessionResult> {
  await resumeByHand(runtime, run, request.message)
  return perform(runtime, run, request)
}

async function perform(runtime: Runtime, run: Run, { signal, onEvent, dryRun }: Carrying): Promise<SessionResult> {
  onEvent?.({ type: 'work-began' })
  await performRun(runtime, run, signal, { planOnly: dryRun })
  return resultOf(runtime, run)
}

function resultOf({ repository }: Runtime, run: Run): SessionResult {
  const ok = run.ending?.outcome === 'done' || run.ending?.outcome === 'planned'
  return { ok, ...summarizeSession(run, repository), detail: run }
}

export function ensureTeamWork({ team }: Route): void {
  if (!team)
    throw new UsageError('--dry-run shows the plan of team work.', 'Add --team, or try `squad route "<task>"`.')
}

export function ensureFlags({ model, team, agent }: TaskRequest): void {
  if (team && agent !== undefined) throw new UsageError('Give --team or --agent, not both.')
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

  const route = routeTask(squad, named ? { ...task, labels: [ROUTE_LABEL_PREFIX + named.id] } : task, records)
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
  if (!route.team && !canChangeFiles(agent)) {
    throw new SquadError(
      `${agent.id} has no tool that can change a file, so a run could not succeed.`,
      `Choose another agent with --agent, or ask this one in ${firstHost(squad).name}.`,
    )
  }
  return { ...route, agents: [owner, ...others], ...(named && { reason: 'you chose it', sure: true }) }
}
