import type { SessionResult, SessionSummary } from '../app/session-summary'
import { PATHS, readTask } from '../model'
import { isAsking } from '../runtime/plan/plan'
import { costOf, formatCost } from '../runtime/session/cost'
import { describeGate, isRun, remarksOn, unlanded, type Run, type Session } from '../runtime/session/session'
import { statusOf } from '../runtime/session/store'
import { count, formatDuration, some } from '../text'
import { STEP_MARKS } from './live'
import { columns, indent, paint, print, printProse, printResult } from './print'

const VERIFY_LINES = 20

export function paintStatus(status: SessionSummary['outcome']): string {
  return paint(
    status === 'done' || status === 'planned'
      ? 'green'
      : status === 'failed' || status === 'timed-out'
        ? 'red'
        : 'yellow',
    status.replace('-', ' '),
  )
}

export function printSession(session: Session, { worktree, steps, ignored, hosts }: SessionSummary): void {
  const { id, title, summary, ending, calls, startedAt, endedAt } = session
  const run = isRun(session) ? session : undefined
  const status = statusOf(session)
  const byAgent = [...new Set(calls.map(({ agent }) => agent))].map(
    agent => [`  ${agent}`, formatCost(costOf(calls.filter(call => call.agent === agent)))] as const,
  )
  const byHost = Object.entries(hosts).map(([host, cost]) => [`  on ${host}`, formatCost(cost)] as const)
  const holds =
    status === 'done'
      ? count(run?.changes.length ?? 0, 'file')
      : run?.passed
        ? 'as it was done before'
        : run?.commits
          ? 'the finished steps'
          : `only what was learned${run?.ceremonies ? ', and minutes' : ''}`
  const tip = run?.commit ?? run?.commits?.at(-1)

  print(`\n${paint('bold', paintStatus(status))}: ${title}`)
  for (const text of new Set([ending?.reason, summary])) if (text) printProse(`\n${indent(text)}`)
  if (steps) printSteps(steps, status === 'planned')
  for (const { by, text } of run ? remarksOn(run) : []) printProse(`\n${indent(`${by} approves: ${text}`)}`)
  const lastGate = run?.gates.at(-1)
  if (status === 'failed' && lastGate?.gate === 'verify' && lastGate.detail)
    print(
      `\n  The end of what verify printed:\n${paint('dim', indent(lastGate.detail.split('\n').slice(-VERIFY_LINES).join('\n'), 4))}`,
    )
  const rows = Object.entries({
    Agent: !steps && (run?.authors.join(', then ') ?? session.agent),
    Branch: tip && `${run?.branch} (${tip.slice(0, 7)}, ${holds})`,
    Merged: run?.merge?.commits.map(commit => commit.slice(0, 7)).join(', '),
    'Left out': ignored && `${some(ignored)} (git ignores ${ignored.length > 1 ? 'them' : 'it'})`,
    Gates:
      run?.gates.map(describeGate).join('; ') ||
      (run && status === 'done' && 'none; set run.verify or run.reviewer to have work checked'),
    Cost: formatCost(costOf(calls)),
    ...(byAgent.length > 1 && Object.fromEntries(byAgent)),
    ...(byHost.length > 1 && Object.fromEntries(byHost)),
    Time: endedAt && formatDuration(endedAt - startedAt),
    Work: worktree,
    Log: `${PATHS.log}/${id}.md`,
    ...(run && nextCommands(run, status)),
  })
  print(`\n${indent(columns(rows.flatMap(([label, value]) => (value ? [[paint('dim', label), value]] : []))))}`)
}

function printSteps(steps: NonNullable<SessionSummary['steps']>, isProposal: boolean): void {
  for (const step of steps) {
    const { id, agent, task, after, paths, reviewer, state, summary, worktree } = step
    const facts = [
      after.length > 0 && `after ${after.join(', ')}`,
      reviewer && `reviewed by ${reviewer}`,
      isProposal ? paths?.join(', ') : step.files?.length === 0 ? 'changed nothing' : state,
      state !== 'waiting' && Boolean(step.tokens) && formatCost(step),
    ].filter(Boolean)
    const text = isProposal ? task : [readTask(task).title, summary].filter(Boolean).join('\n')
    printProse(
      `\n  ${STEP_MARKS[state]} ${paint('bold', id)} ${agent} ${paint('dim', facts.join(' · '))}\n${indent(text, 4)}`,
    )
    if (worktree) print(`    ${paint('dim', worktree)}`)
  }
}

function nextCommands(run: Run, status: SessionSummary['outcome']): Record<string, string | false> {
  if (run.settled || status === 'running') return {}
  if (run.issue !== undefined) return { Resume: status !== 'done' && `squad run --issue ${run.issue}` }
  const on = (action: string): string => `squad sessions ${action} ${run.id}`
  const hasWork = unlanded(run).some(({ changes }) => changes.length > 0)
  return {
    Read: hasWork && on('diff'),
    Apply: (status === 'done' || run.passed !== undefined) && on('apply'),
    [status === 'planned' ? 'Start' : 'Resume']: status !== 'done' && on('resume'),
    Revise:
      !isAsking(run.plan) &&
      (hasWork || status === 'blocked' || status === 'planned') &&
      `${on('resume')} --message "..."`,
    Discard: (hasWork || run.passed !== undefined) && on('discard'),
  }
}

export function showSession(result: SessionResult, json: boolean | undefined): boolean {
  if (json) return printResult(result)
  printSession(result.detail, result)
  return result.ok
}
