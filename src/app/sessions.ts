import { openRepository } from '../adapters/git/repository'
import { findConfig } from '../config/load/find'
import { findGitRoot } from '../io/git'
import { reopenRun } from '../runtime/run/run'
import { costOf, reportCost, type CostReport } from '../runtime/session/cost'
import { isRun, type Run, type Session } from '../runtime/session/session'
import { readSessions, statusOf } from '../runtime/session/store'
import { byId, SquadError, unique } from '../text'
import { perform } from './run'
import { summarizeSession, type SessionResult, type SessionSummary } from './session-summary'
import type { RunFlags } from './wiring/overrides'
import { listenerOf, type AppRequest, type LongRequest } from './wiring/request'
import { createRuntime, useTeam } from './wiring/runtime'

export interface SessionList {
  ok: true
  sessions: SessionSummary[]
  /** By id, how an agent's runs have ended and what its calls have cost. */
  agents: Record<string, CostReport & { outcomes: Record<string, number> }>
}

export async function listSessions(request: AppRequest): Promise<SessionList> {
  const { sessions } = readAll(request)
  const calls = sessions.flatMap(session => session.calls)
  const agents = unique(calls.map(({ agent }) => agent)).map(id => {
    const ended = sessions.filter(session => isRun(session) && session.agent === id).map(statusOf)
    const outcomes = Object.fromEntries(
      unique(ended).map(outcome => [outcome, ended.filter(other => other === outcome).length]),
    )
    return { id, outcomes, ...reportCost(costOf(calls.filter(({ agent }) => agent === id))) }
  })
  return { ok: true, sessions: sessions.map(session => summarizeSession(session)), agents: byId(agents) }
}

/** The session whose id begins or ends with `id`, or else the last. */
export async function findSession(request: AppRequest & { id?: string }): Promise<SessionResult> {
  const { root, sessions } = readAll(request)
  const session = pick(sessions, request.id, 'There are no sessions yet.')
  const repository = findGitRoot(root) ? await openRepository(root) : undefined
  return { ok: true, ...summarizeSession(session, repository), detail: session }
}

/** Goes on with that run, or else with the last that was cut short. */
export async function resumeSession(request: LongRequest & RunFlags & { id?: string }): Promise<SessionResult> {
  const { id } = request
  const { sessions } = readAll(request)
  const wasCutShort = (run: Run): boolean => ['interrupted', 'cancelled', 'timed-out'].includes(statusOf(run))
  const unfinished = sessions.filter(session => isRun(session) && session.issue === undefined && wasCutShort(session))
  const session = pick(id ? sessions : unfinished, id, 'No run was cut short.')
  const status = statusOf(session)
  if (!isRun(session) || status === 'done' || status === 'running')
    throw new SquadError(
      `Session ${session.id} is ${isRun(session) ? status : 'no run'}, so there is nothing to resume.`,
    )
  if (session.issue !== undefined)
    throw new SquadError(
      `Session ${session.id} is for an issue, which has to be claimed first.`,
      `Run \`squad run --issue ${session.issue}\`.`,
    )
  const runtime = await createRuntime(await useTeam(request, session.overrides), listenerOf(request), true)
  return perform(runtime, await reopenRun(runtime, session), request)
}

function readAll(request: AppRequest): { root: string; sessions: Session[] } {
  const { root } = findConfig(request)
  return { root, sessions: readSessions(root, path => request.onEvent?.({ type: 'session-damaged', path })) }
}

function pick(sessions: Session[], id: string | undefined, whenNone: string): Session {
  const matches = id
    ? sessions.filter(session => session.id.endsWith(id) || session.id.startsWith(id))
    : sessions.slice(-1)
  const [session] = matches
  if (!session) throw new SquadError(id ? `There is no session "${id}".` : whenNone, '`squad sessions` lists them.')
  if (matches.length > 1) throw new SquadError(`"${id}" fits ${matches.length} sessions.`, 'Give more of the id.')
  return session
}
