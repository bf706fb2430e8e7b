import { join } from 'node:path'
import type { Diagnosis } from '../../compile/target'
import { isFile, readBytes } from '../../io/files'
import type { Squad } from '../../model'
import { blockMarkers } from '../../text'
import { checkNestedHooks } from '../doctor'
import { INSTRUCTION_BYTES } from './facts'

export function checkSurroundings(root: string, squad: Squad): Diagnosis[] {
  const fault = (message: string, fix: string): Diagnosis[] => [{ name: 'codex', status: 'fault', message, fix }]
  const blockEnd = readBytes(join(root, 'AGENTS.md'))?.indexOf(blockMarkers('AGENTS.md')[1]) ?? 0
  return [
    ...(blockEnd > INSTRUCTION_BYTES
      ? fault("Codex reads only 32 KiB of AGENTS.md, and squadkit's block comes later.", 'Move the block up.')
      : []),
    ...(isFile(join(root, 'AGENTS.override.md'))
      ? fault(
          "Codex reads AGENTS.override.md in place of AGENTS.md, which has squadkit's block.",
          'Copy the block there.',
        )
      : []),
    ...(checkNestedHooks(root, squad, 'In a chat, Codex') ?? []),
    {
      name: 'codex',
      status: 'warning',
      message:
        'In a chat, Codex loads the team only in a folder that you trust, and only hooks that you have reviewed.',
      fix: 'Start `codex` here once, trust the folder, and review them with /hooks. Runs need neither.',
    },
  ]
}
