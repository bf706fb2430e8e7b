import { buildBrief } from '../../memory/brief'
import { rankEntries } from '../../memory/rank'
import { readDecisions, readHistory, type Memory } from '../../memory/read'
import { rulesShare, writeRules } from '../../memory/rules'
import { findTerms, parseQuery } from '../../memory/search'
import { digest } from '../../memory/select'
import { fingerprint } from '../../memory/store'
import { PATHS, type Agent, type Squad, type Task } from '../../model'
import { paragraphs, redact, section, unique } from '../../text'

interface Occasion {
  root: string
  squad: Squad
  agent: Agent
  task: Task
  /** What earlier calls gave as `known`, in this conversation. */
  told: string
  /** Whether code does Scribe's job. */
  isFiling: boolean
}

/** A chat sends all of it again on every turn, so the dose is small. */
const DOSE = { entries: 3, chars: 1800 }

const OPENINGS = {
  searched: "# The team's memory\n\nsquadkit has searched it for you, so skip that step.",
  blind: "# The team's memory\n\nsquadkit has not seen your task, so still search the memory for its terms.",
}
const FILING = `It also files \`${PATHS.inbox}/\` and logs this chat. Start \`scribe\` only for a rule, decision or learning whose author cannot edit, and tell it to record just that.`

const RULES_MARK = /(?<=^rules )\w+$/gm

/**
 * What to tell an agent along with a prompt. A member's first is its brief. After that, and for the coordinator, it is
 * the standing rules and the few entries that bear on the prompt, as far as they are news.
 */
export function briefing(occasion: Occasion): { context: string; known: string } {
  const { root, squad, agent, task, told, isFiling } = occasion
  const isCoordinator = agent.id === 'coordinator'
  const opening = task.title ? OPENINGS.searched : OPENINGS.blind
  const decided = readDecisions(root)
  const rules = writeRules(decided, rulesShare(squad), squad.hooks).text
  const mark = fingerprint(Buffer.from(rules))
  const changed = rules
    ? `The rules have changed. Only these hold now.\n\n${rules}`
    : 'No standing rule holds any more.'
  const context =
    !told && !isCoordinator
      ? paragraphs(opening, buildBrief({ root, squad, agent, task, decided, identity: false }).text)
      : paragraphs(
          !told && (isFiling ? `${opening} ${FILING}` : opening),
          told ? told.match(RULES_MARK)?.at(-1) !== mark && changed : rules,
          section('Decisions that may bear on this', news(decided, occasion)),
          !isCoordinator && section('From your history', news(readHistory(root, squad, agent), occasion)),
        )
  return { context, known: context && `\n${context}\nrules ${mark}\n` }
}

function news(memories: readonly Memory[], { squad, agent, task, told }: Occasion): string {
  const query = parseQuery(task.title, task.body)
  const { scrubPii } = squad.hooks
  const shared = (text: string): number => unique(findTerms(text, query).map(({ term }) => term)).length
  // One shared word is chance, as in "yes, go on", unless the entry is about it.
  const bears = ({ title, text }: Memory): boolean => shared(title) > 0 || shared(text) > 1
  const isNews = ({ title, text }: Memory): boolean => !told.includes(redact(title || text, { scrubPii }).slice(0, 80))
  const entries = memories.filter(({ rule }) => !rule)
  const best = rankEntries(entries, { query, agent, shortLog: 0 })
    .slice(0, DOSE.entries)
    .filter(({ memory }) => bears(memory) && isNews(memory))
  return digest(entries, best, { query, scrubPii }).select(DOSE.chars).text
}
