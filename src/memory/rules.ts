import { PATHS, type Squad } from '../model'
import { clip, code, count, redact, section } from '../text'
import type { Rule } from './directives'
import { readDecisions, type Memory } from './read'

/** How the standing rules fit in their share of a brief. */
export interface RuleTally {
  shown: number
  /** Of those shown. */
  shortened: number
  omitted: number
}

export interface RulesSection {
  text: string
  tally: RuleTally
  /** The entries that it quotes in full. */
  whole: Set<Memory>
}

type RuleEntry = Memory & { rule: Rule }

const TITLE = 'Standing rules'
const INTRO = 'The user set these for every task. Where two conflict, the later holds.'
const SHARE = 0.4
/** A rule that is cut shorter than this may no longer say what it means. */
const MIN_RULE_CHARS = 200

/** The section that holds the user's standing rules, or nothing if there are none. */
export function standingRules(root: string, squad: Squad, maxChars: number = rulesShare(squad)): string {
  return writeRules(readDecisions(root), maxChars, squad.hooks).text
}

export function tallyRules(root: string, squad: Squad): RuleTally {
  return writeRules(readDecisions(root), rulesShare(squad), squad.hooks).tally
}

export function rulesShare({ memory }: Pick<Squad, 'memory'>): number {
  return Math.floor(memory.contextChars * SHARE)
}

/** To fit, the rules first lose their labels, then the longest are shortened, and last the oldest are left out. */
export function writeRules(
  decisions: readonly Memory[],
  maxChars: number,
  hooks: { scrubPii?: boolean } = {},
): RulesSection {
  const entries = rulesInForce(decisions)
  const write = (lines: string[], note?: string): string =>
    section(TITLE, lines.length > 0 && INTRO, lines.toReversed().join('\n'), note)
  const linesOf = (labelled: boolean): string[] =>
    entries.map(({ rule }) => redact(`- ${labelled && rule.label ? `${rule.label}: ` : ''}${rule.text}`, hooks))
  const labelled = write(linesOf(true))
  const lines = labelled.length <= maxChars ? undefined : linesOf(false)
  const text = lines ? write(lines) : labelled
  if (!lines || text.length <= maxChars)
    return { text, tally: { shown: entries.length, shortened: 0, omitted: 0 }, whole: new Set(entries) }

  const room = maxChars - write([''], overflowNote(lines.length, lines.length)).length - 2
  const fitted = fit(lines, room)
  const whole = new Set(entries.filter((_, index) => fitted[index] === lines[index]))
  const tally = { shown: fitted.length, shortened: fitted.length - whole.size, omitted: lines.length - fitted.length }
  const cut = write(fitted, overflowNote(tally.shortened, tally.omitted))
  return { text: cut.length <= maxChars ? cut : '', tally, whole }
}

/** Newest first. Of entries that say the same, the newest counts, so that replacing it retires them all. */
function rulesInForce(decisions: readonly Memory[]): RuleEntry[] {
  const rules = decisions.filter((decision): decision is RuleEntry => !!decision.rule && !decision.replacedBy)
  const seen = new Set<string>()
  return rules
    .toSorted((a, b) => Number(b.when > a.when) - Number(b.when < a.when))
    .filter(({ rule }) => !seen.has(rule.text) && seen.add(rule.text))
}

function fit(lines: readonly string[], room: number): string[] {
  const sizeAt = (cap: number): number => lines.reduce((sum, line) => sum + Math.min(cap, line.length) + 1, 0)
  let cap = Math.max(MIN_RULE_CHARS, room)
  while (cap > MIN_RULE_CHARS && sizeAt(cap) > room) cap = Math.max(MIN_RULE_CHARS, Math.floor(cap * 0.97))
  let left = room
  return lines.map(line => clip(line, cap)).filter(line => (left -= line.length + 1) >= 0)
}

function overflowNote(shortened: number, omitted: number): string {
  const facts = [shortened > 0 && `${shortened} shortened`, omitted > 0 && `${count(omitted, 'older rule')} left out`]
  return `(The rules outgrow their space: ${facts.filter(Boolean).join(', ')}. Search ${code(PATHS.decisions)} and ${code(`${PATHS.squad}/decisions/`)} for "Rule:" and "directive".)`
}
