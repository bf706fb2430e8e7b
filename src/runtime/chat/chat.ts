import { appendFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { isFile, readText } from '../../io/files'
import { foldInbox } from '../../memory/inbox'
import { locate } from '../../memory/places'
import { fingerprint } from '../../memory/store'
import { agentOrCoordinator, findScribe, isPlainScribe, PATHS, readTask, type Squad } from '../../model'
import { clip, oneLine, orUndefined, redact, slug } from '../../text'
import { ignoredFolder } from '../session/store'
import { briefing } from './briefing'

/** A moment in a chat, on any host. */
export interface ChatEvent {
  /**
   * `prompt`: the agent is given `text`. `reply`: a member answers the agent that started it. `stop`: the coordinator's
   * turn is over. `forget`: the host is about to shorten the agent's conversation.
   */
  type: 'prompt' | 'reply' | 'stop' | 'forget'
  /** An id, or `coordinator`. */
  agent: string
  /** The agent's conversation. */
  session: string
  /** The conversation that started it, or else its own. */
  chat: string
  text?: string
  /** In an unattended run, where the memory is. Nothing is written there. */
  worktree?: string
  /** The host has no hook for a member, so Scribe has to do the filing. */
  seesNoMembers?: boolean
}

const LOGGED_CHARS = 2000

/** Resolves to what the agent should be told. `notes` is a folder for what each conversation has been told already. */
export async function serveChat(
  root: string,
  squad: Squad,
  { type, agent: id, session, chat, text = '', worktree, seesNoMembers }: ChatEvent,
  notes: string | false,
): Promise<string | undefined> {
  const agent = agentOrCoordinator(squad, id)
  if (!agent) return undefined
  const scribe = findScribe(squad)
  const isFiling = !worktree && !seesNoMembers && scribe !== undefined && isPlainScribe(scribe)
  const logName = `chat-${slug(chat).slice(0, 18)}.md`
  const log = (what: string): void => {
    const heading = `## ${new Date().toISOString().slice(0, 19)}Z ${oneLine(agent.name)} ${what}`
    ignoredFolder(root, PATHS.log)
    appendFileSync(
      locate(root, `${PATHS.log}/${logName}`),
      `${heading}\n\n${clip(redact(text, squad.hooks), LOGGED_CHARS)}\n\n`,
    )
  }
  const toldFile = notes && join(notes, `chat-${fingerprint(Buffer.from([root, session, id].join('\n')))}.txt`)

  if (type === 'forget' && toldFile) rmSync(toldFile, { force: true })
  if (type === 'reply' && isFiling) log('replied')
  // Not sooner, since the coordinator checks what a member says it wrote. A chat in which none worked changes no file.
  if (type === 'stop' && isFiling && isFile(join(root, PATHS.log, logName))) await foldInbox(root, squad)
  if (type !== 'prompt') return undefined

  if (isFiling && session !== chat) orUndefined(() => log('was asked'))
  const told = (toldFile && readText(toldFile)) || ''
  const { context, known } = briefing({ root: worktree ?? root, squad, agent, task: readTask(text), told, isFiling })
  if (toldFile) orUndefined(() => appendFileSync(toldFile, known))
  return context
}
