import { decodeText, hashOf } from '../text'
import type { ModelChooser } from './models'
import type { Agent, SkillFile } from './squad'

/** What the compiler hands to the writer. */
export interface CompiledFile {
  /** From the project root, with `/`. */
  path: string
  content: string
  /**
   * `generated` files belong to build. A `block` is build's part of a file that belongs to the user: marked lines, or entries of JSON.
   * A `seed` is created once and then belongs to the agents.
   */
  kind: 'generated' | 'block' | 'seed'
  /** The config keys that shape the file, to tell someone who edited it by hand. */
  keys?: string
  /** For a file that is copied as it is. `content` is then only what it is compared by. */
  copy?: Omit<SkillFile, 'path'>
}

/** A file's text, which is the same in any encoding and with any line endings. For a binary file, a line with its hash. */
export function comparableText(bytes: Uint8Array): string {
  const text = decodeText(bytes)
  return text.includes('\0') ? `Binary file ${hashOf(bytes)}\n` : text
}

/** Of the record of presets, which build writes and `squad diff` reads. */
export const PRESETS_VERSION = 1

export const EMPTY_DECISIONS = '# Decisions\n'
export const EMPTY_HISTORY = '# History\n'

/** What the hosts and the forge decide for a team, for code that knows none of them. */
export interface Layout {
  /** Whether a file there steers the team, a host or the forge. */
  isGuarded(path: string): boolean
  /** A file that has the agent's prompt. */
  agentFile(agent: Agent): string
  chooseModel: ModelChooser
}
