import { readReplaces } from './format'
import { readField } from './gist'
import type { Memory } from './read'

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
    const named = [...decisions.slice(index + 1), ...decisions.slice(0, index)].filter(each => each.title === title)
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

/** The decision that holds in place of this one. */
export function inForce(memory: Memory): Memory {
  return memory.replacedBy ? inForce(memory.replacedBy) : memory
}
