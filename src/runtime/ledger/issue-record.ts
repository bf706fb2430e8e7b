import * as v from 'valibot'
import { ISSUE_BRANCH_PREFIX } from '../../model'
import { clip, hashOf, isText, oneLine, unique, type Data } from '../../text'
import type { ConnectedRuntime } from '../connected'
import type { Issue } from '../forge'
import type { Progress } from '../plan/plan'
import type { NewFile, Usage } from '../ports'
import { asSpent, costOf, storedUsage, type Cost } from '../session/cost'
import { storedPlan, storedRanOn } from '../session/schema'
import { describeGate, type Gate, type Outcome, type Run } from '../session/session'
import { maybeText, storedCommit, storedFile, storedNumber, storedTime, texts } from '../stored'
import { acquire, valueOf, type Leasable, type Lease } from './lease'

/** What every machine has to know of an issue. */
export interface IssueRecord extends Leasable {
  /** Failed tries, and once there is a pull request, all tries at revising it. People reset it by handing the issue back. */
  attempts: number
  runs: RunSummary[]
  /** The holder has begun a run. A claim that is left before that, as in an outage, costs no attempt. */
  running?: boolean
  progress?: Progress
  /** The commit of the branch that fails `verify` by itself. No attempt is made while the branch is there. */
  brokenBase?: { commit: string; into?: string }
  delivery?: Delivery
  /** Our pull request, the agent who wrote it, and the feedback on it that has been answered. */
  pull?: number
  author?: string
  answered?: string[]
  /** Set before the comment is posted, so that a crash cannot lose it. */
  handover?: { id: string; text: string; posted?: boolean }
  /** The handovers that people have handed back since the last delivery, which the next agent has to know of. */
  asked?: { id: string; text: string }[]
  /** The `textKey` of the issue as a fleet researched it. */
  researched?: string
  /** Findings that are paid for and not posted yet. */
  findings?: string
}

export interface Delivery {
  commit: string
  title: string
  body: string
  /** The local branch of the run that made it. */
  branch: string
  /** The branch that its pull request goes to, if not the default one. */
  into?: string
  /** The issue had a watch label, so losing it withdraws the work. */
  labelled?: boolean
  /** Whom its `squad:` label named when the run began. */
  owner?: string
  author?: string
  /** The inbox files in the commit. If that is never delivered, they go on the memory pull request. */
  memory?: NewFile[]
  /** For a revision: the commit that it builds on, and the feedback that it answers. */
  revises?: { base: string; ids: string[] }
  /** It only merges the base, which counts as no revision. */
  isFree?: boolean
}

export interface RunSummary extends Usage, Pick<Run, 'rule' | 'ranOn'> {
  id: string
  agent: string
  /** Its authors and reviewers. */
  involved?: string[]
  title: string
  issue?: number
  outcome: Outcome
  reason?: string
  failedGates: string[]
  /** How often the work went back to its author: after a gate, and once more if it answers a pull request's feedback. */
  revisions?: number
  /** Some of its calls reported no usage. */
  costsMore?: boolean
  /** A handover has told people of its cost. */
  billed?: boolean
  endedAt: number
}

export type Claim = Lease<IssueRecord> & { number: number }

const KEPT_RUNS = 10
const KEPT_QUESTIONS = 3

const storedRun = v.object({
  outcome: v.string(),
  reason: maybeText,
  failedGates: texts,
  rule: maybeText,
  ranOn: storedRanOn,
  revisions: v.optional(storedNumber),
  ...storedUsage,
  endedAt: storedTime,
})
const storedHandover = v.object({ id: v.string(), text: v.string() })
const storedHandovers = v.array(storedHandover)
const storedProgress = v.object({
  run: v.string(),
  key: v.string(),
  base: storedCommit,
  commits: v.array(storedCommit),
  plan: storedPlan,
})
const storedBase = v.object({ commit: storedCommit, into: maybeText })
const storedDelivery = v.object({
  commit: storedCommit,
  into: maybeText,
  title: v.string(),
  body: v.string(),
  branch: v.string(),
  memory: v.optional(v.array(storedFile)),
  revises: v.optional(v.object({ base: v.string(), ids: texts })),
})

/** A record of a newer format is an error, unless it is passed to `onNewer`, and over. */
export async function readRecords(
  { ledger }: Pick<ConnectedRuntime, 'ledger'>,
  onNewer?: (error: unknown) => void,
): Promise<Map<number, IssueRecord & { entry: string }>> {
  const records = new Map<number, IssueRecord & { entry: string }>()
  for (const [key, entry] of await ledger.read('issues')) {
    try {
      if (/^issues\/\d+$/.test(key))
        records.set(Number(key.slice('issues/'.length)), { ...readRecord(valueOf(key, entry)), entry: entry.version })
    } catch (error) {
      if (!onNewer) throw error
      onNewer(error)
    }
  }
  return records
}

export async function claimIssue(runtime: ConnectedRuntime, number: number): Promise<Claim | undefined> {
  const lease = await acquire(runtime, `issues/${number}`, readRecord)
  return lease && { ...lease, number }
}

export function summarize(run: Run): RunSummary {
  const { id, agent, title, issue, ending, gates, calls, rule, ranOn, endedAt = run.startedAt } = run
  return {
    id,
    agent,
    issue,
    endedAt,
    rule,
    ranOn,
    revisions: run.revisions + Number(run.answers !== undefined && run.merging === undefined),
    involved: unique([...run.authors, ...calls.map(call => call.agent)]),
    title: clip(title, 200),
    outcome: ending?.outcome ?? 'cancelled',
    reason: clip(ending?.reason ?? run.summary ?? '', 500) || undefined,
    failedGates: gates
      .filter(({ passed }) => !passed)
      .map(gate => `${describeGate(gate)}. ${gist(gate)}`)
      .slice(-3),
    ...asSpent(costOf(calls)),
  }
}

export function noteRun(record: IssueRecord, run: Run): void {
  record.runs = [...record.runs.filter(({ id }) => id !== run.id), summarize(run)].slice(-KEPT_RUNS)
}

/** People have handed the issue back, if it was theirs. */
export function takeBack(record: IssueRecord): void {
  const { handover, asked = [], runs } = record
  if (!handover) return
  record.asked = [...asked, { id: handover.id, text: handover.text }].slice(-KEPT_QUESTIONS)
  Object.assign(record, {
    handover: undefined,
    brokenBase: undefined,
    attempts: 0,
    runs: runs.map(run => ({ ...run, billed: true })),
  })
}

/** Of the runs since people last had the issue. An attempt that died with its machine has left no summary. */
export function costSoFar({ runs, attempts }: IssueRecord): Cost | undefined {
  const open = runs.filter(({ billed }) => !billed)
  const lost = Array.from({ length: Math.min(attempts - open.length, KEPT_RUNS) }, () => ({}))
  return open.length > 0 ? costOf([...open, ...lost]) : undefined
}

/** A claim that was never let go, or a result that has not reached the forge. */
export function isUnfinished({ lease, delivery, findings, handover }: IssueRecord): boolean {
  return Boolean(lease ?? delivery ?? findings ?? (handover && !handover.posted))
}

export function textKey({ title, body }: Issue): string {
  return hashOf(`${title}\n${body}`, 16)
}

export function issueBranch(number: number): string {
  return ISSUE_BRANCH_PREFIX + number
}

/** A test runner's output ends with counts and stack frames, which say nothing of the cause. */
function gist({ gate, detail = '' }: Gate): string {
  const tells = (line: string): boolean =>
    /fail|error|expected|actual|not ok|!==/i.test(line) && !/^\s*(?:at |#)|node:internal/.test(line)
  const telling = gate === 'verify' ? detail.split('\n').filter(tells) : [detail]
  return telling.length > 0 ? clip(oneLine(telling.join('\n')), 300) : detail.slice(-300)
}

function readRecord(data: Data & Leasable): IssueRecord {
  const { attempts, runs, pull, delivery, handover, asked, progress, brokenBase } = data
  return {
    ...data,
    pull: v.is(storedNumber, pull) ? pull : undefined,
    attempts: typeof attempts === 'number' ? attempts : 0,
    runs: Array.isArray(runs) ? runs.filter((run): run is RunSummary => v.is(storedRun, run)) : [],
    answered: Array.isArray(data.answered) ? data.answered.filter(isText) : undefined,
    progress: v.is(storedProgress, progress) ? (progress as Progress) : undefined,
    brokenBase: v.is(storedBase, brokenBase) ? brokenBase : undefined,
    delivery: v.is(storedDelivery, delivery) ? delivery : undefined,
    handover: v.is(storedHandover, handover) ? handover : undefined,
    asked: v.is(storedHandovers, asked) ? asked : undefined,
  }
}
