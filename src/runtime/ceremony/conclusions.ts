import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { inboxFiles } from '../../memory/inbox'
import { skillPath, type Squad } from '../../model'
import { clip, isData, listField, oneLine, slug, writeFrontmatter } from '../../text'
import { issueIn, itemsIn, textIn, type Reply } from '../agent/reply'
import type { NewFile } from '../ports'
import type { Session } from '../session/session'
import type { Contribution } from './meeting'

/** More would be noise, and each action item can become an issue. */
const MAX_ACTIONS = 10
const MAX_SKILLS = 3

export interface Action {
  title: string
  owner?: string
  detail?: string
}

export interface PlanItem {
  issue?: number
  reason: string
}

export function actionsIn({ block }: Reply): Action[] {
  return itemsIn(block.actions, MAX_ACTIONS).flatMap(item => {
    const fields = isData(item) ? item : { title: item }
    const title = textIn(fields.title, 200)
    return title ? [{ title: oneLine(title), owner: textIn(fields.owner, 60), detail: textIn(fields.detail) }] : []
  })
}

/** An issue that is not in the backlog was made up, and is left out. */
export function planIn({ block }: Reply, backlog: readonly number[]): PlanItem[] {
  return itemsIn(block.plan).flatMap(item => {
    const issue = issueIn(item)
    const reason = oneLine(textIn(isData(item) ? (item.reason ?? item.title) : issue ? '' : item, 200) ?? '')
    return (issue === undefined ? reason : backlog.includes(issue)) ? [{ issue, reason }] : []
  })
}

/** A skill that is there already is never replaced: the new one gets the session's suffix. */
export function skillsIn({ block }: Reply, squad: Squad, memoryRoot: string, session: Session): NewFile[] {
  const files = itemsIn(block.skills, MAX_SKILLS)
    .filter(isData)
    .flatMap(fields => {
      const name = slug(textIn(fields.name, 56) ?? '').replace(/^_+/, '')
      const content = textIn(fields.content, 8000)
      if (!name || !content) return []
      const isTaken =
        existsSync(join(memoryRoot, skillPath(name))) || squad.skills.some(skill => skill.id.toLowerCase() === name)
      const id = isTaken ? `${name}-${session.id.slice(-6)}` : name
      const triggers = listField(fields.triggers)
        .slice(0, 10)
        .map(trigger => clip(trigger, 60))
      const description = oneLine(textIn(fields.description, 500) ?? name)
      const frontmatter = writeFrontmatter({ name: id, description, triggers, source: 'earned', confidence: 'low' })
      return [{ path: skillPath(id), content: `${frontmatter}\n${content}\n` }]
    })
  return [...new Map(files.map(file => [file.path, file])).values()]
}

/** Everyone's learnings go to their own history. Only the facilitator's decisions bind the team. */
export function memoryOf(
  squad: Squad,
  session: Session,
  answers: readonly Contribution[],
  summary: Contribution | undefined,
): NewFile[] {
  return [...answers, ...(summary ? [summary] : [])].flatMap(contribution => {
    if (!('reply' in contribution)) return []
    const { agent, reply } = contribution
    const isSummary = contribution === summary
    const stem = `${session.id}-${isSummary ? 'summary' : agent.id}`
    const { scrubPii } = squad.hooks
    const decisions = isSummary ? reply.decisions : []
    return inboxFiles({ stem, agent, time: session.startedAt, decisions, learnings: reply.learnings, scrubPii })
  })
}
