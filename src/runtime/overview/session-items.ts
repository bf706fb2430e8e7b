import { count, DAY } from '../../text'
import { reasonInBrief } from '../issue/result'
import type { RunSummary } from '../ledger/issue-record'
import { isAsking } from '../plan/plan'
import { costOf, reportCost, type Spent } from '../session/cost'
import { WORKTREE_DAYS } from '../session/prune'
import { isRun, type Run, type Stage } from '../session/session'
import { statusOf } from '../session/store'
import { runsElsewhere, type Scene } from './scene'
import type { Period, StatusItem } from './status'

/** How long a run that has stopped is shown at least. */
const SHOWN_FOR = WORKTREE_DAYS * DAY

const DOING: Record<Stage, string> = {
  plan: 'The coordinator plans it',
  steps: 'Its steps are under way',
  setup: 'Its worktree is being set up',
  merge: 'The base is being merged in',
  huddle: 'A ceremony comes first',
  work: 'The agent is at work',
  verify: 'It is being verified',
  review: 'It is being reviewed',
  commit: 'It is being committed',
}

/** What this checkout's sessions are doing or ask of a person, and the runs of any machine that have ended in the period. */
export function sessionItems(scene: Scene, period: Period): StatusItem[] {
  const { sessions, records, survey } = scene
  const latest = new Map(sessions.filter(isRun).map(run => [run.key, run]))
  const items = sessions.flatMap((session): StatusItem[] => {
    const { id, title, agent, issue, endedAt, ending, calls } = session
    const outcome = statusOf(session)
    const about = { title, agent, issue, session: id }
    if (outcome === 'running')
      return [{ ...about, kind: 'running', reason: isRun(session) ? doing(session) : undefined }]
    // The ledger and the forge know better what has become of an issue.
    const isOwn =
      isRun(session) &&
      (issue === undefined || (!records?.has(issue) && !survey?.issues.some(({ number }) => number === issue)))
    const need =
      isOwn && (outcome === 'done' || latest.get(session.key) === session) && needOf(session, outcome, scene, period)
    const asked = need ? [{ ...about, ...need }] : []
    const isNews =
      endedAt !== undefined && endedAt >= period.since && session.kind !== 'select' && (!need || need.kind === 'apply')
    return isNews
      ? [...asked, ended(scene, { ...about, id, outcome, endedAt, reason: ending?.reason ?? session.summary }, calls)]
      : asked
  })
  const elsewhere = runsElsewhere(scene).filter(({ endedAt }) => endedAt >= period.since)
  return [...items, ...elsewhere.map(run => ended(scene, run, [run]))]
}

function doing({ stage, plan, revisions }: Run): string {
  const steps = stage === 'steps' ? (plan?.steps ?? []) : []
  const progress = steps.length > 0 && `${steps.filter(({ state }) => state === 'done').length} of ${steps.length} done`
  const more = progress || (revisions > 0 && `after ${count(revisions, 'revision')}`)
  return `${DOING[stage]}${more ? `, ${more}` : ''}.`
}

function needOf(
  run: Run,
  outcome: ReturnType<typeof statusOf>,
  { now }: Scene,
  { since, unmerged, landed }: Period,
): Pick<StatusItem, 'kind' | 'reason' | 'command'> | undefined {
  const { issue, commit, applied, branch, changes, ending, startedAt, endedAt = startedAt } = run
  const on = (action: string): string =>
    issue === undefined ? `squad sessions ${action} ${run.id.slice(-6)}` : `squad run --issue ${issue}`
  if (outcome === 'done') {
    const waits =
      issue === undefined && commit !== applied && unmerged.has(branch) && !(landed.has(run.id) && run.resumes === 0)
    return waits
      ? { kind: 'apply', reason: `It changes ${count(changes.length, 'file')}.`, command: on('apply') }
      : undefined
  }
  if (endedAt < Math.min(since, now - SHOWN_FOR)) return undefined
  const reason = reasonInBrief(ending ?? {})
  if (outcome === 'blocked')
    return {
      kind: 'question',
      reason,
      command: isAsking(run.plan) || issue ? on('resume') : `${on('resume')} --message "..."`,
    }
  if (outcome === 'planned' && issue === undefined)
    return { kind: 'plan', reason: 'Its plan waits to be started.', command: on('resume') }
  if (outcome === 'interrupted') return { kind: 'failure', reason: 'Its process has died.', command: on('resume') }
  const hasFailed = ['failed', 'timed-out', 'cancelled'].includes(outcome)
  return hasFailed ? { kind: 'failure', reason: reason || `It ended as ${outcome}.`, command: on('resume') } : undefined
}

type Ended = Pick<RunSummary, 'id' | 'title' | 'agent' | 'issue' | 'reason' | 'endedAt'> & { outcome: string }

function ended({ records, survey }: Scene, run: Ended, spent: readonly Spent[]): StatusItem {
  const { id, title, agent, issue = 0, outcome, endedAt } = run
  const pull = outcome === 'done' ? records?.get(issue)?.pull : undefined
  const { url, state: pullState } = survey?.pulls.find(({ number }) => number === pull) ?? {}
  return {
    kind: 'done',
    title,
    issue: run.issue,
    pull,
    session: id,
    agent,
    reason: reasonInBrief(run) || undefined,
    url,
    pullState,
    outcome,
    cost: reportCost(costOf(spent)),
    endedAt: new Date(endedAt).toISOString(),
  }
}
