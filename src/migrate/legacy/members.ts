import { freeId } from '../../config/dialect/context'
import { idFault } from '../../config/ids'
import { LIMITS } from '../../config/limits'
import type { AgentConfig } from '../../config/sections/agents'
import type { HumanConfig } from '../../config/sections/humans'
import { BUILT_IN_IDS, isBuiltIn, memberKey, PARTICIPANT_GROUPS, SCRIBE_TOOLS, type Registry } from '../../model'
import { clip, paragraphs, some, titleCase } from '../../text'
import type { Report } from '../notes'
import { modelIn, readCharter, type Charter } from './charter'
import { leftOver } from './markdown'
import type { Seat } from './roster'
import { foldersIn, openFile, type Tree } from './tree'

export interface Members {
  agents: Record<string, AgentConfig>
  humans: Record<string, HumanConfig>
  /** Each agent's id, by the folder that it had. */
  folders: Map<string, string>
  /** Each agent's id, by its id in the old config. */
  aliases: Map<string, string>
  /** The coordinator's own charter, if it had one. */
  instructions?: string
}

export interface Sources {
  tree: Tree
  seats: readonly Seat[]
  /** The agents of the old config. */
  configured: Readonly<Record<string, AgentConfig>>
  registry: Registry
}

/** One agent, as each of the three places knows it. */
interface Candidate {
  names: string[]
  seat?: Seat
  folder?: string
  config?: AgentConfig
  configId?: string
}

/** The roster, the agents' folders and the old config may each have members that the others lack. All are kept. */
export function gatherMembers({ tree, seats, configured, registry }: Sources, report: Report): Members {
  const folders = foldersIn(tree, 'agents').filter(folder => !/^[._]/.test(folder))
  const charters = new Map(folders.map(folder => [folder, charterIn(tree, folder)]))
  const agentSeats = seats.filter(({ human }) => !human)
  const candidates = seatCandidates(agentSeats, charters, registry)
  const known = (...names: (string | undefined)[]): Candidate | undefined =>
    candidates.find(candidate => names.some(name => candidate.names.some(other => isSame(name, other))))
  const members: Members = { agents: {}, humans: {}, folders: new Map(), aliases: new Map() }

  for (const [folder, charter] of charters) {
    if (candidates.some(candidate => candidate.folder === folder)) continue
    const isConfigured = Object.keys(configured).some(id => isSame(id, folder))
    if (/^(?:coordinator|squad)$/i.test(folder) && !isConfigured)
      members.instructions = paragraphs(members.instructions, charter?.text)
    else if (/^@?copilot$/i.test(folder) || seats.some(({ human, name }) => human && isSame(name, folder)))
      report(`${tree.folder}/agents/${folder}`, 'It is not the folder of an agent of this team, so it stays as it is.')
    else if (charter || isConfigured || isBuiltIn(folder.toLowerCase())) candidates.push({ names: [folder], folder })
    else if (!seats.some(({ name }) => isSame(name, folder)))
      report(
        `${tree.folder}/agents/${folder}`,
        'It has no charter and is not on the roster, so it stays as memory only.',
      )
  }
  for (const [id, config] of Object.entries(configured)) {
    const candidate = known(id) ?? known(config.name) ?? known(registry.find(entry => isSame(entry.id, id))?.name)
    if (candidate && !candidate.config) Object.assign(candidate, { config, configId: id })
    else candidates.push({ names: [id], config, configId: id })
  }

  const alumni = foldersIn(tree, 'agents/_alumni')
  const usable = candidates.flatMap(({ folder }) => (folder && !idFault(folder) ? [folder] : []))
  for (const candidate of candidates) {
    const id = idOf(candidate, Object.keys(members.agents), usable)
    const charter = candidate.folder
      ? charters.get(candidate.folder)
      : candidate.seat && charterIn(tree, `_alumni/${candidate.seat.folder ?? id}`)
    const entry = registry.find(other => isSame(other.id, id))
    const hasLeft =
      !candidate.seat &&
      (entry?.status === 'retired' || (!candidate.folder && alumni.some(folder => isSame(folder, id))))
    const castAs = (known(entry?.name) ?? candidate) === candidate ? entry?.name : undefined
    members.agents[id] = toAgent(id, candidate, charter, castAs, hasLeft)
    if (candidate.configId) members.aliases.set(candidate.configId, id)
    if (candidate.folder) members.folders.set(candidate.folder, id)
    if (charter?.unreadModel)
      report(`agents.${id}.model`, 'Its charter names models but no single preferred one, so none is pinned.')
  }
  reportDisagreements(candidates, Object.entries(members.agents), seats.length > 0, report)

  for (const { name, role = 'Team member', github } of seats.filter(({ human }) => human)) {
    if (Object.values(members.humans).some(other => other.name === name)) continue
    members.humans[
      freeId(name, [...RESERVED, ...Object.keys(members.agents), ...Object.keys(members.humans)], 'person')
    ] = { name, role: clip(role, LIMITS.lineChars), github }
  }
  return members
}

const RESERVED = [...BUILT_IN_IDS, ...PARTICIPANT_GROUPS]

function charterIn(tree: Tree, folder: string): Charter | undefined {
  const file = openFile(tree, `agents/${folder}/charter.md`)
  return file && readCharter(file.text)
}

function seatCandidates(
  seats: readonly Seat[],
  charters: ReadonlyMap<string, Charter | undefined>,
  registry: Registry,
): Candidate[] {
  const candidates: Candidate[] = []
  for (const seat of seats) {
    const twin = candidates.find(
      other => isSame(other.seat?.name, seat.name) && (!seat.folder || seat.folder === other.folder),
    )
    if (twin?.seat) {
      const extras = [twin.seat.extra, seat.role !== twin.seat.role && seat.role, seat.extra]
      twin.seat = { ...twin.seat, extra: extras.filter(Boolean).join('; ') || undefined }
      continue
    }
    const free = [...charters.keys()].filter(folder => !candidates.some(other => other.folder === folder))
    const unclaimed = free.filter(folder => !seats.some(other => isSame(other.name, folder) || other.folder === folder))
    const castAs = registry.find(({ name }) => isSame(name, seat.name))?.id
    const folder =
      free.find(name => name === seat.folder) ??
      free.find(name => isSame(name, seat.folder)) ??
      free.find(name => isSame(name, seat.name)) ??
      unclaimed.find(
        name =>
          isSame(name, castAs) || isSame(charters.get(name)?.name, seat.name) || isSame(name, seat.name.split(' ')[0]),
      )
    candidates.push({ names: [seat.name, folder ?? seat.folder ?? seat.name], seat, folder })
  }
  return candidates
}

/** An agent keeps its folder, and so its history, wherever the folder's name can be an id. */
function idOf({ names, folder }: Candidate, taken: readonly string[], folders: readonly string[]): string {
  const name = folder ?? names.at(-1) ?? ''
  const isFree = (id: string): boolean => !taken.some(other => other.toLowerCase() === id.toLowerCase())
  if (['scribe', 'ralph'].includes(memberKey(name)) && isFree(memberKey(name))) return memberKey(name)
  if (folder && folders.includes(folder) && isFree(folder) && !RESERVED.some(word => word === folder.toLowerCase()))
    return folder
  return freeId(name, [...RESERVED, ...taken, ...folders], 'agent')
}

/** Where the Markdown and the config differ, the Markdown wins: it is what the agents were reading. */
function toAgent(
  id: string,
  { seat, folder, config = {} }: Candidate,
  charter: Charter | undefined,
  castAs: string | undefined,
  hasLeft: boolean,
): AgentConfig {
  const { name: configName, role: configRole, capabilities, ...others } = config
  const section = charter ? undefined : seat?.section && leftOver(seat.section)
  if (section) for (const block of seat?.section ?? []) block.used = true
  const written = charter?.text ?? section
  const configText = config.charter as string | undefined
  const text = paragraphs(written, !squeeze(written).includes(squeeze(configText)) && configText)
  const role = seat?.role ?? charter?.role ?? configRole
  const status = hasLeft ? 'retired' : (seat?.status ?? config.status)
  const name =
    seat?.name ??
    castAs ??
    (isSame(charter?.name, folder) ? charter?.name : undefined) ??
    (configName === id ? undefined : configName) ??
    titleCase(id)
  const model = charter?.model ?? modelIn(seat?.model)
  const isStock = isBuiltIn(id) && (!role || /^(?:session logger|work monitor|scribe|ralph)$/i.test(role))
  return {
    name: isBuiltIn(id) && isSame(name, id) ? undefined : clip(name, LIMITS.lineChars),
    role: isStock ? undefined : clip(role ?? titleCase(id), LIMITS.lineChars),
    ...(id === 'scribe' && text && !config.skills && !config.mcpServers && { tools: [...SCRIBE_TOOLS] }),
    ...others,
    description: [config.description, seat?.extra].filter(Boolean).join(' ') || undefined,
    charter: text || undefined,
    capabilities: capabilities?.every(item => text.includes(typeof item === 'string' ? item : item.name))
      ? undefined
      : capabilities,
    model: model && preferredOf(model) !== preferredOf(config.model) ? model : config.model,
    reasoningEffort: charter?.reasoningEffort ?? config.reasoningEffort,
    status: status === 'active' ? undefined : status,
  }
}

function reportDisagreements(
  candidates: readonly Candidate[],
  agents: readonly [string, AgentConfig][],
  hasRoster: boolean,
  report: Report,
): void {
  const hasConfig = candidates.some(({ config }) => config)
  const tell = (test: (candidate: Candidate, agent: AgentConfig) => unknown, message: string): void => {
    const names = agents.flatMap(([id, agent], index) =>
      !isBuiltIn(id) && test(candidates[index] ?? { names: [] }, agent) ? (agent.name ?? id) : [],
    )
    if (names.length > 0) report('agents', `${some(names, 30)}: ${message}`)
  }
  tell(
    ({ seat, folder }, { status }) => hasRoster && !seat && folder && status !== 'retired',
    "not on the roster, but found in an agent's folder, and kept. For anyone who has left, set `status: 'retired'`.",
  )
  tell(
    ({ seat, folder }, { status }) => hasRoster && !seat && !folder && status !== 'retired',
    'not on the roster, but in the old config, and kept.',
  )
  tell(
    ({ seat, config }, { status }) => !seat && status === 'retired' && config?.status !== 'retired',
    'not on the roster, and among the alumni or retired in the registry, so kept as retired.',
  )
  tell(({ seat, config }) => hasConfig && seat && !config, 'on the roster but not in the old config, and kept.')
  tell(
    ({ seat, config }) => seat?.role && config?.role && !isSame(seat.role, config.role),
    "the roster and the old config give different roles. The roster's is kept.",
  )
  tell(
    ({ config }, { model }) => config?.model && model !== config.model,
    "the charter and the old config give different models. The charter's is kept.",
  )
}

export function preferredOf(model: AgentConfig['model']): string | undefined {
  return typeof model === 'object' ? model.preferred : model
}

/** `Tony Stark`, `tony-stark` and `TonyStark` are one agent. */
export function isSame(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && memberKey(a).replaceAll('-', '') === memberKey(b).replaceAll('-', '')
}

function squeeze(text: string = ''): string {
  return text.replace(/\s+/g, '')
}
