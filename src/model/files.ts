import type { Agent } from './squad'

/** What the compiler hands to the writer. */
export interface CompiledFile {
  /** From the project root, with `/`. */
  path: string
  content: string
  /**
   * `generated` files belong to build. A `block` is build's marked part of a file that belongs to the user.
   * A `seed` is created once and then belongs to the agents.
   */
  kind: 'generated' | 'block' | 'seed'
  /** The config keys that shape the file, to tell someone who edited it by hand. */
  keys?: string
}

export const EMPTY_DECISIONS = '# Decisions\n'
export const EMPTY_HISTORY = '# History\n'

/** Where the hosts and the forge have their files, for code that knows none of them. */
export interface Layout {
  isGenerated(path: string): boolean
  /** Whether a file there steers the team, a host or the forge. */
  isGuarded(path: string): boolean
  agentFile(agent: Agent): string
}
