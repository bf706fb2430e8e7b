import { PATHS } from '../model'
import { clip, paragraphs, section, SquadError } from '../text'
import { formatDecision, type Decision, type Signature } from './format'
import { withMemoryLock } from './places'
import { readDecisions, type Memory } from './read'
import { parseQuery, search } from './search'
import { recentEntries } from './rank'
import { areOne, findNamed } from './replacements'
import { STANDARD_SHARE, writeRules } from './rules'
import { digest } from './select'
import { appendEntry } from './store'

export interface Recorded {
  path: string
  /** The entry as it was stored. */
  entry: string
  /** The heading of the entry that it replaces. */
  replaces?: string
  /** That entry was a standing rule. */
  replacesRule: boolean
}

const MAX_RECENT = 20

/** Appends to the log. `replaces` is the title of an earlier decision, or enough of it or of a rule's words to name just one. */
export async function recordDecision(
  root: string,
  decision: Decision & { replaces?: string },
  signature: Signature,
): Promise<Recorded> {
  const decisions = readDecisions(root)
  const earlier = decision.replaces === undefined ? undefined : findDecision(decisions, decision.replaces)
  const hasNamesake = decisions.some(({ title, rule }) => title === earlier?.title && rule?.said !== earlier.rule?.said)
  const was = hasNamesake ? earlier?.rule?.said.slice(0, 200) : undefined
  const write = (repeated: boolean): string =>
    formatDecision({ ...decision, replaces: earlier?.title, was, repeated }, signature)
  const plain = write(false)
  // An exact copy would count as the entry that has been replaced.
  const entry = decisions.some(({ text, replacedBy }) => replacedBy && text === plain) ? write(true) : plain
  await withMemoryLock(root, () => appendEntry(root, PATHS.decisions, entry))
  return { path: PATHS.decisions, entry, replaces: earlier?.title, replacesRule: !!earlier?.rule }
}

/** The newest decisions that fit, the inbox included, oldest first. The standing rules follow, with room of their own. */
export function recentDecisions(root: string, maxChars: number): string {
  const decisions = readDecisions(root)
  const ranked = recentEntries(decisions.filter(({ rule }) => !rule))
    .slice(0, MAX_RECENT)
    .map((memory, index) => ({ memory, weight: 3 / (3 + index), sure: memory.latest }))
  return paragraphs(
    section('Recent decisions', digest(decisions, ranked).select(maxChars).text),
    writeRules(decisions, STANDARD_SHARE).text,
  )
}

function findDecision(decisions: readonly Memory[], reference: string): Memory {
  const titled = decisions.filter(({ title }) => title)
  const named = findNamed(titled, reference)
  const standing = named.filter(({ replacedBy }) => !replacedBy)
  const list = (found: readonly Memory[]): string =>
    found
      .slice(0, 5)
      .map(({ title, rule }) => `"${title}"${rule && !title.includes(rule.text) ? ` (${clip(rule.text, 60)})` : ''}`)
      .join(', ')

  const [first] = standing
  if (first && areOne(standing)) return first
  if (first)
    throw new SquadError(
      `"${reference}" names ${standing.length} decisions.`,
      `Give the whole heading of one, or more of a rule's words: ${list(standing)}.`,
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
