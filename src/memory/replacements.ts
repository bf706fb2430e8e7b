import { oneLine, unique } from '../text'
import { readReplaces } from './format'
import { readField } from './gist'
import type { Memory } from './read'

/** Part of a title or a rule that is shorter than this, such as "none", may be in it by chance. */
const MIN_WORDS_CHARS = 12

/** Sets `replacedBy` on each of the decisions, which come newest first, that a `**Replaces:**` field names. */
export function linkReplacements(decisions: readonly Memory[]): void {
  for (const [index, replacer] of decisions.entries()) {
    const title = readReplaces(replacer.text)
    if (!title) continue
    const was = readField(replacer.text, 'was')
    const isOlder = (decision: Memory, at: number): boolean =>
      decision.when < replacer.when || (decision.when === replacer.when && at > index)
    const isFree = (decision: Memory): boolean => !decision.replacedBy && decision !== inForce(replacer)
    // The entry may seem the newer one: it is still in the inbox, has a wrong date, or has outstayed its replacement in the log.
    const named = findReplaced([...decisions.slice(index + 1), ...decisions.slice(0, index)], title)
    const meant = named.filter(({ rule }) => was && rule?.said.startsWith(was))
    const [replaced] = meant.length > 0 ? meant : named
    if (!replaced || !isFree(replaced)) continue
    replaced.replacedBy = replacer
    // A rule that was filed twice is retired once.
    for (const [at, twin] of decisions.entries())
      if (replaced.rule && twin.rule?.said === replaced.rule.said && isFree(twin) && isOlder(twin, at))
        twin.replacedBy = replacer
  }
}

/** By its heading. An agent that has seen only a brief may give less of it, or a rule's words. */
function findReplaced(others: readonly Memory[], reference: string): Memory[] {
  const exact = others.filter(({ title }) => title === reference)
  if (exact.length > 0) return exact
  const loose = findNamed(others, reference, MIN_WORDS_CHARS).filter(({ replacedBy }) => !replacedBy)
  return areOne(loose) ? loose : []
}

/** The decisions with this title, or else those that have it in their title or their rule. */
export function findNamed(decisions: readonly Memory[], reference: string, minChars: number = 0): Memory[] {
  const key = (text: string): string => oneLine(text).toLowerCase()
  const wanted = key(reference.replace(/^#+ /, ''))
  const partial = decisions.filter(({ title }) => key(title).includes(wanted))
  const exact = partial.filter(({ title }) => [key(title), key(title).replace(/^\d{4}-\S+ /, '')].includes(wanted))
  if (exact.length > 0 || wanted.length < minChars) return exact
  // Many directives have no title but "User directive", and a brief shows only their words.
  return unique([...partial, ...decisions.filter(({ rule }) => rule && key(rule.text).includes(wanted))])
}

/** Whether these are copies of one decision. */
export function areOne([first, ...others]: readonly Memory[]): boolean {
  return others.every(({ title, rule }) =>
    rule && first?.rule ? rule.said === first.rule.said : title === first?.title,
  )
}

/** The decision that holds in place of this one. */
export function inForce(memory: Memory): Memory {
  return memory.replacedBy ? inForce(memory.replacedBy) : memory
}
