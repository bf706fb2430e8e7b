import type { SessionResult, SessionSummary } from '../app/session-summary'
import { PATHS } from '../model'
import { costOf, formatCost } from '../runtime/session/cost'
import { describeGate, isRun, type Session } from '../runtime/session/session'
import { statusOf } from '../runtime/session/store'
import { count, formatDuration, some } from '../text'
import { columns, indent, paint, print, printProse, printResult } from './print'

const VERIFY_LINES = 20

export function paintStatus(status: SessionSummary['outcome']): string {
  return paint(
    status === 'done' ? 'green' : status === 'failed' || status === 'timed-out' ? 'red' : 'yellow',
    status.replace('-', ' '),
  )
}

export function printSession(session: Session, worktree: string | undefined): void {
  const { id, title, summary, ending, calls, startedAt, endedAt } = session
  const run = isRun(session) ? session : undefined
  const status = statusOf(session)
  const byAgent = [...new Set(calls.map(({ agent }) => agent))].map(
    agent => [`  ${agent}`, formatCost(costOf(calls.filter(call => call.agent === agent)))] as const,
  )
  const holds =
    status === 'done'
      ? count(run?.changes.length ?? 0, 'file')
      : `only what was learned${run?.ceremonies ? ', and minutes' : ''}`

  print(`\n${paint('bold', paintStatus(status))}: ${title}`)
  for (const text of new Set([ending?.reason, summary])) if (text) printProse(`\n${indent(text)}`)
  const lastGate = run?.gates.at(-1)
  if (status === 'failed' && lastGate?.gate === 'verify' && lastGate.detail)
    print(
      `\n  The end of what verify printed:\n${paint('dim', indent(lastGate.detail.split('\n').slice(-VERIFY_LINES).join('\n'), 4))}`,
    )
  const rows = Object.entries({
    Agent: run?.authors.join(', then ') ?? session.agent,
    Branch: run?.commit && `${run.branch} (${run.commit.slice(0, 7)}, ${holds})`,
    Merged: run?.merge?.commits.map(commit => commit.slice(0, 7)).join(', '),
    'Left out': run?.ignored && `${some(run.ignored)} (git ignores ${run.ignored.length > 1 ? 'them' : 'it'})`,
    Gates:
      run?.gates.map(describeGate).join('; ') ||
      (run && status === 'done' && 'none; set run.verify or run.reviewer to have work checked'),
    Cost: formatCost(costOf(calls)),
    ...(byAgent.length > 1 && Object.fromEntries(byAgent)),
    Time: endedAt && formatDuration(endedAt - startedAt),
    Work: worktree,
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

export function showSession(result: SessionResult, json: boolean | undefined): boolean {
  if (json) return printResult(result)
  printSession(result.detail, result.worktree)
  return result.ok
}
