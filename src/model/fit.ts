import { stem, STOP_WORDS, toWords, withoutAsides } from '../text'
import { doers } from './members'
import { isDeveloper, tradeWords } from './roles'
import type { Agent, Squad, Task } from './squad'

// Each word of a task is a vote, shared among the members by how much they use it. The figures are in points.

/** How well a member suits a task. */
export interface Fit {
  agent: string
  score: number
  /** The task's words that speak for this member more than for the others, strongest first. */
  words: string[]
}

/** What a member has written of its work. The same function has to give the same text. */
export type Records = (agent: Agent) => string

type Staff = Pick<Squad, 'agents' | 'routing'>

interface Profile {
  agent: Agent
  /** The terms that say what the member is for. */
  trade: Set<string>
  /** By term, how often its config and its record use it. */
  uses: Map<string, number>
}

const VOTE = 2
/** Uses that belong to nobody, so that one mention does not take a whole vote. */
const DOUBT = 4
/** A word in the config counts as this many in a record. */
const CONFIG_USES = 2
const TRADE_WORD = 1
/** Most work is code, whatever its subject. */
const DEVELOPER = 1
const CLEAR_LEAD = 1

/** However long the body, it weighs no more than this many words of the title. */
const BODY_WORDS = 3
const MAX_TASK_CHARS = 4000
const SHOWN_WORDS = 5

/** Anyone's work is described by these. */
const EMPTY_WORDS = new Set(
  'add bug change chore feat feature fix implement improve issue make new squad support update use work write'
    .split(' ')
    .map(stem),
)
/** "Does not build the UI" speaks for somebody else, and so does news that Scribe has passed on. */
const DISCLAIMER = /^.*\b(?:don['’]t|not|never|no)\b.*$/gim
const HEARSAY = /^.*(?:📌|team update).*$/gim

const profiles = new WeakMap<object, Profile[]>()

/** The members who could do a task, best first. Without `records`, by the config alone. */
export function rankFits(squad: Staff, task: Task, records?: Records): Fit[] {
  const team = profiles.get(records ?? squad) ?? profileTeam(squad, records)
  profiles.set(records ?? squad, team)
  const votes = wordsOf(task).map(({ word, term, weight }) => {
    const total = team.reduce((sum, { uses }) => sum + (uses.get(term) ?? 0), DOUBT)
    const points = team.map(
      ({ trade, uses }) => weight * ((VOTE * (uses.get(term) ?? 0)) / total + (trade.has(term) ? TRADE_WORD : 0)),
    )
    return { word, points, average: sumOf(points) / team.length }
  })
  return team
    .map(({ agent }, index): Fit => {
      const own = votes.map(({ word, points, average }) => ({ word, points: points[index] ?? 0, average }))
      const telling = own.filter(({ points, average }) => points > 1.1 * average).sort((a, b) => b.points - a.points)
      const score = sumOf(own.map(({ points }) => points)) + (isDeveloper(agent.role) ? DEVELOPER : 0)
      const words = telling.slice(0, SHOWN_WORDS).map(({ word }) => word)
      return { agent: agent.id, score: Math.round(score * 100) / 100, words }
    })
    .sort((a, b) => b.score - a.score)
}

/** Whether the best of these needs no second opinion. It takes a word that speaks for it, unless it is the default agent. */
export function isClearFit([best, ...others]: readonly Fit[], defaultAgent?: string): boolean {
  if (!best || others.length === 0) return Boolean(best)
  const leads = ({ score, words }: Fit): boolean => best.score - score >= CLEAR_LEAD / (words.length > 0 ? 1 : 4)
  return (best.words.length > 0 || best.agent === defaultAgent) && others.every(leads)
}

function profileTeam(squad: Staff, records?: Records): Profile[] {
  const team = doers(squad).map(agent => {
    const record = countTerms(records?.(agent).replace(HEARSAY, '') ?? '')
    return { agent, record, size: sumOf([...record.values()]) }
  })
  const average = sumOf(team.map(({ size }) => size)) / team.length
  return team.map(({ agent, record, size }) => {
    const { role, description, expertise, capabilities, owns, charter = '' } = agent
    const stated = [description, ...expertise, ...capabilities.map(({ name }) => name), tradeWords(role)].join('\n')
    const routed = squad.routing.rules
      .filter(({ agents }) => agents[0] === agent.id)
      .flatMap(rule => [typeof rule.pattern === 'string' && rule.pattern, rule.description, rule.paths, rule.labels])
    const config = [role, stated, ...owns, ...routed.flat().filter(Boolean), charter.replace(DISCLAIMER, '')]
    // A long record has every word in it, so it is scaled most of the way to the team's average.
    const scale = average / (0.25 * average + 0.75 * size)
    const uses = new Map([...record].map(([term, times]) => [term, times * scale]))
    for (const [term, times] of countTerms(config.join('\n')))
      uses.set(term, (uses.get(term) ?? 0) + times * CONFIG_USES)
    return { agent, trade: new Set(countTerms(stated).keys()), uses }
  })
}

/** Each term once, with the word that stands for it. */
function wordsOf({ title, body = '', labels = [] }: Task): { word: string; term: string; weight: number }[] {
  const byTerm = (text: string): Map<string | undefined, string> =>
    new Map(
      toWords(withoutAsides(text.slice(0, MAX_TASK_CHARS)))
        .split(' ')
        .map(word => [termOf(word), word]),
    )
  const [leading, rest] = [byTerm([title, ...labels].join('\n')), byTerm(body)]
  const bodyWeight = Math.min(0.5, BODY_WORDS / rest.size)
  return [...new Map([...rest, ...leading])].flatMap(([term, word]) =>
    term ? [{ word, term, weight: leading.has(term) ? 1 : bodyWeight }] : [],
  )
}

function countTerms(text: string): Map<string, number> {
  const [words, terms] = [new Map<string, number>(), new Map<string, number>()]
  for (const word of toWords(text).split(' ')) words.set(word, (words.get(word) ?? 0) + 1)
  for (const [word, times] of words) {
    const term = termOf(word)
    if (term) terms.set(term, (terms.get(term) ?? 0) + times)
  }
  return terms
}

function termOf(word: string): string | undefined {
  const term = STOP_WORDS.has(word) || /^(?:[a-z]?\d*|.{41,})$/.test(word) ? undefined : stem(word)
  return term && !EMPTY_WORDS.has(term) ? term : undefined
}

function sumOf(numbers: readonly number[]): number {
  return numbers.reduce((sum, number) => sum + number, 0)
}
