export const LOG = '.squad/decisions.md'
export const INBOX = '.squad/decisions/inbox'
export const ARCHIVE = '.squad/decisions/archive'
export const NOW = Date.parse('2026-06-01')

/** Old decisions of about 600 bytes each, all alike but for their number. */
export function oldDecisions(size: number, from = 0) {
  return Array.from(
    { length: size },
    (_, index) => `### 2020-01-01: Choice ${from + index}\n**Why:** ${'Some routine reason. '.repeat(27)}\n\n`,
  ).join('')
}
