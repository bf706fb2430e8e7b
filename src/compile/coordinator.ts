import { COORDINATOR_NAME } from '../hosts/copilot/facts'
import { describeProject } from '../model/charter'
import type { CompiledFile } from '../model/files'
import { agentFilePath, PATHS } from '../model/paths'
import type { Agent, Squad } from '../model/squad'
import { MODEL_TIERS } from '../model/vocabulary'
import { writeFrontmatter } from '../text/frontmatter'
import { bullets, code, paragraphs, plain, section, table } from '../text/markdown'
import { clip } from '../text/strings'
import { whenHeld } from './ceremonies'
import { document, notice } from './notice'
import * as prompts from './prompts'
import { fallbackSentence, routingSummary } from './routing'

/**
 * The most that each part may take in the prompt, which is paid for on every turn. A longer part is left in a file
 * that the coordinator opens when it needs it. With the fixed text, these stay under GitHub's limit.
 */
const ROOM = { roster: 6000, routing: 6000, project: 1500, ceremonies: 1500, models: 1000, instructions: 8000 }

export function compileCoordinator(squad: Squad): CompiledFile[] {
  const guide = (name: string, keys: string, text: string): CompiledFile => ({
    path: `${PATHS.guides}/${name}.md`,
    kind: 'generated',
    keys,
    content: document(squad, text),
  })
  const guides = [
    guide('changing-the-team', 'coordinator.instructions', prompts.teamGuide(squad.configFile)),
    guide(
      'recovery',
      'coordinator.instructions',
      prompts.recoveryGuide(
        squad.hooks.reviewerLockout ? 'a member who neither wrote nor reviewed the work' : 'the author',
      ),
    ),
  ]
  const inlineOrGuide = (name: 'instructions' | 'models', keys: string, text: string): string => {
    if (text.length <= ROOM[name]) return text
    guides.push(guide(name, keys, text))
    return `Read \`${PATHS.guides}/${name}.md\` before your first task.`
  }

  const frontmatter = writeFrontmatter(
    {
      name: COORDINATOR_NAME,
      description: `Coordinates the team ${squad.team.name}: give it any task, and it hands the work to the right members.`,
      tools: squad.coordinator.delegateOnly ? ['read', 'search', 'agent'] : undefined,
      // A member that spawned the coordinator would start the whole team again.
      'disable-model-invocation': true,
    },
    notice(squad),
  )
  const body = paragraphs(
    `You coordinate the team ${plain(squad.team.name)}. ${prompts.COORDINATOR_ROLE}`,
    section('Project', fit(describeProject(squad), ROOM.project, `See "Project Context" in \`${PATHS.team}\`.`)),
    section(
      'Roster',
      fit(
        roster(squad),
        ROOM.roster,
        `The roster is long: search \`${PATHS.team}\` for a member and its agent, and its charter for its model.`,
      ),
    ),
    section(
      'Routing',
      prompts.ROUTING_ORDER,
      fit(routingSummary(squad), ROOM.routing, `The rules are long: search \`${PATHS.routing}\` for the task's terms.`),
      fallbackSentence(squad),
    ),
    section('Starting work', prompts.SPAWNING),
    section('Models', prompts.MODEL_CHOICE, inlineOrGuide('models', 'models.tiers', chains(squad))),
    section('After each batch', afterEachBatch(squad)),
    section('Ceremonies', ceremonies(squad)),
    section('Changing the team', prompts.changingTheTeam(squad.configFile)),
    section(
      'Instructions for this team',
      inlineOrGuide('instructions', 'coordinator.instructions', squad.coordinator.instructions ?? ''),
    ),
  )
  return [
    {
      path: agentFilePath(COORDINATOR_NAME),
      kind: 'generated',
      keys: 'coordinator.instructions',
      content: `${frontmatter}\n${body}\n`,
    },
    ...guides,
  ]
}

function fit(text: string, room: number, pointer: string): string {
  return text.length <= room ? text : pointer
}

function roster({ agents, humans }: Squad): string {
  const model = ({ model: { preferred, fallback } }: Agent): string =>
    [preferred, ...fallback].map(plain).join(', then ')
  const active = agents.filter(({ status }) => status === 'active')
  const people = humans.map(({ id, name, role }) => `${plain(name)} (${code(id)}, ${plain(role)})`)
  return paragraphs(
    table(
      ['Agent', 'Name', 'Role', 'Model'],
      active.map(agent => [code(agent.copilotName), plain(agent.name), plain(agent.role), model(agent)]),
    ),
    people.length > 0 &&
      `People: ${people.join('; ')}. Never spawn or speak for one: ask the user to take the work to them.`,
  )
}

function chains({ models }: Squad): string {
  return bullets(...MODEL_TIERS.map(tier => `${tier}: ${models.tiers[tier].map(plain).join(', ')}`))
}

function afterEachBatch(squad: Squad): string {
  const hasScribe = squad.agents.some(({ id, status }) => id === 'scribe' && status === 'active')
  const reviewer = squad.agents.find(({ id }) => id === squad.run.reviewer)
  const checks = squad.run.verify
    ? `${prompts.CHECK_EDITS} ${prompts.verify(code(clip(squad.run.verify, 500)))}`
    : prompts.CHECK_EDITS
  const steps = [
    checks,
    prompts.review(reviewer ? code(reviewer.copilotName) : 'a member who knows the area'),
    ...(hasScribe ? [prompts.CALL_SCRIBE] : []),
    prompts.REPORT,
  ]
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
