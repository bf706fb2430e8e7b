import type { Agent, Squad } from '../model'
import { compareText } from '../text'
import { findRules, type Rule } from './directives'
import { parseEntries } from './entries'
import { findOwner, readInbox, type InboxNote } from './inbox'
import { decisionShelf, historyShelf, type Shelf } from './places'
import { newestFirst, type DatedEntry } from './recency'
import { linkReplacements } from './replacements'
import { readLogText } from './store'

/** An entry, and where it was found. */
export interface Memory extends DatedEntry {
  path: string
  archived: boolean
  /** The newest entry of a log, or of the inbox. */
  latest: boolean
  replacedBy?: Memory
  /** Set if it is a standing rule, or was one until it was replaced. */
  rule?: Rule
}

/** Every decision, in the inbox, the logs and the archives: newest first, archived last. */
export function readDecisions(root: string): Memory[] {
  const notes = readInbox(root).filter(note => note.owner === undefined)
  const decisions = readShelf(root, decisionShelf(root), notes)
  linkReplacements(decisions)
  return decisions
}

/** One agent's history, in the same order. */
export function readHistory(root: string, squad: Pick<Squad, 'agents' | 'humans'>, agent: Agent): Memory[] {
  const notes = readInbox(root).filter(({ owner }) => owner !== undefined && findOwner(squad, owner)?.id === agent.id)
  return readShelf(root, historyShelf(root, agent), notes)
}

/** The inbox is read before the logs, and those before the archives, so an entry that moves on meanwhile is still seen. */
export function readShelf(
  root: string,
  { logs, archives }: Pick<Shelf, 'archives'> & { logs: readonly string[] },
  notes: readonly InboxNote[],
): Memory[] {
  const inbox = notes
    .toReversed()
    .flatMap(({ path, text }) => toMemories(path, text, 'inbox'))
    .map((memory, index) => ({ ...memory, when: memory.date ?? '9999', latest: index === 0 }))
  const live = logs.flatMap(path =>
    toMemories(path, readLogText(root, path), 'log').map((memory, index) => ({ ...memory, latest: index === 0 })),
  )
  const archived = archives.toReversed().flatMap(path => toMemories(path, readLogText(root, path), 'archive'))
  const byDate = (a: Memory, b: Memory): number => compareText(b.when, a.when)
  // Merges, and a kill between two steps, leave the same entry in two places. Once archived, it stays so.
  const seen = new Set<string>()
  const shelved = new Set(archived.map(({ text }) => text))
  const current = [...inbox, ...live.filter(({ text, latest }) => latest || !shelved.has(text))]
  return [...current.sort(byDate), ...archived.sort(byDate)].filter(({ text }) => !seen.has(text) && seen.add(text))
}

function toMemories(path: string, text: string, place: 'inbox' | 'log' | 'archive'): Memory[] {
  const entries = parseEntries(text, place === 'log')
  const rules = findRules(entries)
  const archived = place === 'archive'
  return newestFirst(entries).map(entry => ({ ...entry, path, archived, latest: false, rule: rules.get(entry.line) }))
}
