import { PATHS } from '../model/paths'
import type { Repository } from '../runtime/ports'
import { costOf, describeGate, formatCost, isRun, knownTokens, type Session } from '../runtime/session/session'
import { statusOf } from '../runtime/session/store'
import { formatDuration } from '../text/duration'
import { count } from '../text/strings'
import { columns, indent, paint, print, printProse } from './print'

const VERIFY_LINES = 20

/** A session as `--json` shows it. `tokens` is null where no usage was reported. */
export function sessionAsJson(session: Session, repository?: Repository): object {
  const { id, kind, title, agent, issue, summary, ending, startedAt, endedAt, calls } = session
  const cost = costOf(calls)
  const run = isRun(session) ? session : undefined
  const worktree = repository?.worktree(id)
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
    gates: run?.gates,
    worktree: worktree?.exists() ? worktree.root : undefined,
    tokens: knownTokens(cost),
    unknownCalls: cost.unknownCalls,
    calls: calls.map(call => ({ ...call, tokens: call.tokens ?? null })),
    startedAt: new Date(startedAt).toISOString(),
    endedAt: endedAt && new Date(endedAt).toISOString(),
  }
}

export function paintStatus(session: Session): string {
  const status = statusOf(session)
  return paint(
    status === 'done' ? 'green' : status === 'failed' || status === 'timed-out' ? 'red' : 'yellow',
    status.replace('-', ' '),
  )
}

export function printSession(session: Session, repository?: Repository): void {
  const { id, title, summary, ending, calls, startedAt, endedAt } = session
  const run = isRun(session) ? session : undefined
  const status = statusOf(session)
  const worktree = repository?.worktree(id)
  const byAgent = [...new Set(calls.map(({ agent }) => agent))].map(
    agent => `${agent} ${formatCost(costOf(calls.filter(call => call.agent === agent)))}`,
  )
  const holds =
    status === 'done'
      ? count(run?.changes.length ?? 0, 'file')
      : `only what was learned${run?.ceremonies ? ', and minutes' : ''}`

  print(`\n${paint('bold', paintStatus(session))}: ${title}`)
  for (const text of new Set([ending?.reason, summary])) if (text) printProse(`\n${indent(text)}`)
  const lastGate = run?.gates.at(-1)
  if (status === 'failed' && lastGate?.gate === 'verify' && lastGate.detail)
    print(
      `\n  The end of what verify printed:\n${paint('dim', indent(lastGate.detail.split('\n').slice(-VERIFY_LINES).join('\n'), 4))}`,
    )
  const rows = Object.entries({
    Agent: run?.authors.join(', then ') ?? session.agent,
    Branch: run?.commit && `${run.branch} (${run.commit.slice(0, 7)}, ${holds})`,
    Gates:
      run?.gates.map(describeGate).join('; ') ||
      (run && status === 'done' && 'none; set run.verify or run.reviewer to have work checked'),
    Cost: formatCost(costOf(calls)) + (byAgent.length > 1 ? ` (${byAgent.join(', ')})` : ''),
    Time: endedAt && formatDuration(endedAt - startedAt),
    Work: worktree?.exists() && worktree.root,
    Log: `${PATHS.log}/${id}.md`,
    Resume:
      run &&
      !run.settled &&
      status !== 'done' &&
      status !== 'running' &&
      (run.issue === undefined ? `squad sessions resume ${id}` : `squad run --issue ${run.issue}`),
  })
  print(`\n${indent(columns(rows.flatMap(([label, value]) => (value ? [[paint('dim', label), value]] : []))))}`)
}
