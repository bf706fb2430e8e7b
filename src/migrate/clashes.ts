import { basename, join } from 'node:path'
import { freeId } from '../config/dialect/context'
import { hasOurManifest, isBuiltBySquadkit, ORIGINAL_NOTICE } from '../config/dialect/detect'
import { isSameSkill } from '../config/dialect/outputs'
import type { LayerConfig } from '../config/schema'
import type { AgentConfig } from '../config/sections/agents'
import { RESERVED_AGENT_NAMES } from '../hosts/copilot/facts'
import { DEFAULT_HOST, HOSTS } from '../hosts/list'
import { listFolder, readIfFile } from '../io/files'
import { isOneOf, PATHS, skillPath, type HostId } from '../model'
import { readFrontmatter, textField, unique } from '../text'
import { isManaged } from './legacy/other-hosts'
import type { Report } from './notes'

/** What the project has already, which a migrated team has to fit around. */
export interface Surroundings {
  /** For a team that has no name. */
  name: string
  /** squadkit built the tree, so its casting policy says nothing that the config does not. */
  isBuilt: boolean
  /** The hosts' agents that people wrote: each one's file, by its name in lower case. */
  agentFiles: Map<string, string>
  /** The file of a skill with this id that no build wrote from `content`. */
  skillFile(id: string, content: string): string | undefined
}

export function lookAround(root: string, teamFolder: string = PATHS.squad, ids: readonly HostId[] = []): Surroundings {
  const hosts = unique([DEFAULT_HOST, ...ids.map(id => HOSTS[id])])
  const byHand = (path: string): string | undefined => {
    const text = readIfFile(join(root, path))
    return text === undefined || isBuiltBySquadkit(text) || ORIGINAL_NOTICE.test(text) || isManaged(path, text)
      ? undefined
      : text
  }
  const agentFiles = hosts
    .flatMap(({ agentsFolder }) => listFolder(join(root, agentsFolder)).map(({ name }) => `${agentsFolder}/${name}`))
    .filter(path => /\.(?:md|toml)$/i.test(path))
    .flatMap(path => {
      const text = byHand(path)
      const names =
        text === undefined
          ? []
          : [basename(path).replace(/(?:\.agent)?\.\w+$/i, ''), textField(readFrontmatter(text).data.name) ?? '']
      return names.map(agent => [agent.toLowerCase(), path] as const)
    })
  return {
    name: basename(root) || 'Squad',
    isBuilt: hasOurManifest(root),
    agentFiles: new Map(agentFiles),
    skillFile: (id, content) =>
      [`${teamFolder}/skills`, ...hosts.flatMap(({ skillFolders }) => skillFolders)]
        .map(folder => skillPath(id, folder))
        .find(path => {
          const text = byHand(path)
          return text !== undefined && (path.startsWith(teamFolder) || !isSameSkill(text, content))
        }),
  }
}

/** Gives another name to each agent and skill whose generated file would replace one that a person or an agent wrote. */
export function avoidClashes(
  config: LayerConfig,
  { agentFiles, skillFile }: Surroundings,
  report: Report,
): LayerConfig {
  const agents = { ...config.agents } as Record<string, AgentConfig>
  const ids = [...new Set([...Object.keys(agents), 'scribe', 'ralph'])]
  const taken = [...ids, ...agentFiles.keys()]
  for (const id of ids) {
    const wanted = agents[id]?.copilotName ?? id
    const isReserved = isOneOf(RESERVED_AGENT_NAMES, wanted.toLowerCase())
    const file = agentFiles.get(wanted.toLowerCase())
    if (!isReserved && (!file || agents[id]?.status)) continue
    const copilotName = freeId(isReserved ? `${id}-agent` : `squad-${id}`, taken, 'agent')
    taken.push(copilotName)
    agents[id] = { ...agents[id], copilotName }
    report(
      `agents.${id}`,
      `${isReserved ? `The name "${wanted}" is taken in Copilot` : `${file} is not squadkit's and stays`}, so hosts know this agent as "${copilotName}".`,
    )
  }

  const skills = Object.entries(config.skills ?? {}).map(([id, skill]) => {
    const file = skillFile(id, skill ? String(skill.content) : '')
    const other = file ? freeId(`${id}-config`, Object.keys(config.skills ?? {}), 'skill') : id
    if (file)
      report(
        `skills.${other}`,
        `${file} stays as it is, so the old config's skill "${id}" has this id now. Delete one if they say the same.`,
      )
    return [other, skill]
  })
  return { ...config, agents, skills: Object.fromEntries(skills) }
}
