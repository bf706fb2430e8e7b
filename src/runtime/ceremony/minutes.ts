import { join } from 'node:path'
import { listFolder, readText } from '../../io/files'
import { PATHS, wallTime, type Ceremony } from '../../model'
import { bullets, code, fenced, oneLine, paragraphs, plain, section } from '../../text'
import { costOf, formatCost } from '../session/cost'
import type { Session } from '../session/session'
import { isFarAhead } from '../time'
import type { Action, PlanItem } from './conclusions'
import type { Previous } from './evidence'
import type { Contribution } from './meeting'

export interface Proceedings {
  ceremony: Ceremony
  session: Session
  since: number
  evidence: string
  answers: Contribution[]
  summary?: Contribution
  actions: Action[]
  plan: PlanItem[]
  skills: string[]
}

/** The name holds the time in UTC, which is how the next ceremony knows where to begin. */
export function minutesPath({ id }: Ceremony, time: number): string {
  return `${PATHS.minutes}/${new Date(time).toISOString().slice(0, 19).replace('T', '-').replaceAll(':', '')}-${id}.md`
}

/** Also finds those that a coordinator wrote in a chat, which have a date alone. */
export function lastMinutes(root: string, { id }: Ceremony, now: number): Previous | undefined {
  const found = listFolder(join(root, PATHS.minutes)).flatMap(({ name }) => {
    const [, day, hour = '00', minute = '00', second = '00', of] =
      /^(\d{4}-\d\d-\d\d)-(?:(\d\d)(\d\d)(\d\d)-)?(.+)\.md$/.exec(name) ?? []
    const at = Date.parse(`${day}T${hour}:${minute}:${second}Z`)
    return of === id && !Number.isNaN(at) && !isFarAhead(at, now) ? [{ name, at }] : []
  })
  const last = found.sort((a, b) => a.at - b.at).at(-1)
  return last && { at: last.at, decisions: readText(join(root, PATHS.minutes, last.name)) ?? '' }
}

export function titleOf(ceremony: Ceremony, time: number): string {
  return `${ceremony.name}, ${wallTime(time, ceremony.timezone).slice(0, 10)}`
}

export function writeMinutes(proceedings: Proceedings): string {
  const { ceremony, session, since, evidence, answers, summary, actions, plan, skills } = proceedings
  const heading = `# ${plain(titleOf(ceremony, session.startedAt))}`
  const period = `Since ${wallTime(since, ceremony.timezone)}.`
  if (session.calls.length === 0 && answers.length === 0 && !summary)
    return `${heading}\n\n${period} Nothing to report, so no model was called.\n`

  const decisions = summary && 'reply' in summary ? summary.reply.decisions : []
  const minutes = paragraphs(
    heading,
    `${period}${summary ? ` Facilitated by ${plain(summary.agent.name)}.` : ''} Cost: ${formatCost(costOf(session.calls))}.`,
    section('Summary', summary ? said(summary) : 'Nobody could answer, so there is no summary.'),
    section('Plan', plan.map((item, index) => `${index + 1}. ${formatPlanItem(item)}`).join('\n')),
    section(
      'Decisions',
      bullets(
        ...decisions.map(({ title, why }) => `**${plain(oneLine(title))}**${why ? `: ${plain(oneLine(why))}` : ''}`),
      ),
    ),
    section(
      'Action items',
      bullets(...actions.map(({ title, owner }) => `[ ] ${plain(title)}${owner ? ` (${plain(owner)})` : ''}`)),
    ),
    section('New skills', bullets(...skills.map(code))),
    section(
      'Answers',
      ...answers.map(answer => `**${plain(answer.agent.name)}** (${code(answer.agent.id)})\n\n${said(answer)}`),
    ),
    section('Evidence', evidence && fenced(evidence)),
  )
  return `${minutes}\n`
}

export function formatPlanItem({ issue, reason }: PlanItem): string {
  return [issue && `#${issue}`, reason].filter(Boolean).join(' ')
}

/** Quoted, so that a heading or an open code fence in an answer cannot reshape the minutes. */
function said(contribution: Contribution): string {
  if ('failure' in contribution)
    return `No answer (${contribution.failure.outcome}): ${plain(oneLine(contribution.failure.reason ?? ''))}`
  const { summary, learnings } = contribution.reply
  return paragraphs(
    summary.replace(/^/gm, '> ').replace(/ +$/gm, ''),
    bullets(...learnings.map(learning => `Learned: ${plain(oneLine(learning))}`)),
  )
}
