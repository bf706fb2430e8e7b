import { OLD_FOLDER } from '../../config/dialect/detect'
import { salvage } from '../../config/dialect/salvage'
import { formatPath } from '../../config/problems'
import type { LayerConfig } from '../../config/schema'
import type { CeremonyConfig } from '../../config/sections/ceremonies'
import type { RoutingConfig, RuleConfig } from '../../config/sections/routing'
import { MODEL_IDS } from '../../hosts/copilot/facts'
import { HOSTS } from '../../hosts/list'
import { isBuiltIn, isModelId, isOneOf, memberKey, PATHS, type Registry } from '../../model'
import { given, paragraphs, some, SquadError, unique, type Data } from '../../text'
import { avoidClashes, type Surroundings } from '../clashes'
import type { Report } from '../notes'
import { alignRegistry, readRegistry, reportCastingKeys, toCasting } from './casting'
import { readCeremonies } from './ceremonies'
import { leftOver, readBlocks, takeTitle } from './markdown'
import { gatherMembers, preferredOf, type Members } from './members'
import { assignPaths, longerPhrasesFirst } from './precedence'
import { createFinder, type Finder } from './references'
import { readRoster, type Roster } from './roster'
import { readRoutes, tableOf } from './routing'
import { applySettings, hostsOf } from './settings'
import { foldersIn, openFile, openJson, type Tree } from './tree'

export interface Conversion {
  /** Valid, with its prose as text. */
  config: LayerConfig
  registry: Registry
  /** Each agent's id, by the folder that it had. */
  folders: Map<string, string>
}

/** One config from a tree of the original's and its old config. Writes nothing. */
export function convertTeam(tree: Tree, old: LayerConfig, surroundings: Surroundings, report: Report): Conversion {
  const roster = readRoster(openFile(tree, 'team.md'), foldersIn(tree, 'agents'), report)
  const registry = readRegistry(tree)
  if (!surroundings.isBuilt) reportCastingKeys(tree, report)
  const inOrder = unique([...(old.team?.members ?? []), ...Object.keys(old.agents ?? {})]).map(id => [
    id,
    old.agents?.[id],
  ])
  const members = gatherMembers(
    { tree, seats: roster.seats, configured: Object.fromEntries(inOrder), registry },
    report,
  )
  if (Object.keys(members.agents).every(isBuiltIn)) {
    throw new SquadError(
      `There is no agent to bring over: ${tree.folder}/team.md lists none, and ${tree.folder}/agents has no charter.`,
      'List the members in a table with the columns Name and Role. For a new team, move that folder away and run `squad init`.',
    )
  }
  const { agents } = members
  const humans = { ...members.humans, ...old.humans }
  const find = createFinder(members)
  const aligned = alignRegistry(registry, agents, report)
  const defaults = applySettings(tree, agents, find, report)
  const ceremonyFile = openFile(tree, 'ceremonies.md')
  const { ceremonies, rest } = readCeremonies(ceremonyFile, find, report)
  const isRestated = ceremonyFile?.generated && Object.keys(old.ceremonies ?? {}).length > 0
  const known = { members, find, rest: isRestated ? '' : rest }
  const routing = convertRouting(tree, roster, old.routing ?? {}, known, report)
  const name = old.team?.name ?? roster.name ?? surroundings.name

  const draft = {
    ...old,
    hosts: hostsOf(tree),
    team: {
      name,
      description: old.team?.description ?? (roster.description === name ? undefined : roster.description),
      projectContext: projectContext(roster, old, agents),
    },
    defaults: { ...old.defaults, ...defaults },
    coordinator: {
      ...old.coordinator,
      instructions:
        paragraphs(old.coordinator?.instructions as string, roster.instructions, members.instructions) || undefined,
    },
    agents: Object.fromEntries(Object.entries(agents).filter(([, agent]) => Object.values(agent).some(Boolean))),
    humans,
    routing,
    ceremonies: uniteCeremonies(
      withIds(old.ceremonies as Record<string, CeremonyConfig>, members),
      ceremonies,
      ceremonyFile?.generated,
    ),
    casting: toCasting(
      surroundings.isBuilt ? undefined : openJson(tree, 'casting/policy.json'),
      old.casting,
      aligned.filter(({ id }) => Object.hasOwn(agents, id) && agents[id]?.status !== 'retired'),
      report,
    ),
  }
  const { config, findings } = salvage(avoidClashes(draft, surroundings, report) as Data)
  for (const { path, message } of findings) report(formatPath(path), message)
  reportStaleModels(config, report)
  reportOldTools(config, report)
  return { config, registry: aligned, folders: members.folders }
}

function projectContext(roster: Roster, old: LayerConfig, agents: Members['agents']): string | undefined {
  const written = roster.context()
  const configured = (old.team?.projectContext as string | undefined)?.split('\n') ?? []
  const missing = configured.filter(line => !written.includes(line.trim()))
  // Charters are kept word for word, the paths in them too.
  const namesOldFolder = [written, ...Object.values(agents).map(({ charter }) => String(charter))].some(text =>
    text.includes(`${OLD_FOLDER}/`),
  )
  return (
    paragraphs(
      old.team?.description !== undefined && roster.description !== old.team.description && roster.description,
      missing.length > 0 &&
        configured
          .filter(line => !line.trim() || missing.includes(line))
          .join('\n')
          .trim(),
      written,
      namesOldFolder &&
        `The team's files are in \`${PATHS.squad}/\`. Read that wherever a charter says \`${OLD_FOLDER}/\`.`,
    ) || undefined
  )
}

function convertRouting(
  tree: Tree,
  roster: Roster,
  old: RoutingConfig,
  { members, find, rest }: { members: Members; find: Finder; rest: string },
  report: Report,
): RoutingConfig {
  const file = openFile(tree, 'routing.md')
  const blocks = readBlocks(file?.text ?? '')
  takeTitle(blocks)
  const lists = [...tree.files.keys()]
    .filter(name => /^[\w-]*routing[\w-]*\.json$/i.test(name))
    .map(name => ({ path: `${tree.folder}/${name}`, blocks: tableOf(openJson(tree, name)) }))
  const sources = [
    { path: file?.path ?? '', blocks },
    ...lists,
    { path: `${tree.folder}/team.md`, blocks: roster.routingBlocks },
  ]
  const routes = readRoutes(sources, find, report)
  for (const { path } of lists.filter(list => list.blocks[0]?.rows.some(({ used }) => used)))
    report(path, 'Its routes are in the config now. squadkit does not read this file.')

  const toId = (reference: string): string => find(reference).ids[0] ?? reference
  const configured = (old.rules ?? []).map((rule): RuleConfig => ({ ...rule, agents: rule.agents?.map(toId) }))
  const key = ({ pattern, labels, paths, agents }: RuleConfig): string =>
    [pattern, labels, paths, agents]
      .map(part => String(part ?? ''))
      .join('\n')
      .toLowerCase()
  // Rules that were built from the config come back without their priority and tier, so the config's stand for them.
  const written = routes.rules.map(rule => configured.find(other => key(other) === key(rule)) ?? rule)
  const ordered = longerPhrasesFirst(written, rule => configured.includes(rule) || Boolean(rule.labels ?? rule.paths))
  const rules = [...ordered, ...configured, ...assignPaths(routes.paths, members.agents)]
  const defaultAgent = old.defaultAgent ? toId(old.defaultAgent) : routes.defaultAgent
  return {
    ...old,
    rules: rules.filter((rule, index) => rules.findIndex(other => key(other) === key(rule)) === index),
    defaultAgent,
    fallback: old.fallback ?? (defaultAgent ? undefined : 'best-fit'),
    notes: paragraphs(old.notes as string, leftOver(blocks), leftOver(roster.routingBlocks), rest) || undefined,
  }
}

/** The old config may know an agent by its role, where the Markdown has its name. */
function withIds(
  ceremonies: Record<string, CeremonyConfig> = {},
  { aliases }: Members,
): Record<string, CeremonyConfig> {
  const toId = (reference: string): string => aliases.get(memberKey(reference)) ?? reference
  return Object.fromEntries(
    Object.entries(ceremonies).map(([id, { facilitator, participants, ...others }]) => [
      id,
      {
        ...others,
        facilitator: facilitator && toId(facilitator),
        participants: typeof participants === 'object' ? participants.map(toId) : participants,
      },
    ]),
  )
}

/** Markdown that was built from the config says less than the config does. Markdown that people wrote comes first. */
function uniteCeremonies(
  configured: Record<string, CeremonyConfig>,
  written: Record<string, CeremonyConfig>,
  isGenerated?: boolean,
): Record<string, CeremonyConfig> {
  const ids = unique([...Object.keys(written), ...Object.keys(configured)])
  return Object.fromEntries(
    ids.map(id => [
      id,
      isGenerated && configured[id] ? configured[id] : { ...configured[id], ...given(written[id] ?? {}) },
    ]),
  )
}

function reportOldTools({ agents = {} }: LayerConfig, report: Report): void {
  const users = Object.entries(agents).flatMap(([id, agent]) =>
    agent && /\bsquad_(?:state|decide)|\bsquad\.mjs/.test(String(agent.charter)) ? id : [],
  )
  if (users.length > 0)
    report(
      'agents',
      `The charters of ${some(users, 30)} name the original's \`squad_state\` tools or its launcher. Agents here use the files in ${PATHS.squad}, so take those lines out.`,
    )
}

function reportStaleModels({ agents = {}, defaults, hosts = [] }: LayerConfig, report: Report): void {
  const pins = [
    ...Object.entries(agents).map(([id, agent]) => [id, agent ? agent.model : undefined] as const),
    ['defaults', defaults?.model] as const,
  ]
  for (const model of unique(pins.flatMap(([, pin]) => preferredOf(pin) ?? []))) {
    if (!isModelId(model) || isOneOf(MODEL_IDS, model)) continue
    if (hosts.some(id => id !== 'copilot' && HOSTS[id].models.has(model))) continue
    const users = pins.filter(([, pin]) => preferredOf(pin) === model).map(([id]) => id)
    report(
      'model',
      `Copilot lists no model "${model}", which is set for ${some(users)}. Choose a current id, or a tier such as 'premium'.`,
    )
  }
}
