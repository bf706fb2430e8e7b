import type { RunSettings } from '../../config/sections/run'
import type { Owner } from '../../io/owner'
import type { Decision } from '../../memory/format'
import type { RuleTier, Task } from '../../model'
import type { FileChange, NewFile, Purpose, Usage } from '../ports'

export const SESSION_VERSION = 1

export type Outcome = 'done' | 'no-change' | 'declined' | 'blocked' | 'failed' | 'timed-out' | 'cancelled'

export interface Ending {
  outcome: Outcome
  reason?: string
  /** The work is not to blame: a sign-in failure, a rate limit or a service that is down. */
  outage?: boolean
}

/** Anything that calls agents: a run, a selection, a fleet or a ceremony. It is saved after every step. */
export interface Session {
  version: typeof SESSION_VERSION
  id: string
  kind: 'run' | 'select' | 'fleet' | 'ceremony'
  title: string
  agent: string
  issue?: number
  /** Started by watch, whose daily budget it counts against. */
  watched?: boolean
  owner: Owner
  /** How often it has been resumed. */
  resumes: number
  startedAt: number
  endedAt?: number
  ending?: Ending
  summary?: string
  calls: Call[]
  /** By purpose and agent. Their usage is the host's running total. */
  conversations: Record<string, Usage & { id: string; tokens: number; answered?: boolean }>
}

/** It has no usage if the host did not say, or was killed. */
export interface Call extends Usage {
  agent: string
  purpose: Purpose
  model?: string
}

export interface Run extends Session {
  kind: 'run'
  /** The same for the same work, which is how a new run finds an interrupted one. */
  key: string
  task: Task
  /** The task as the agent is told it. */
  instructions: string
  /** Whether the coordinator has yet to pick its owner, or has. Left out where routing chose. */
  pick?: 'due' | 'made'
  /** The rule's other agents. */
  consulted: string[]
  tier: RuleTier
  modelOverride?: string
  base: string
  branch: string
  stage: Stage
  /** Who has worked on it, in order. The last has it now. */
  authors: string[]
  /** What the author has to hear next. */
  feedback?: string
  revisions: number
  gates: Gate[]
  /** The work so far. */
  changes: FileChange[]
  /** The commits that the agent merged. `changes` are then made to `start`, which has them, and not to `base`. */
  merge?: { start: string; commits: string[] }
  /** Why the work in the worktree cannot be told from other people's. */
  fault?: string
  /** Files that the agent wrote and git ignores. They are in no commit. */
  ignored?: string[]
  /** What `run.copy` brought, which is never committed. */
  copied?: string[]
  /** By path, the blobs that we, `setup` or `verify` put in the worktree. They are not the agent's work. */
  incidental: Record<string, string>
  memory: Remembered[]
  /** The ceremonies that it triggered, with their results. */
  ceremonies?: { id: string; files: NewFile[] }[]
  commit?: string
  /** Where we last put the branch. */
  tip?: string
  /** The worktree could not be read, or has a `fault`, so `changes` may lack something. */
  unread?: boolean
  /** From flags, so that resuming needs them no second time. */
  overrides?: Partial<RunSettings>
  /** For a revision of a pull request: the feedback that it answers. */
  answers?: string[]
  /** Watch has acted on its result. */
  settled?: boolean
  /** It was left unsettled, and watch has passed on what it had learned. */
  salvaged?: boolean
}

export type Stage = 'setup' | 'huddle' | 'work' | 'verify' | 'review' | 'commit'

export interface Gate {
  gate: 'guard' | 'verify' | 'review'
  by?: string
  passed: boolean
  detail?: string
  /** The revision that it judged. */
  revision: number
}

export interface Remembered {
  agent: string
  decisions: Decision[]
  learnings: string[]
}

export function isRun(session: Session): session is Run {
  return session.kind === 'run'
}

export function describeGate({ gate, by, passed }: Gate): string {
  return gate === 'review'
    ? `review by ${by}: ${passed ? 'approved' : 'not approved'}`
    : `${gate}: ${passed ? 'passed' : 'failed'}`
}
