import { rmSync } from 'node:fs'
import { basename } from 'node:path'
import { findAgent, historyPath, PATHS, type Agent, type Squad } from '../model'
import { decodeText, oneLine, redact, slug } from '../text'
import { parseEntries } from './entries'
import { formatDecision, formatLearnings, historyMarker, readHistoryMarker, type Decision } from './format'
import { agentFolders, decisionShelf, historyShelf, locate, textFiles, withMemoryLock, type Shelf } from './places'
import { appendEntry, fingerprint, readLog } from './store'
import { readStored, type Stored } from './stored'

export interface InboxInput {
  /** Unique to the run. */
  stem: string
  agent: Pick<Agent, 'id' | 'name'>
  time: number | Date
  decisions: readonly Decision[]
  learnings: readonly string[]
  scrubPii: boolean
  /** The user wrote the task. Any other, such as an issue, may be an outsider's, and cannot set a standing rule. */
  fromUser?: boolean
}

export interface InboxNote {
  path: string
  bytes: Buffer
  /** The id in its history marker, as written. Without one, it holds decisions. */
  owner?: string
  /** What it adds to a log. */
  text: string
}

export interface Folding {
  /** The inbox files that are now in a log, and deleted. */
  folded: string[]
  /** Those that stay in the inbox. */
  kept: { path: string; reason: string }[]
}

export interface FoldPlan {
  notes: InboxNote[]
  /** The text to append, by the log's path. */
  additions: Map<string, string>
  kept: Folding['kept']
}

type Team = Pick<Squad, 'agents' | 'humans' | 'hooks'>

/** A run's decisions and learnings, as files that no other branch has. */
export function inboxFiles(input: InboxInput): { path: string; content: string }[] {
  const { stem, agent, time, decisions, learnings, scrubPii, fromUser } = input
  const signature = { by: agent.name, time, scrubPii }
  const name = /^\w[\w.-]{0,150}$/.test(stem) ? stem : `${slug(stem).slice(0, 100)}-${fingerprint(Buffer.from(stem))}`
  const decided = decisions.filter(({ title, what, why }) => [title, what, why].some(text => text?.trim()))
  // The coordinator has no history. What it learned stays in the session's log.
  const learned = agent.id === 'coordinator' ? [] : learnings.filter(text => text.trim())
  const write = ({ title, what, why, rule }: Decision): string =>
    formatDecision({ title, what, why, rule, proposed: !fromUser }, signature)
  const texts = {
    decisions: decided.map(write).join('\n\n'),
    learnings: learned.length > 0 ? `${historyMarker(agent.id)}\n${formatLearnings(learned, signature)}` : '',
  }
  return Object.entries(texts).flatMap(([kind, text]) =>
    text ? { path: `${PATHS.inbox}/${name}-${kind}.md`, content: `${text}\n` } : [],
  )
}

/** Appends each inbox file to its log, then deletes it. Safe to repeat after a kill. */
export function foldInbox(root: string, squad: Team): Promise<Folding> {
  return withMemoryLock(root, () => applyFold(root, planFold(root, squad)))
}

export function planFold(root: string, squad: Team): FoldPlan {
  const notes: InboxNote[] = []
  const kept: FoldPlan['kept'] = []
  const shelves = new Map<string | undefined, Shelf | undefined>([[undefined, decisionShelf(root)]])
  const logs = new Map<string, { stored: Stored; added: string[] }>()
  for (const note of readInbox(root)) {
    const { path, owner } = note
    if (owner !== undefined && !shelves.has(owner)) shelves.set(owner, shelfOf(root, squad, owner))
    const shelf = shelves.get(owner)
    if (!shelf) {
      kept.push({ path, reason: `"${owner}" is not an agent. Correct the id in its first line.` })
    } else if (note.text.includes('\0') || (note.text.includes('\uFFFD') && !note.bytes.includes('\uFFFD'))) {
      kept.push({ path, reason: 'It holds bytes that are not text. Save it as UTF-8.' })
    } else {
      const log = logs.get(shelf.logs[0]) ?? { stored: readStored(root, shelf), added: [] }
      logs.set(shelf.logs[0], log)
      const text = redact(note.text, squad.hooks)
      if (!log.stored.holds(text) && !log.stored.holds(note.text)) {
        log.added.push(text)
        log.stored.add(text)
      }
      notes.push(note)
    }
  }
  const additions = [...logs].flatMap(([log, { added }]) =>
    added.length > 0 ? [[log, added.join('\n\n')] as const] : [],
  )
  return { notes, kept, additions: new Map(additions) }
}

/** The caller holds the memory lock. */
export function applyFold(root: string, { notes, additions, kept }: FoldPlan): Folding {
  for (const [log, text] of additions) appendEntry(root, log, text)
  const folding: Folding = { folded: [], kept: [...kept] }
  for (const { path, bytes } of notes) {
    if (readLog(root, path).equals(bytes)) {
      rmSync(locate(root, path), { force: true })
      folding.folded.push(path)
    } else {
      folding.kept.push({ path, reason: 'It changed while it was being folded. Run squad nap again.' })
    }
  }
  return folding
}

/** The inbox files that say something, oldest first. */
export function readInbox(root: string): InboxNote[] {
  return textFiles(root, PATHS.inbox)
    .flatMap(path => {
      const bytes = readLog(root, path)
      const { owner, body } = readHistoryMarker(decodeText(bytes))
      // Without a heading, the text would read as part of the entry before it.
      const text = /^#{1,6}[ \t]+\S/.test(body) ? body : `### ${oneLine(basename(path).replace(/\.\w+$/, ''))}\n${body}`
      return body ? { note: { path, bytes, owner, text }, date: Date.parse(parseEntries(text)[0]?.date ?? '9999') } : []
    })
    .sort((a, b) => a.date - b.date)
    .map(({ note }) => note)
}

/** The agent that a history marker names: by id, name or former id. */
export function findOwner(squad: Pick<Squad, 'agents' | 'humans'>, owner: string): Agent | undefined {
  if (/[/\\]/.test(owner)) return undefined
  return (
    findAgent(squad, owner) ??
    squad.agents.find(({ renamedFrom }) => renamedFrom.some(id => id.toLowerCase() === owner.toLowerCase()))
  )
}

/** An agent that has left the team still has its history. */
function shelfOf(root: string, squad: Team, owner: string): Shelf | undefined {
  const agent = findOwner(squad, owner)
  if (agent) return historyShelf(root, agent)
  const left = agentFolders(root).includes(owner) && readLog(root, historyPath(owner)).length > 0
  return left ? historyShelf(root, { id: owner, renamedFrom: [] }) : undefined
}
