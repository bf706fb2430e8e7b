import type { Repository } from '../runtime/ports'
import { costOf, reportCost, type CostReport } from '../runtime/session/cost'
import { isRun, type Call, type Run, type Session } from '../runtime/session/session'
import { statusOf } from '../runtime/session/store'

/** A session as `--json` shows it. `tokens` is null where no usage was reported. */
export interface SessionSummary
  extends
    Pick<Session, 'id' | 'kind' | 'title' | 'agent' | 'issue' | 'summary'>,
    Partial<Pick<Run, 'branch' | 'commit' | 'gates' | 'ignored'>>,
    CostReport {
  outcome: ReturnType<typeof statusOf>
  reason?: string
  files?: string[]
  worktree?: string
  calls: (Omit<Call, 'tokens'> & { tokens: number | null })[]
  startedAt: string
  endedAt?: string
}

export type SessionResult = SessionSummary & { ok: boolean; detail: Session }

export function summarizeSession(session: Session, repository?: Repository): SessionSummary {
  const { id, kind, title, agent, issue, summary, ending, startedAt, endedAt, calls } = session
  const run = isRun(session) ? session : undefined
  return {
    id,
    kind,
    title,
    agent,
    issue,
    summary,
    outcome: statusOf(session),
    reason: ending?.reason,
    branch: run && (run.commit || run.changes.length > 0) ? run.branch : undefined,
    commit: run?.commit,
    files: run?.changes.map(({ path }) => path),
    ignored: run?.ignored,
    gates: run?.gates,
    worktree: worktreeOf(session, repository),
    ...reportCost(costOf(calls)),
    calls: calls.map(call => ({ ...call, tokens: call.tokens ?? null })),
    startedAt: new Date(startedAt).toISOString(),
    endedAt: endedAt === undefined ? undefined : new Date(endedAt).toISOString(),
  }
}

export function worktreeOf({ id }: Session, repository: Repository | undefined): string | undefined {
  const worktree = repository?.worktree(id)
  return worktree?.exists() ? worktree.root : undefined
}
