import { countTerm, stem, STOP_WORDS, toWords, withoutAsides } from '../text'
import { describeAgent } from './charter'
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
  headStart: number
  use(term: string): Use
}

interface Use {
  /** How often the member's config and record have the term. */
  times: number
  /** It is one of those that say what the member is for. */
  isTrade: boolean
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
const DISCLAIMER = /\b(?:do(?:es)?n['’]t|not|never|no) /i
const HEARSAY = /📌|team update/i
const SENTENCE_END = /(?<=[.!?]) /

/** With each team, the points that a term gives its members: watch routes thousands of issues, in the same few words. */
const profiles = new WeakMap<object, { team: Profile[]; shares: Map<string, number[]> }>()

/** The members who could do a task, best first. Without `records`, by the config alone. */
export function rankFits(squad: Staff, task: Task, records?: Records): Fit[] {
  const profiled = profiles.get(records ?? squad) ?? {
    team: profileTeam(squad, records),
    shares: new Map<string, number[]>(),
  }
  profiles.set(records ?? squad, profiled)
  const { team, shares } = profiled
  const votes = wordsOf(task).map(({ word, term, weight }) => {
    if (!shares.has(term)) shares.set(term, sharesOf(team, term))
    const points = (shares.get(term) ?? []).map(share => weight * share)
    return { word, points, average: sumOf(points) / team.length }
  })
  return team
    .map(({ agent, headStart }, index): Fit => {
      const own = ({ points }: (typeof votes)[number]): number => points[index] ?? 0
      const telling = votes.filter(vote => own(vote) > 1.1 * vote.average).sort((a, b) => own(b) - own(a))
      const score = sumOf(votes.map(own)) + headStart
      const words = telling.slice(0, SHOWN_WORDS).map(({ word }) => word)
      return { agent: agent.id, score: Math.round(score * 100) / 100, words }
    })
    .sort((a, b) => b.score - a.score)
}

/** Whether the best of these needs no second opinion. It takes a word that speaks for it, unless it is the default agent. */
export function isClearFit({ agents, routing }: Staff, [best, ...others]: readonly Fit[]): boolean {
  const agent = agents.find(({ id }) => id === best?.agent)
  if (!best || !agent || others.length === 0) return Boolean(best)
  if (isHunch(agent, best.words)) return false
  const leads = ({ score, words }: Fit): boolean => best.score - score >= CLEAR_LEAD / (words.length > 0 ? 1 : 4)
  return (best.words.length > 0 || best.agent === routing.defaultAgent) && others.every(leads)
}

/** One stock word of a role that is not a developer's: "Audit log loses entries" is no audit. */
function isHunch(agent: Agent, [word, ...more]: readonly string[]): boolean {
  if (!word || more.length > 0 || isDeveloper(agent.role)) return false
  const has = (text: string): boolean => countTerm(text.toLowerCase(), stem(word)) > 0
  return has(tradeWords(agent.role)) && !has(`${agent.role} ${describeAgent(agent)}`)
}

function sharesOf(team: readonly Profile[], term: string): number[] {
  const uses = team.map(({ use }) => use(term))
  const total = uses.reduce((sum, { times }) => sum + times, DOUBT)
  return uses.map(({ times, isTrade }) => (VOTE * times) / total + (isTrade ? TRADE_WORD : 0))
}

function profileTeam(squad: Staff, records?: Records): Profile[] {
  const team = doers(squad).map(agent => ({ agent, record: prepare((records?.(agent) ?? '').split('\n'), HEARSAY) }))
  const average = sumOf(team.map(({ record }) => record.length)) / team.length
  return team.map(({ agent, record }) => {
    const { role, description, expertise, capabilities, owns, charter = '' } = agent
    const stated = [description ?? '', ...expertise, ...capabilities.map(({ name }) => name), tradeWords(role)]
    const routed = squad.routing.rules
      .filter(({ agents }) => agents[0] === agent.id)
      .flatMap(rule => [typeof rule.pattern === 'string' && rule.pattern, rule.description, rule.paths, rule.labels])
    const trade = claims(stated)
    const config = claims([role, ...owns, ...routed.flat().flatMap(text => text || []), ...charter.split('\n')])
    // A long record has every word in it, so it is scaled most of the way to the team's average.
    const scale = record ? average / (0.25 * average + 0.75 * record.length) : 0
    const use = (term: string): Use => {
      const inTrade = countTerm(trade, term)
      const times = (inTrade + countTerm(config, term)) * CONFIG_USES + countTerm(record, term) * scale
      return { times, isTrade: inTrade > 0 }
    }
    return { agent, headStart: isDeveloper(role) ? DEVELOPER : 0, use }
  })
}

function claims(lines: readonly string[]): string {
  return prepare(
    lines.flatMap(line => line.split(SENTENCE_END)),
    DISCLAIMER,
  )
}

/** One text for `countTerm`. */
function prepare(parts: readonly string[], unwanted: RegExp): string {
  return parts
    .filter(part => !unwanted.test(part))
    .join('\n')
    .normalize('NFKC')
    .toLowerCase()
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

function termOf(word: string): string | undefined {
  const term = STOP_WORDS.has(word) || /^(?:[a-z]?\d*|.{41,})$/.test(word) ? undefined : stem(word)
  return term && !EMPTY_WORDS.has(term) ? term : undefined
}

function sumOf(numbers: readonly number[]): number {
  return numbers.reduce((sum, number) => sum + number, 0)
}
