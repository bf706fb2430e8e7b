import { MODEL_IDS } from '../../hosts/copilot/facts'
import { isOneOf, scheduleProblem } from '../../model'
import { isData, unique, type Data } from '../../text'
import { startsWith, type ConfigPath, type Finding } from '../problems'
import { translateAgents } from './agents'
import { entriesOf, freeId, listOf, proseOf, type Context, type Entry } from './context'
import { translateRouting } from './routing'

export interface Translation {
  /** In our shape. Keys that mean nothing to us are still in it, for the schema to name. */
  config: Data
  findings: Finding[]
  toWritten(path: ConfigPath): ConfigPath
}

/** Reshapes both kinds of the original's config: `defineSquad`, and the older `{ models, routing, casting }`. */
export function translate(written: Data, root: string, file: string): Translation {
  const findings: Finding[] = []
  const moves: [ConfigPath, ConfigPath][] = []
  const context: Context = {
    root,
    file,
    warn: (path, message, hint) => void findings.push({ path, message, hint, warning: true }),
    moved: (path, from) => void moves.push([path, from]),
  }
  const { version: _version, extends: _presets, root: _home, ...sections } = written
  const { agents, members, instructions } = translateAgents(context, written)
  const { agents: _agents, projectContext, ...team } = isData(written.team) ? written.team : { name: written.team }
  const config = {
    ...sections,
    team: {
      ...team,
      projectContext: proseOf(context, projectContext, ['team', 'projectContext']),
      members: members.length > 0 ? members : undefined,
    },
    agents,
    coordinator: written.coordinator ?? (instructions ? { instructions } : undefined),
    routing: translateRouting(context, written.routing),
    skills: toRecord(context, 'skills', written.skills, translateSkill),
    ceremonies: toRecord(context, 'ceremonies', written.ceremonies, translateCeremony),
    casting: translateCasting(context, written.casting),
    ...translateModels(context, written),
  }
  const toWritten = (path: ConfigPath): ConfigPath => {
    const [to = [], from = []] = moves.find(([prefix]) => startsWith(path, prefix)) ?? []
    return [...from, ...path.slice(to.length)]
  }
  return { config, findings, toWritten }
}

function toRecord(
  context: Context,
  section: string,
  entries: unknown,
  convert: (context: Context, entry: Entry) => Data,
): Data {
  const record: Data = {}
  for (const entry of entriesOf(context, entries, [section])) {
    const id = freeId(entry.name, Object.keys(record), section)
    record[id] = convert(context, entry)
    context.moved([section, id], entry.path)
  }
  return record
}

function translateSkill(context: Context, { name, fields, path }: Entry): Data {
  const content = proseOf(context, fields.content, [...path, 'content'])
  return { ...fields, description: fields.description || name, content }
}

function translateCeremony(context: Context, { name, fields, path }: Entry): Data {
  const { schedule, trigger } = fields
  const participants = listOf(fields.participants).map(seat => (seat === 'all-relevant' ? 'all-involved' : seat))
  // The original ran no schedule, so people wrote "every sprint" there. The coordinator can go by that as a condition.
  const isCondition = typeof schedule === 'string' && Boolean(scheduleProblem(schedule)) && !trigger
  if (isCondition) context.warn([...path, 'schedule'], 'is no cron expression, so it is used as the `trigger`.')
  return {
    name,
    ...fields,
    ...(isCondition && { schedule: undefined, trigger: schedule }),
    participants: participants.length > 0 ? participants : undefined,
    agenda: proseOf(context, fields.agenda, [...path, 'agenda']),
  }
}

function translateCasting({ moved }: Context, casting: unknown): unknown {
  if (!isData(casting)) return casting
  const { universeCapacity, capacity = universeCapacity, allowlistUniverses, ...others } = casting
  if (universeCapacity) moved(['casting', 'capacity'], ['casting', 'universeCapacity'])
  const allowed = listOf(allowlistUniverses).length > 0 ? listOf(allowlistUniverses) : undefined
  return { allowlistUniverses: allowed, ...others, capacity }
}

/** The older kind came from a template, whose ids have gone stale. Pinning a whole team to one would stop it. */
function translateModels({ warn, moved }: Context, { models, defaults }: Data): Data {
  if (!isData(models)) return {}
  const { default: plainDefault, defaultModel = plainDefault, fallbackChains, ...others } = models
  const chains = Object.entries(isData(fallbackChains) ? fallbackChains : {})
  const isListed = (id: unknown): boolean => isOneOf(MODEL_IDS, id)
  const stale = unique([...listOf(defaultModel), ...chains.flatMap(([, chain]) => listOf(chain))]).filter(
    id => !isListed(id),
  )
  if (stale.length > 0)
    warn(['models'], `Copilot no longer lists ${stale.map(String).join(', ')}. Such models are left out.`)
  const tiers = chains
    .map(([tier, chain]) => [tier, listOf(chain).filter(isListed)] as const)
    .filter(([, chain]) => chain.length > 0)
  if (tiers.length > 0) moved(['models', 'tiers'], ['models', 'fallbackChains'])
  return {
    models: { tiers: tiers.length > 0 ? Object.fromEntries(tiers) : undefined, ...others },
    defaults: defaults ?? (isListed(defaultModel) ? { model: defaultModel } : undefined),
  }
}
