import type { RuleTally } from '../memory/rules'
import { log } from './print'

export function warnOfOverflow(rules: RuleTally | undefined): void {
  if (!rules || rules.shortened + rules.omitted === 0) return
  log.warn(
    `The standing rules outgrow their share of a brief: of ${rules.shown + rules.omitted}, ${rules.shortened} shortened, ${rules.omitted} left out. Retire some with squad decide "<title>" --replaces "<words of the rule>", or raise memory.contextChars.`,
  )
}
