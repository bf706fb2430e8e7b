import { basename } from 'node:path'
import { PATHS, type Squad } from '../model'
import { clip, code, compareText, count, redact, section } from '../text'
import { findRules, groupBounds, type Rule } from './directives'
import { parseEntries, type Entry } from './entries'
import { readHistoryMarker } from './format'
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
  /** The entries whose rule it quotes in full. */
  whole: Set<Memory>
}

type RuleEntry = Memory & { rule: Rule }

const TITLE = 'Standing rules'
const INTRO = 'The user set these for every task. Where two conflict, the later holds.'
const SHARE = 0.4
/** The share of a team that has not set `memory.contextChars`. */
export const STANDARD_SHARE = 9600
/** A rule that is cut shorter than this may no longer say what it means. */
const MIN_RULE_CHARS = 200

/** The section that holds the user's standing rules, or nothing if there are none. */
export function standingRules(root: string, squad: Squad, maxChars: number = rulesShare(squad)): string {
  return writeRules(readDecisions(root), maxChars, squad.hooks).text
}

export function tallyRules(root: string, squad: Squad): RuleTally {
  return writeRules(readDecisions(root), rulesShare(squad), squad.hooks).tally
}

/** The texts of those entries of a decision log that a nap has to leave in it. */
export function standingTexts(root: string, entries: readonly Entry[]): string[] {
  const rules = findRules(entries)
  if (rules.size === 0) return []
  const retired = new Set(readDecisions(root).flatMap(({ text, replacedBy }) => (replacedBy ? text : [])))
  const standing = entries.filter(({ line, text }) => rules.has(line) && !retired.has(text))
  return [...standing, ...groupBounds(entries)].map(({ text }) => text)
}

/** Whether text that is added to the file at `path` would set a standing rule, or could retire one. */
export function touchesRules(path: string, added: string): boolean {
  const holdsDecisions = path.startsWith(`${PATHS.squad}/decisions`) && readHistoryMarker(added).owner === undefined
  if (!holdsDecisions) return false
  // An inbox file without a heading gets its name for one.
  const entries = parseEntries(`### ${basename(path, '.md')}\n${added}`, false)
  return findRules(entries).size > 0 || /^\*\*Replaces:/m.test(added)
}

export function rulesShare({ memory }: Pick<Squad, 'memory'>): number {
  return Math.floor(memory.contextChars * SHARE)
}

/** As they grow in number, directives are cut to their core, then the longest rules are shortened, and last the oldest are left out. */
export function writeRules(
  decisions: readonly Memory[],
  maxChars: number,
  hooks: { scrubPii?: boolean } = {},
): RulesSection {
  const entries = rulesInForce(decisions)
  const write = (lines: string[], note?: string): string =>
    section(TITLE, lines.length > 0 && INTRO, lines.toReversed().join('\n'), note)
  const linesOf = (form: 'text' | 'core'): string[] => entries.map(({ rule }) => `- ${redact(rule[form], hooks)}`)
  const full = linesOf('text')
  const lines = write(full).length <= maxChars / 2 ? full : linesOf('core')
  const fits = write(lines).length <= maxChars
  const fitted = fits ? lines : fit(lines, maxChars - write([''], overflowNote(lines.length, lines.length)).length - 2)
  const shortened = fitted.filter((line, index) => line !== lines[index]).length
  const omitted = lines.length - fitted.length
  const text = write(fitted, fits ? '' : overflowNote(shortened, omitted))
  const isWhole = (index: number): boolean => fitted[index] === lines[index] && !lines[index]?.endsWith('…')
  const quoted = new Set(entries.filter((_, index) => isWhole(index)).map(({ rule }) => rule.said))
  const whole = new Set(decisions.filter(({ rule, replacedBy }) => rule && !replacedBy && quoted.has(rule.said)))
  return { text: text.length <= maxChars ? text : '', tally: { shown: fitted.length, shortened, omitted }, whole }
}

/** Newest first. Of entries that say the same, the newest counts. */
function rulesInForce(decisions: readonly Memory[]): RuleEntry[] {
  const rules = decisions.filter((decision): decision is RuleEntry => !!decision.rule && !decision.replacedBy)
  const seen = new Set<string>()
  return rules
    .toSorted((a, b) => compareText(b.when, a.when))
    .filter(({ rule }) => !seen.has(rule.said) && seen.add(rule.said))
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
