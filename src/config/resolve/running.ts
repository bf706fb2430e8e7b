import type { Budget } from '../../model/settings'
import type { Squad } from '../../model/squad'
import { splitWords } from '../../text/command-line'
import { parseDuration } from '../../text/duration'
import type { Context, Lookup } from '../context'
import type { BudgetConfig } from '../run-types'

export function resolveRunning(
  { config, report }: Context,
  lookup: Lookup,
): Pick<Squad, 'memory' | 'hooks' | 'telemetry' | 'run'> {
  const { contextChars = 24_000, nap = {} } = config.memory ?? {}
  const { historyBytes = 15 * 1024, historyEntries = 5, decisionsBytes = 20 * 1024, decisionsDays = 30 } = nap
  const {
    allowedWritePaths,
    blockedCommands = [],
    maxAskUser,
    scrubPii = false,
    reviewerLockout = false,
  } = config.hooks ?? {}
  const { agentCmd, copilotFlags = [], timeout = 30, setup, verify, reviewer: reference } = config.run ?? {}

  const reviewer = reference === undefined ? undefined : lookup(reference, ['run', 'reviewer'])
  if (reviewer && (reviewer.kind !== 'agent' || !reviewer.active)) {
    report(
      ['run', 'reviewer'],
      `${reviewer.id} is not an active agent, so it cannot review.`,
      'Choose an active agent.',
    )
  }

  return {
    memory: { contextChars, nap: { historyBytes, historyEntries, decisionsBytes, decisionsDays } },
    hooks: {
      allowedWritePaths: allowedWritePaths && [...allowedWritePaths],
      blockedCommands: [...blockedCommands],
      maxAskUser,
      scrubPii,
      reviewerLockout,
    },
    telemetry: { ...config.telemetry, enabled: config.telemetry?.enabled ?? config.telemetry?.endpoint !== undefined },
    run: {
      agentCmd: agentCmd === undefined ? undefined : wordsOf(agentCmd),
      copilotFlags: wordsOf(copilotFlags),
      timeoutMs: parseDuration(timeout) ?? 0,
      setup,
      verify,
      reviewer: reviewer?.id,
    },
  }
}

export function resolveBudget(own: BudgetConfig = {}, defaults: BudgetConfig = {}): Budget {
  return {
    perAgentSpawn: own.perAgentSpawn ?? defaults.perAgentSpawn,
    perSession: own.perSession ?? defaults.perSession,
    warnAt: own.warnAt ?? defaults.warnAt ?? 0.8,
  }
}

function wordsOf(command: string | readonly string[]): string[] {
  return typeof command === 'string' ? (splitWords(command) ?? []) : [...command]
}
