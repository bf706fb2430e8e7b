import type { VerifyConfig } from '../config/sections/run'
import { pathMatcher, unique } from '../text'
import type { Rule, Squad } from './squad'
import { RULE_TIERS, type RuleTier } from './vocabulary'

// What a change has to pass, by the files that it touches. Paths are from the project root.

export function verifyEntries({ run: { verify = [] } }: Pick<Squad, 'run'>): VerifyConfig[] {
  return [verify].flat().map(entry => (typeof entry === 'string' ? { run: entry } : entry))
}

/** With no `files`, all of them. */
export function verifyCommands(squad: Pick<Squad, 'run'>, files?: readonly string[]): string[] {
  const due = verifyEntries(squad).filter(({ paths }) => !paths || !files || files.some(pathMatcher(paths)))
  return unique(due.map(({ run }) => run))
}

export function rulesForFiles({ routing }: Pick<Squad, 'routing'>, files: readonly string[]): Rule[] {
  return routing.rules.filter(({ paths }) => paths.length > 0 && files.some(pathMatcher(paths)))
}

export function skipsReview(tier: RuleTier | undefined): boolean {
  return tier === 'direct' || tier === 'lightweight'
}

export function strictest(tiers: readonly RuleTier[]): RuleTier {
  return RULE_TIERS.findLast(tier => tiers.includes(tier)) ?? 'standard'
}
