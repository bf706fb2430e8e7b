import type { Pull } from '../forge'
import type { Level } from '../ports'
import { costOf, formatCost, type Run } from '../session/session'

/** How work on one issue ended. */
export interface Result {
  issue: number
  status: 'delivered' | 'researched' | 'assigned' | 'handed-over' | 'failed' | 'cancelled' | 'skipped'
  reason?: string
  pull?: Pull
  run?: Run
  /** Handed over because the work kept failing, and not on an agent's advice. */
  gaveUp?: boolean
  /** The issue is closed or deleted. */
  gone?: boolean
}

export function hasSucceeded({ status }: Result): boolean {
  return status === 'delivered' || status === 'researched' || status === 'assigned'
}

/** An agent that declines has worked as it should. One that is out of attempts has not. */
export function hasFailed({ status, gaveUp }: Result): boolean {
  return status === 'failed' || gaveUp === true
}

/** For the log. `why` is the reason, cut to a line. */
export function describeResult({ issue, status, pull, run }: Result, why: string): [Level, string] {
  const cost = run ? ` Cost: ${formatCost(costOf(run.calls))}.` : ''
  const lines: Record<Result['status'], [Level, string]> = {
    delivered: ['success', `#${issue} is delivered: ${pull?.url}${cost}`],
    researched: ['success', `#${issue} has its findings.`],
    assigned: ['success', `#${issue} is assigned to GitHub's cloud agent.`],
    skipped: ['info', `#${issue} is left alone: ${why}.`],
    cancelled: ['warning', `#${issue} is stopped. ${why}${cost}`],
    'handed-over': ['warning', `#${issue} is handed to people. ${why}${cost}`],
    failed: ['error', `#${issue} failed. ${why}${cost}`],
  }
  return lines[status]
}
