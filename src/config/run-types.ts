/** Minutes as a number, or text such as `'30s'` or `'2h'`. */
export type Duration = number | `${number}${'ms' | 's' | 'm' | 'h' | 'd'}`

/** In tokens. Budgets are checked between invocations, so one invocation can overshoot. */
export interface BudgetConfig {
  /** The most that this agent may use in one run before it is not started again. @default no limit */
  perAgentSpawn?: number
  /** The most that a whole run may use, its reviews and revisions included. @default no limit */
  perSession?: number
  /** The share of a limit, from 0 to 1, at which to warn. @default 0.8 */
  warnAt?: number
}

export interface MemoryConfig {
  /** The most characters in a brief. @default 24000 */
  contextChars?: number
  /** When `squad nap` archives. @default {} */
  nap?: NapConfig
}

export interface NapConfig {
  /** A history is archived once it is larger than this. @default 15360 */
  historyBytes?: number
  /** How many of its newest entries it then keeps. @default 5 */
  historyEntries?: number
  /** The decision log is archived once it is larger than this. @default 20480 */
  decisionsBytes?: number
  /** It then keeps the entries of this many days. @default 30 */
  decisionsDays?: number
}

export interface HooksConfig {
  /** Globs. The team's agents may write only here, and to their memory. @default anywhere but the squad's own files */
  allowedWritePaths?: readonly string[]
  /** Shell commands that are denied, such as `terraform destroy`. Joined with the presets'. @default [] */
  blockedCommands?: readonly string[]
  /** How often Copilot may ask the user a question in one session. @default no limit */
  maxAskUser?: number
  /** Also redact e-mail addresses from what is stored or posted. @default false */
  scrubPii?: boolean
  /** Work that a review rejected is revised by another agent than its author. @default false */
  reviewerLockout?: boolean
}

export interface TelemetryConfig {
  /** Switches on Copilot's own OpenTelemetry export for runs. @default true with an `endpoint`, else false */
  enabled?: boolean
  /** The OTLP/HTTP address of your collector. @default Copilot's, or `OTEL_EXPORTER_OTLP_ENDPOINT` */
  endpoint?: string
  /** The service name on traces. @default Copilot's */
  serviceName?: string
  /** The share of invocations, from 0 to 1, that are exported. @default 1 */
  sampleRate?: number
}

export interface RunConfig<Ref extends string = string> {
  /** The program that is the agent. It is run without a shell. @default 'copilot', or else 'gh copilot' */
  agentCmd?: string | readonly string[]
  /** More flags for it. @default [] */
  copilotFlags?: string | readonly string[]
  /** The longest that one run may take, gates included. @default 30 */
  timeout?: Duration
  /** A shell command that prepares a new worktree, such as `npm ci`. @default none */
  setup?: string
  /** A shell command that has to pass before work is delivered, such as `npm test`. @default none */
  verify?: string
  /** The agent who has to approve work before it is delivered. @default none */
  reviewer?: Ref
}
