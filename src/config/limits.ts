/** Far above real use. Past them, something has gone wrong, and saying so beats a long wait. */
export const LIMITS = {
  /** Agents, humans, skills or ceremonies: each, after merging. */
  entries: 1000,
  /** Rules, and the items of any other list. */
  items: 10_000,
  /** A config, preset, charter or other text. */
  fileBytes: 2 * 1024 * 1024,
  /** What lies beside one `SKILL.md`. */
  skillFiles: 500,
  skillBytes: 20 * 1024 * 1024,
  presetDepth: 16,
  presets: 200,
  /** The label `squad:<id>` has to fit in 50 characters. */
  idChars: 44,
  /** The limit that hosts have for the name of a skill. */
  skillIdChars: 64,
  /** A name, role or other one-line value. */
  lineChars: 500,
} as const
