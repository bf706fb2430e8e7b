import type { DispatchMode, NotifyLevel, Selection, StateBackend } from '../model/vocabulary'
import type { Duration } from './run-types'

export interface WatchConfig {
  /** Work on issues, and do not only label them. This spends tokens. @default false */
  execute?: boolean
  /** The time between rounds. @default 10 */
  interval?: Duration
  /** Cron, or a plain form such as `hourly`, in place of `interval`. @default none */
  schedule?: string
  /** The IANA time zone of `schedule`, `overnight` and `dailyBudget`. @default the machine's; with `actions`, UTC */
  timezone?: string
  /** A daily pause. @default none */
  overnight?: OvernightConfig
  /** The `gh` account whose token to use. @default `GH_TOKEN`, `GITHUB_TOKEN` or gh's active account */
  authUser?: string
  /** `owner/name`. @default from the remote `origin` */
  repo?: string
  /** The address of GitHub's API. @default `GITHUB_API_URL`, or from the remote's host */
  apiUrl?: string
  /** An issue with one of these labels is the team's. @default ['squad'] */
  labels?: readonly string[]
  /** Labels that keep an issue from being worked on, besides `blocked`, `go:no` and the like. @default [] */
  skipLabels?: readonly string[]
  /** How long an issue has to be left alone before work starts. @default 5 */
  quietPeriod?: Duration
  /** Who picks among the eligible issues. `priority` calls no model. @default 'coordinator' */
  selection?: Selection
  /** A run for each issue, one read-only fleet over several, or a fleet for research issues only. @default 'task' */
  dispatchMode?: DispatchMode
  /** How many runs, or participants of a ceremony, at once. @default 1 */
  maxConcurrent?: number
  /** How often an issue is tried before it is handed to people. @default 3 */
  maxAttempts?: number
  /** Tokens a day, after which nothing new starts. @default no limit */
  dailyBudget?: number
  /** `false` keeps watch from holding any ceremony. @default true */
  ceremonies?: boolean
  /** Also compile to GitHub Actions workflows, which work on issues and so spend tokens. @default false */
  actions?: boolean | ActionsConfig
  /** Where this watcher keeps its own state. @default 'memory' */
  stateBackend?: StateBackend
  /** A file that gets all output, with timestamps. From the project root. @default none */
  logFile?: string
  /** Show sign-in probes, git pulls and why each issue waits. @default false */
  verbose?: boolean
  /** How much to print. @default 'important' */
  notifyLevel?: NotifyLevel
}

export interface OvernightConfig {
  /** When to pause, as `HH:MM`. Required. */
  start: string
  /** When to go on, as `HH:MM`. Required. */
  end: string
}

export interface ActionsConfig {
  /** The runner's label, or labels. @default 'ubuntu-latest' */
  runsOn?: string | readonly string[]
  /** How many issues at once, in one workflow run. @default `watch.maxConcurrent` */
  maxParallel?: number
  /** A shell command that puts `squad` on PATH or in `node_modules/.bin`. @default 'npm ci' */
  install?: string
  /** The name of a secret with a token for pushes and pull requests, so that they start CI. @default `GITHUB_TOKEN` */
  tokenSecret?: string
}
