import type { DispatchMode, NotifyLevel, Selection, StateBackend } from './vocabulary'

// The resolved settings for running agents. Durations are in milliseconds.

export interface Budget {
  perAgentSpawn?: number
  perSession?: number
  warnAt: number
}

export interface MemorySettings {
  contextChars: number
  nap: { historyBytes: number; historyEntries: number; decisionsBytes: number; decisionsDays: number }
}

export interface Hooks {
  /** Left out, any path may be written but the squad's own. */
  allowedWritePaths?: string[]
  blockedCommands: string[]
  maxAskUser?: number
  scrubPii: boolean
  reviewerLockout: boolean
}

export interface Telemetry {
  enabled: boolean
  endpoint?: string
  serviceName?: string
  sampleRate?: number
}

export interface RunSettings {
  /** The command as words. Left out, it is `copilot`, or else `gh copilot`. */
  agentCmd?: string[]
  copilotFlags: string[]
  timeoutMs: number
  setup?: string
  verify?: string
  reviewer?: string
}

export interface WatchSettings {
  execute: boolean
  intervalMs: number
  schedule?: string
  timezone?: string
  overnight?: { start: string; end: string }
  authUser?: string
  repo?: string
  apiUrl?: string
  labels: string[]
  /** The user's, and those that are always skipped. */
  skipLabels: string[]
  quietPeriodMs: number
  selection: Selection
  dispatchMode: DispatchMode
  maxConcurrent: number
  maxAttempts: number
  dailyBudget?: number
  ceremonies: boolean
  actions?: ActionsSettings
  stateBackend: StateBackend
  logFile?: string
  verbose: boolean
  notifyLevel: NotifyLevel
}

/** Ralph puts this on an issue that it hands to people. */
export const BLOCKED_LABEL = 'status:blocked'

export const ISSUE_BRANCH_PREFIX = 'squad/issue-'

export interface ActionsSettings {
  runsOn: string | string[]
  maxParallel: number
  install: string
  tokenSecret?: string
}

/** Not an install by name: squadkit is not on npm, and anyone could publish under that name. */
export const DEFAULT_INSTALL = 'npm ci'

/** How our own workflow jobs are told from a repository's checks. */
export const JOB_NAME_PREFIX = 'Squad: '
