import type { Ceremony } from '../../model'
import { DAY, isoDate } from '../../text'
import { layTeam, withScratchWorktree } from '../agent/workplace'
import type { RunSummary } from '../ledger/issue-record'
import type { NewFile, Runtime } from '../ports'
import { costOf, type Cost } from '../session/cost'
import type { Ending, Session } from '../session/session'
import { withSession } from '../session/store'
import { isFarAhead } from '../time'
import { actionsIn, memoryOf, planIn, skillsIn, type Action, type PlanItem } from './conclusions'
import { gatherEvidence, type Evidence, type Previous } from './evidence'
import { meet, participantsOf, type Contribution, type Meeting } from './meeting'
import { lastMinutes, minutesPath, titleOf, writeMinutes } from './minutes'

/** How far back a ceremony looks the first time. */
const FIRST_PERIOD = 7 * DAY

export interface Occasion {
  /** The commit that the participants read. */
  base: string
  /** Whether the checkout's memory counts, uncommitted entries too, or that of `base`. */
  memory: 'checkout' | 'base'
  signal: AbortSignal
  /** Nobody asked for this one, so it is not worth a model call if nothing has happened. */
  scheduled?: boolean
  watched?: boolean
  previous?: Previous
  /** For a trigger: what set it off, and who was involved. */
  cause?: { text: string; involved: string[]; runs: RunSummary[] }
}

/** A ceremony's results. Nothing has been written yet, but for its session. */
export interface Held {
  id: string
  title: string
  ending: Ending
  /** There was nothing to report. */
  quiet: boolean
  /** Minutes mark where the next one begins, so a meeting in which nobody spoke must leave none. */
  worthKeeping: boolean
  minutes: NewFile
  /** Inbox files and skills. */
  memory: NewFile[]
  summary?: string
  actions: Action[]
  plan: PlanItem[]
  cost: Cost
  /** For the next time. */
  next: Previous
}

export interface Prepared extends Meeting {
  evidence: Evidence
  since: number
  quiet: boolean
}

export async function prepare(
  runtime: Runtime,
  ceremony: Ceremony,
  occasion: Omit<Occasion, 'signal' | 'memory'>,
  memoryRoot: string,
): Promise<Prepared> {
  const { base, cause, scheduled } = occasion
  const now = runtime.clock.now()
  const known = [occasion.previous, lastMinutes(memoryRoot, ceremony, now)]
    .filter(last => last !== undefined)
    .filter(({ at }) => !isFarAhead(at, now))
    .sort((a, b) => b.at - a.at)
  const previous = known[0] ?? { at: now - FIRST_PERIOD, decisions: '', isGuess: true }
  const evidence = await gatherEvidence(runtime, ceremony, { revision: base, memoryRoot, previous, runs: cause?.runs })
  return {
    evidence,
    memoryRoot,
    since: previous.at,
    topic: { ceremony, evidence: evidence.text, occasion: cause?.text },
    participants: participantsOf(runtime.team.squad, ceremony, cause?.involved ?? evidence.involved),
    quiet:
      !evidence.hasNews &&
      !cause &&
      (ceremony.kind === 'standup' || (scheduled === true && ceremony.kind !== 'custom')),
  }
}

/** Gathers the evidence and holds the meeting, in a worktree that is thrown away. Throws only if it is cancelled or cannot begin. */
export function holdCeremony(runtime: Runtime, ceremony: Ceremony, occasion: Occasion): Promise<Held> {
  const { name: title, facilitator: agent } = ceremony
  const fields = { kind: 'ceremony', title, agent, watched: occasion.watched } as const
  return withSession(runtime, fields, session =>
    withScratchWorktree(runtime, session.id, occasion.base, async worktree => {
      const memoryRoot = occasion.memory === 'checkout' ? runtime.root : worktree.root
      const prepared = await prepare(runtime, ceremony, occasion, memoryRoot)
      layTeam(runtime, worktree)
      const { answers, summary } = prepared.quiet
        ? { answers: [], summary: undefined }
        : await meet(runtime, session, prepared, worktree.root, occasion.signal)
      const held = conclude(runtime, session, prepared, answers, summary)
      Object.assign(session, { ending: held.ending, summary: held.summary })
      return held
    }),
  )
}

function conclude(
  { team: { squad } }: Runtime,
  session: Session,
  prepared: Prepared,
  answers: Contribution[],
  summary: Contribution | undefined,
): Held {
  const { evidence, since, quiet, memoryRoot } = prepared
  const { ceremony } = prepared.topic
  const reply = summary && 'reply' in summary ? summary.reply : undefined
  const actions = reply ? actionsIn(reply) : []
  const plan = reply && ceremony.kind === 'planning' ? planIn(reply, evidence.backlog) : []
  const skills = reply ? skillsIn(reply, squad, memoryRoot, session) : []
  const [failure] = (summary ? [summary] : answers).flatMap(contribution =>
    'failure' in contribution ? [contribution.failure] : [],
  )
  const results = { answers, summary, actions, plan, skills: skills.map(({ path }) => path) }
  const minutes = writeMinutes({ ceremony, session, since, evidence: evidence.text, ...results })
  const answered = answers.some(answer => 'reply' in answer)
  const decided = (reply?.decisions ?? []).map(({ title }) => `${isoDate(session.startedAt)}: ${title}`)
  return {
    id: session.id,
    quiet,
    actions,
    plan,
    worthKeeping: answered || !failure,
    title: titleOf(ceremony, session.startedAt),
    // Once anyone has answered, trying again would pay for those answers twice.
    ending: failure ? { ...failure, outage: failure.outage && !answered } : { outcome: 'done' },
    minutes: { path: minutesPath(ceremony, session.startedAt), content: minutes },
    memory: [...memoryOf(squad, session, answers, summary), ...skills],
    summary: reply?.summary,
    cost: costOf(session.calls),
    next: { at: session.startedAt, decisions: [...evidence.decisions, ...decided].join('\n') },
  }
}
