import { compileWorkflows } from '../forges/github/workflows'
import { MAX_AGENT_FILE_CHARS } from '../hosts/copilot/facts'
import { compileHooks } from '../hosts/copilot/hooks'
import type { CompiledFile } from '../model/files'
import { PATHS } from '../model/paths'
import type { Squad } from '../model/squad'
import { SquadError } from '../text/errors'
import { cleanText, compareText, count } from '../text/strings'
import { compileAgents } from './agents'
import { compileCasting } from './casting'
import { compileCeremonies } from './ceremonies'
import { compileCoordinator } from './coordinator'
import { compileGitBlocks } from './git'
import { compileRouting } from './routing'
import { compileSeeds } from './seeds'
import { compileSkills } from './skills'
import { compileTeam } from './team'

const TARGETS: ((squad: Squad) => CompiledFile | CompiledFile[])[] = [
  compileTeam,
  compileRouting,
  compileCeremonies,
  compileCasting,
  compileAgents,
  compileCoordinator,
  compileSkills,
  compileSeeds,
  compileGitBlocks,
  compileHooks,
  compileWorkflows,
]

/** Every file of a team. The same team always gives the same bytes. */
export function compileSquad(squad: Squad): CompiledFile[] {
  // Files are compared as they read back, so they are written that way: UTF-8 has no lone surrogates.
  const files = TARGETS.flatMap(target => target(squad)).map(file => ({
    ...file,
    content: cleanText(file.content).replace(/\p{Cs}/gu, '\uFFFD'),
  }))
  const tooLong = files.find(
    ({ path, content }) => path.startsWith(`${PATHS.copilotAgents}/`) && content.length > MAX_AGENT_FILE_CHARS,
  )
  if (tooLong) {
    throw new SquadError(
      `${tooLong.path} would pass GitHub's limit of ${count(MAX_AGENT_FILE_CHARS, 'character')}, even without its charter.`,
      `Shorten the tools, skills or MCP servers in ${tooLong.keys}.`,
    )
  }
  return files.sort((a, b) => compareText(a.path, b.path))
}
