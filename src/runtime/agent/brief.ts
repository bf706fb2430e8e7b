import { buildBrief, type BriefOptions } from '../../memory/brief'
import { paragraphs } from '../../text'
import type { Runtime } from '../ports'

/**
 * The agent's brief, and then `text`. Both fit in `memory.contextChars`, unless that would leave the brief less than
 * a quarter of it besides the standing rules. A host that loads the agent's file has the charter already.
 */
export function withBrief(
  { team: { squad, layout }, runnerFor }: Runtime,
  about: Pick<BriefOptions, 'root' | 'agent' | 'task' | 'skillsFor'>,
  text: string,
): string {
  const { contextChars } = squad.memory
  const size = { maxChars: contextChars - text.length - 2, leastChars: Math.floor(contextChars / 4) }
  const identity = { identity: !runnerFor(about.agent).can.loadAgent, agentFile: layout.agentFile(about.agent) }
  return paragraphs(buildBrief({ ...about, ...identity, ...size, squad }).text, text)
}
