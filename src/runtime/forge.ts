import type { Data } from '../text/data'
import { SquadError } from '../text/errors'
import type { Runtime, Worktree } from './ports'

/** A runtime that is connected to the tracker and the remote. */
export interface Ralph extends Runtime {
  tracker: Tracker
  remote: Remote
  ledger: Ledger
}

export function isConnected(runtime: Runtime): runtime is Ralph {
  return 'tracker' in runtime
}

export interface Issue {
  number: number
  title: string
  body: string
  open: boolean
  author: string
  labels: string[]
  assignees: string[]
  createdAt: number
  updatedAt: number
}

export interface IssueEvent {
  kind: string
  actor: string
  label?: string
  at: number
}

export interface Comment {
  author: string
  body: string
  at: number
}

export interface Pull {
  number: number
  url: string
  title: string
  author: string
  state: 'open' | 'closed' | 'merged'
  branch: string
  head: string
  updatedAt: number
}

export interface Review {
  id: number
  author: string
  state: string
  body: string
}

export interface FailedCheck {
  name: string
  output: string
  /** For one that has a log. */
  job?: number
}

export interface Poll {
  /** What changed since the cursor, closed issues included. With no cursor, every open issue. */
  issues: Issue[]
  /** Whether anything has changed, be it only a pull request. */
  changed: boolean
  cursor: number
}

/** Every method throws on failure. None turns an error into an empty list. */
export interface Tracker {
  /** `owner/name`. */
  name: string
  /** Known after `signIn`. `login` is left out for a token that is no user's. */
  account: { login?: string; defaultBranch: string }
  /** Looks the token up afresh, and checks that it works. */
  signIn(): Promise<void>
  poll(cursor: number | undefined): Promise<Poll>
  /** Undefined if it was deleted or moved, or is a pull request. */
  issue(number: number): Promise<Issue | undefined>
  /** The open issues with any of these labels. */
  labelled(labels: readonly string[]): Promise<Issue[]>
  /** Open or closed, changed since about this time. */
  recentIssues(since: number): Promise<Issue[]>
  createIssue(title: string, body: string): Promise<number>
  events(issue: number): Promise<IssueEvent[]>
  comments(issue: number): Promise<Comment[]>
  /** When its body was last edited, if ever. */
  editedAt(issue: number): Promise<number | undefined>
  canWrite(login: string): Promise<boolean>
  addLabel(issue: number, label: string): Promise<void>
  comment(issue: number, body: string): Promise<void>
  /** The newest pull request from a branch of this repository. */
  pullFrom(branch: string): Promise<Pull | undefined>
  /** The last hundred that changed. */
  recentPulls(): Promise<Pull[]>
  /** As a draft, where the repository has drafts. */
  openPull(pull: { branch: string; title: string; body: string }): Promise<Pull>
  reviews(pull: number): Promise<Review[]>
  reviewComments(pull: number): Promise<{ review: number | null; place: string; body: string }[]>
  failedChecks(commit: string): Promise<FailedCheck[]>
  /** The part of its log that shows the failure. Empty if it has none. */
  checkLog(check: FailedCheck): Promise<string>
  /** Throws `Refused` unless the answer shows that it worked. */
  assignCloudAgent(issue: number): Promise<void>
}

/** The tracker has asked us to wait. */
export class RateLimited extends SquadError {
  readonly waitMs: number

  constructor(message: string, waitMs: number) {
    super(message)
    this.waitMs = waitMs
  }
}

/** The tracker or the remote will not take this, however often it is asked. */
export class Refused extends SquadError {}

/** The token may not write workflow files, and the push has some that GitHub takes for changed. */
export class WorkflowsRefused extends Refused {}

export interface Remote {
  /** Fetches a branch, and resolves to its commit. Undefined if there is no such branch. */
  fetch(branch: string): Promise<string | undefined>
  /** Moves a branch only if it is at `expected`, or with none, is not there. Resolves to whether it is at `commit` now. */
  push(branch: string, commit: string, expected: string | undefined): Promise<boolean>
  /** Whether a commit is in a branch's history. */
  holds(branch: string, commit: string): Promise<boolean>
  /** Fast-forwards the user's checkout if it is clean, and says what it did. */
  pull(): Promise<string>
  /** Merges a commit into a worktree, uniting the memory logs, and resolves to the result. */
  merge(worktree: Worktree, commit: string): Promise<string>
  /** The files below a folder of the project, in a commit. */
  listFiles(commit: string, folder: string): Promise<string[]>
}

export interface LedgerEntry {
  version: string
  value: Data
}

/** Small records that every machine sees. */
export interface Ledger {
  /** The entry with this key, or all those below it. */
  read(key: string): Promise<Map<string, LedgerEntry>>
  /**
   * Replaces an entry only if it is still at `version`, and resolves to its new version; undefined if someone came
   * first. `carry` is a commit that whoever reads the entry gets with it.
   */
  swap(key: string, version: string | undefined, value: Data, carry?: string): Promise<string | undefined>
  remove(key: string, version: string): Promise<void>
}
