import { PATHS } from '../model'
import { oneLine, SquadError } from '../text'
import { formatDecision, type Decision, type Signature } from './format'
import { withMemoryLock } from './places'
import { readDecisions, type Memory } from './read'
import { parseQuery, search } from './search'
import { recentEntries, selectEntries } from './select'
import { appendEntry } from './store'

export interface Recorded {
  path: string
  /** The entry as it was stored. */
  entry: string
  /** The heading of the entry that it replaces. */
  replaces?: string
}

/** Appends to the log. `replaces` is the title of an earlier decision, or enough of it to name just one. */
export async function recordDecision(
  root: string,
  decision: Decision & { replaces?: string },
  signature: Signature,
): Promise<Recorded> {
  const replaces =
    decision.replaces === undefined ? undefined : findDecision(readDecisions(root), decision.replaces).title
  const entry = formatDecision({ ...decision, replaces }, signature)
  await withMemoryLock(root, () => appendEntry(root, PATHS.decisions, entry))
  return { path: PATHS.decisions, entry, replaces }
}

/** The newest decisions that fit, the inbox included, oldest first. Empty if there are none. */
export function recentDecisions(root: string, maxChars: number): string {
  const decisions = readDecisions(root)
  return selectEntries(decisions, recentEntries(decisions), maxChars).text
}

function findDecision(decisions: readonly Memory[], reference: string): Memory {
  const key = (text: string): string => oneLine(text).toLowerCase()
  const wanted = key(reference.replace(/^#+ /, ''))
  const titled = decisions.filter(({ title }) => title)
  const partial = titled.filter(({ title }) => key(title).includes(wanted))
  const exact = partial.filter(({ title }) => [key(title), key(title).replace(/^\d{4}-\S+ /, '')].includes(wanted))
  const named = exact.length > 0 ? exact : partial
  const standing = named.filter(({ replacedBy }) => !replacedBy)
  const list = (found: readonly Memory[]): string =>
    found
      .slice(0, 5)
      .map(({ title }) => `"${title}"`)
      .join(', ')

  const [first] = standing
  if (first && standing.every(({ title }) => title === first.title)) return first
  if (first)
    throw new SquadError(
      `"${reference}" names ${standing.length} decisions.`,
      `Give the whole heading of one: ${list(standing)}.`,
    )
  if (named[0]?.replacedBy)
    throw new SquadError(
      `"${named[0].title}" has been replaced already.`,
      `Name the decision that replaced it: "${named[0].replacedBy.title}".`,
    )
  const near = search(titled, parseQuery(reference)).map(({ item }) => item)
  throw new SquadError(
    `No decision is titled "${reference}".`,
    near.length > 0 ? `The nearest are ${list(near)}.` : 'Find its title with squad recall.',
  )
}
