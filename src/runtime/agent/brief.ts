import { buildBrief, type BriefOptions } from '../../memory/brief'
import { paragraphs } from '../../text/markdown'
import type { Runtime } from '../ports'

/**
 * The agent's brief, and then `text`. Both fit in `memory.contextChars`, unless that would leave the brief less than
 * a quarter of it. Copilot has the charter from the agent's file already.
 */
export function withBrief(
  { team: { squad }, host }: Runtime,
  about: Pick<BriefOptions, 'root' | 'agent' | 'task'>,
  text: string,
): string {
  const { contextChars } = squad.memory
  const maxChars = Math.max(contextChars - text.length - 2, Math.floor(contextChars / 4))
  return paragraphs(buildBrief({ ...about, squad, maxChars, identity: !host.isCopilot }).text, text)
}
