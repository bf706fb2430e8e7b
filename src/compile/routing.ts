import {
  CLOUD_AGENT,
  DEFAULT_PRIORITY,
  hostedName,
  memberFinder,
  PATHS,
  standInFor,
  workers,
  type CompiledFile,
  type Rule,
  type Squad,
} from '../model'
import { alternatives, cellCode, code, idsOf, paragraphs, plain, section, table } from '../text'
import { document } from './notice'
import { CLOUD_AGENT_NOTE, ROUTING_ORDER } from './prompts'

/** The headings and first three columns are the ones that the original Squad's tools read. */
export function compileRouting(squad: Squad): CompiledFile {
  const find = memberFinder(squad)
  const names = (ids: string[]): string => ids.map(id => plain(find(id)?.name ?? id)).join(', ')
  const rows = liveRules(squad).map(rule => [
    matches(rule),
    names(rule.agents),
    plain(rule.description ?? ''),
    String(rule.priority),
    rule.tier,
  ])
  const modules = workers(squad).flatMap(agent => agent.owns.map(glob => [cellCode(glob), plain(agent.name), '']))
  const examples = Object.entries(squad.routing.examples).map(([task, id]) => [plain(task), names([id])])
  const content = document(
    squad,
    '# Routing',
    `${ROUTING_ORDER} ${fallbackSentence(squad)}`,
    rows.length > 0 &&
      section(
        'Work Type → Agent',
        '### Routing Table',
        table(['Work Type', 'Route To', 'Examples', 'Priority', 'Tier'], rows),
      ),
    modules.length > 0 && section('Module Ownership', table(['Module', 'Primary', 'Secondary'], modules)),
    examples.length > 0 && section('Worked Examples', table(['Task', 'Goes to'], examples)),
    section('Notes', squad.routing.notes),
  )
  return { path: PATHS.routing, kind: 'generated', keys: "routing.rules, routing.notes or an agent's owns", content }
}

/** The same rules for the coordinator's prompt, with defaults left unsaid. */
export function routingSummary(squad: Squad): string {
  const names = new Map(squad.agents.map(member => [member.id, hostedName(member)]))
  const agent = (id: string): string => code(names.get(id) ?? id)
  const rules = liveRules(squad)
  const rows = [
    ...rules.map(rule => [
      matches(rule) + (rule.description ? ` (${plain(rule.description)})` : ''),
      rule.agents.map(agent).join(', '),
      `${rule.priority}${rule.tier === 'standard' ? '' : `, ${rule.tier}`}`,
    ]),
    ...workers(squad)
      .filter(({ owns }) => owns.length > 0)
      .map(({ id, owns }) => [`paths ${owns.map(cellCode).join(', ')}`, agent(id), String(DEFAULT_PRIORITY)]),
  ]
  const usesCloudAgent =
    squad.routing.defaultAgent === CLOUD_AGENT || rules.some(({ agents }) => agents.includes(CLOUD_AGENT))
  const listed = rows.length > 0 && table(['Work', 'Members', 'Priority, review'], rows)
  return paragraphs(listed, usesCloudAgent && CLOUD_AGENT_NOTE, squad.routing.notes)
}

export function fallbackSentence({ routing, agents }: Squad): string {
  if (routing.fallback === 'ask') return 'With no match, ask the user.'
  const choosing = 'With no match, the coordinator chooses by role and description.'
  if (routing.fallback === 'coordinator' || !routing.defaultAgent) return choosing
  const agent = agents.find(({ id }) => id === routing.defaultAgent)
  const goes = `it goes to ${code(agent ? hostedName(agent) : routing.defaultAgent)}.`
  return routing.fallback === 'best-fit' ? `${choosing} If nobody fits, ${goes}` : `With no match, ${goes}`
}

/** Without the agents that get no work, and without rules that have nobody left. */
function liveRules(squad: Squad): Rule[] {
  const idle = new Set(idsOf(squad.agents.filter(({ status }) => status !== 'active')))
  return squad.routing.rules
    .map(rule => ({ ...rule, agents: rule.agents.filter(id => !idle.has(id)) }))
    .map(rule => (standInFor(rule) ? { ...rule, pattern: rule.description, description: undefined } : rule))
    .filter(({ agents }) => agents.length > 0)
    .sort((a, b) => a.priority - b.priority)
}

function matches({ pattern, labels, paths }: Rule): string {
  const words =
    typeof pattern === 'string' ? alternatives(pattern).map(plain).join(', ') : pattern && cellCode(String(pattern))
  const listed = (title: string, items: string[]): string | false =>
    items.length > 0 && `${title} ${items.map(cellCode).join(', ')}`
  return [words, listed('labels', labels), listed('paths', paths)].filter(Boolean).join('; ')
}
