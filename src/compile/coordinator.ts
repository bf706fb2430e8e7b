import {
  activeAgents,
  allowsTool,
  describeProject,
  findScribe,
  hostedName,
  isPlainScribe,
  MODEL_TIERS,
  PATHS,
  purposeOf,
  verifyEntries,
  workers,
  type Agent,
  type CompiledFile,
  type Squad,
} from '../model'
import { bullets, clip, code, paragraphs, plain, section, table } from '../text'
import { whenHeld } from './ceremonies'
import { document } from './notice'
import * as prompts from './prompts'
import { fallbackSentence, routingSummary } from './routing'
import type { Names } from './target'

/**
 * The most that each part may take in the prompt, which is paid for on every turn. A longer part is left in a file
 * that the coordinator opens when it needs it. With the fixed text, these stay under 30,000 characters.
 */
const ROOM = { roster: 6000, routing: 6000, project: 1500, ceremonies: 1500, models: 1000, instructions: 8000 }

/** A roster that is too long has its descriptions shortened, then dropped, before it leaves the prompt. */
const DESCRIPTION_CHARS = [200, 80, 0]

/** The parts that become a guide when they are too long for the prompt. */
const MOVABLE = {
  models: { keys: 'models.tiers', text: chains },
  instructions: {
    keys: 'coordinator.instructions',
    text: ({ coordinator }: Squad): string => coordinator.instructions ?? '',
  },
}

/** What the coordinator has to be told in a host's own terms. */
export interface HostAdvice {
  /** The tools that start a member. */
  spawning: string
  /** When to start Scribe among the others. */
  scribe: string
  /** How a member gets its model. Left out, as the guide for `models.tiers` has it. */
  models?: string
}

/** The files that the coordinator opens when it needs them. */
export function compileGuides(squad: Squad, { host }: Names): CompiledFile[] {
  const guide = (name: string, keys: string, text: string): CompiledFile => ({
    path: `${PATHS.guides}/${name}.md`,
    kind: 'generated',
    keys,
    content: document(squad, text),
  })
  const reviser = squad.hooks.reviewerLockout ? 'a member who neither wrote nor reviewed the work' : 'the author'
  const moved = (['models', 'instructions'] as const).filter(name => MOVABLE[name].text(squad).length > ROOM[name])
  return [
    guide('changing-the-team', 'coordinator.instructions', prompts.teamGuide(squad.configFile, host)),
    guide('recovery', 'coordinator.instructions', prompts.recoveryGuide(reviser)),
    ...moved.map(name => guide(name, MOVABLE[name].keys, MOVABLE[name].text(squad))),
  ]
}

export function coordinatorPrompt(squad: Squad, { spawning, scribe, models }: HostAdvice): string {
  const inlineOrGuide = (name: keyof typeof MOVABLE): string =>
    fit(MOVABLE[name].text(squad), ROOM[name], `Read \`${PATHS.guides}/${name}.md\` before your first task.`)
  return paragraphs(
    `You coordinate the team ${plain(squad.team.name)}. ${prompts.COORDINATOR_ROLE}`,
    section('Project', fit(describeProject(squad), ROOM.project, `See "Project Context" in \`${PATHS.team}\`.`)),
    section('Team memory', prompts.coordinatorMemory(writerFor(squad))),
    section('Roster', fittingRoster(squad)),
    section(
      'Routing',
      prompts.ROUTING_ORDER,
      fit(routingSummary(squad), ROOM.routing, `The rules are long: search \`${PATHS.routing}\` for the task's terms.`),
      fallbackSentence(squad),
    ),
    section('Starting work', prompts.HANDING_OUT, spawning),
    section('Models', models ?? paragraphs(prompts.MODEL_CHOICE, inlineOrGuide('models'))),
    section('After each batch', afterEachBatch(squad, scribe)),
    section('Ceremonies', ceremonies(squad)),
    section('Changing the team', prompts.changingTheTeam(squad.configFile)),
    section('Instructions for this team', inlineOrGuide('instructions')),
  )
}

/** For a host whose coordinator can give each task a model. */
export function modelForEachTask(squad: Squad): string {
  return paragraphs(prompts.MODEL_CHOICE, chains(squad))
}

function fit(text: string, room: number, pointer: string): string {
  return text.length <= room ? text : pointer
}

function writerFor(squad: Squad): string | undefined {
  if (!squad.coordinator.delegateOnly) return undefined
  return findScribe(squad) ? '`scribe`' : 'a member'
}

function fittingRoster(squad: Squad): string {
  for (const chars of DESCRIPTION_CHARS) {
    const text = roster(squad, chars)
    if (text.length <= ROOM.roster) return text
  }
  return `The roster is long: search \`${PATHS.team}\` for a member and its agent, and its charter for its model.`
}

function roster({ agents, humans }: Squad, descriptionChars: number): string {
  const model = ({ model: { preferred, fallback } }: Agent): string =>
    [preferred, ...fallback].map(plain).join(', then ')
  const active = activeAgents({ agents })
  const people = humans.map(({ id, name, role }) => `${plain(name)} (${code(id)}, ${plain(role)})`)
  const described = <T>(cell: T): T[] => (descriptionChars > 0 ? [cell] : [])
  const rows = active.map(agent => [
    code(hostedName(agent)),
    plain(agent.name),
    plain(agent.role),
    model(agent),
    ...described(plain(clip(purposeOf(agent), descriptionChars))),
  ])
  return paragraphs(
    table(['Agent', 'Name', 'Role', 'Model', ...described('Use for')], rows),
    people.length > 0 &&
      `People: ${people.join('; ')}. Never spawn or speak for one: ask the user to take the work to them.`,
  )
}

function chains({ models }: Squad): string {
  return bullets(...MODEL_TIERS.map(tier => `${tier}: ${models.tiers[tier].map(plain).join(', ')}`))
}

function afterEachBatch(squad: Squad, startingScribe: string): string {
  const scribe = findScribe(squad)
  const reviewer = squad.agents.find(({ id }) => id === squad.run.reviewer)
  const verify = verifyEntries(squad).map(({ run, paths }, index) =>
    prompts.verify(code(clip(squad.portableVerify?.[index] ?? run, 500)), paths?.map(code).join(', ')),
  )
  const checks = [prompts.CHECK_EDITS, ...verify].join(' ')
  const review = prompts.review(reviewer && code(hostedName(reviewer)))
  const hasReaders = workers(squad).some(({ tools }) => !allowsTool(tools, 'edit'))
  const filing = scribe
    ? [prompts.callScribe(!isPlainScribe(scribe), startingScribe)]
    : hasReaders
      ? [prompts.WITHOUT_SCRIBE]
      : []
  const steps = [checks, review, ...filing, prompts.REPORT]
  return steps.map((step, index) => `${index + 1}. ${step}`).join('\n')
}

function ceremonies(squad: Squad): string {
  const enabled = squad.ceremonies.filter(ceremony => ceremony.enabled)
  if (enabled.length === 0) return ''
  const list = bullets(...enabled.map(ceremony => `${plain(ceremony.name)}: ${plain(clip(whenHeld(ceremony), 300))}`))
  return paragraphs(
    `When one is asked for or its condition is met, follow \`${PATHS.ceremonies}\`.`,
    fit(list, ROOM.ceremonies, 'That file lists the conditions.'),
  )
}
