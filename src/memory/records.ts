import type { Records, Squad } from '../model'
import { findOwner, readInbox, type InboxNote } from './inbox'
import { historyShelf } from './places'
import { readLogText } from './store'

/** Older work says little more about who is right for a task, and takes time to read. */
const RECORD_CHARS = 30_000

/** The newest part of each member's history, inbox and archives included. Nothing is read until it is asked for. */
export function recordsIn(root: string, squad: Pick<Squad, 'agents' | 'humans'>): Records {
  let inbox: InboxNote[] | undefined
  return agent => {
    const { logs, archives } = historyShelf(root, agent)
    const notes = (inbox ??= readInbox(root)).filter(({ owner }) => owner && findOwner(squad, owner)?.id === agent.id)
    let record = notes.map(({ text }) => text).join('\n')
    for (const path of [...logs, ...archives.toReversed()])
      if (record.length < RECORD_CHARS) record = `${readLogText(root, path)}\n${record}`
    return record.slice(-RECORD_CHARS)
  }
}
