import { isDeepStrictEqual } from 'node:util'
import {
  agentOrCoordinator,
  isRouteLabel,
  routeTask,
  TEAM_LABEL,
  type ModelChooser,
  type Records,
  type Squad,
  type Task,
} from '../model'
import { idsOf, oneLine, redact, withinTime } from '../text'
import type { Issue } from './forge'
import { taskOf } from './issue/labels'
import type { IssueRecord } from './ledger/issue-record'
import { reviewersFor } from './run/staffing'
import type { Run } from './session/session'

// Past work, put to two versions of a team. No model is called.

export interface PastTask {
  task: Task
  /** Those that its change touched, if that is known. */
  files: string[]
  issue?: number
  session?: string
}

/** A task that would be handled in another way. `from` and `to` are its owners, and may be the same. */
export interface Moved extends Pick<PastTask, 'issue' | 'session'>, Shift<string | null> {
  title: string
  reviewers?: Shift<string[]>
  model?: Shift<string | null>
}

interface Shift<T> {
  from: T
  to: T
}

export interface Staff {
  squad: Squad
  records: Records
  chooseModel: ModelChooser
}

interface Handling {
  owner: string | null
  reviewers: string[]
  model: string | null
}

const BATCH = 50
const BATCH_MS = 1000

/** Each piece of work once, with the fullest text that there is of it. The ledger has only titles. */
export function pastTasks(
  runs: readonly Run[],
  ledger: ReadonlyMap<number, IssueRecord>,
  issues: readonly Issue[],
): PastTask[] {
  const tasks = new Map<number | string, PastTask>()
  for (const [issue, record] of ledger) {
    const title = record.runs.at(-1)?.title
    if (typeof title === 'string') tasks.set(issue, { task: { title }, files: [], issue })
  }
  for (const { task, changes, issue, id } of runs) {
    const files = changes.map(({ path }) => path)
    tasks.set(issue ?? `${task.title}\n${task.body ?? ''}`, { task, files, issue, session: id })
  }
  for (const issue of issues)
    tasks.set(issue.number, { files: [], ...tasks.get(issue.number), task: taskOf(issue), issue: issue.number })
  return [...tasks.values()]
}

export function replay(before: Staff, after: Staff, tasks: readonly PastTask[]): Moved[] {
  const renamed = new Map(after.squad.agents.flatMap(({ id, renamedFrom }) => renamedFrom.map(old => [old, id])))
  const today = (id: string): string => renamed.get(id) ?? id
  const compare = ({ task, files, issue, session }: PastTask): Moved[] => {
    // Triage labels an issue with its owner, which would decide it for any team.
    const labels = task.labels?.filter(label => !isRouteLabel(label) || label.toLowerCase() === TEAM_LABEL)
    const [from, to] = [handlingOf(before, { ...task, labels }, files), handlingOf(after, { ...task, labels }, files)]
    const keepsReviewers = isDeepStrictEqual(from.reviewers.map(today).sort(), to.reviewers.toSorted())
    if ((from.owner && today(from.owner)) === to.owner && keepsReviewers && from.model === to.model) return []
    return [
      {
        title: oneLine(redact(task.title, after.squad.hooks)),
        from: from.owner,
        to: to.owner,
        reviewers: keepsReviewers ? undefined : { from: from.reviewers, to: to.reviewers },
        model: from.model === to.model ? undefined : { from: from.model, to: to.model },
        issue,
        session,
      },
    ]
  }
  const batches = Array.from({ length: Math.ceil(tasks.length / BATCH) }, (_, index) =>
    tasks.slice(index * BATCH, (index + 1) * BATCH),
  )
  // Routing has a time limit for each task, which is dear. Only a batch that overruns is done again under those.
  return batches.flatMap(batch => withinTime(BATCH_MS, () => batch.flatMap(compare)) ?? batch.flatMap(compare))
}

function handlingOf({ squad, records, chooseModel }: Staff, task: Task, files: readonly string[]): Handling {
  const { agents, tier } = routeTask(squad, task, records)
  const [owner, ...consulted] = agents
  const agent = agentOrCoordinator(squad, owner ?? '')
  if (!agent) return { owner: owner ?? null, reviewers: [], model: null }
  const run = { agent: agent.id, authors: [agent.id], consulted, tier, calls: [] }
  const [model = null] = chooseModel(agent, task, { tier }).chain
  return { owner: agent.id, reviewers: idsOf(reviewersFor(squad, run, files)), model }
}
