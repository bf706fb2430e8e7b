import type { RuleTally } from '../memory/rules'
import { count } from '../text'
import { log } from './print'

export function warnOfOverflow(rules: RuleTally | undefined): void {
  if (!rules || rules.shortened + rules.omitted === 0) return
  log.warn(
    `The ${count(rules.shown + rules.omitted, 'standing rule')} outgrow their share of a brief: ${rules.shortened} shortened, ${rules.omitted} left out. Retire some with squad decide "<title>" --replaces "<words of the rule>", or raise memory.contextChars.`,
  )
}
