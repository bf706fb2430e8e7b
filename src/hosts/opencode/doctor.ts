import { join } from 'node:path'
import type { Diagnosis } from '../../compile/target'
import { isFile, readText } from '../../io/files'
import { withoutBlock } from '../../text'

/** OpenCode reads CLAUDE.md only where there is no AGENTS.md, and build may have made one for another host. */
export function checkInstructions(root: string): Diagnosis[] {
  const isOnlyOurs =
    isFile(join(root, 'AGENTS.md')) && withoutBlock(readText(join(root, 'AGENTS.md')) ?? '') === undefined
  if (!isOnlyOurs || !isFile(join(root, 'CLAUDE.md'))) return []
  const message = "OpenCode no longer reads CLAUDE.md, since there is an AGENTS.md, which has only squadkit's block."
  return [
    { name: 'opencode', status: 'warning', message, fix: 'Add `"instructions": ["CLAUDE.md"]` to opencode.json.' },
  ]
}
