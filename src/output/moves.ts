import { realpathSync, renameSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isFolder, listFiles, makeFolder, readBytes, writeAtomic } from '../io/files'
import { agentFolder, EMPTY_HISTORY, type Agent } from '../model'
import { decodeText } from '../text'
import type { Move } from './plan'

/** Everything in the folder of an agent's old id, but for the charter, which is generated. */
export function planMoves(root: string, agents: readonly Agent[]): Move[] {
  return agents.flatMap(({ id, renamedFrom }) =>
    renamedFrom.flatMap(old => {
      const from = join(root, agentFolder(old))
      const to = join(root, agentFolder(id))
      if (!isFolder(from) || (isFolder(to) && realpathSync.native(from) === realpathSync.native(to))) return []
      return listFiles(from)
        .filter(name => name !== 'charter.md')
        .map(name => ({ from: `${agentFolder(old)}/${name}`, to: `${agentFolder(id)}/${name}` }))
    }),
  )
}

/** If both files have text, the older goes first. Safe to repeat after a kill. */
export function moveMemory(from: string, to: string, scratch: string): void {
  const older = readBytes(from)
  const newer = readBytes(to)
  if (!older) return
  if (!newer || decodeText(newer) === EMPTY_HISTORY) {
    makeFolder(dirname(to))
    renameSync(from, to)
    return
  }
  if (!decodeText(newer).includes(decodeText(older)))
    writeAtomic(to, `${decodeText(older)}\n${decodeText(newer)}`, scratch)
  rmSync(from)
}
