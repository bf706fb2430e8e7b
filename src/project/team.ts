import { findConfig, type FindOptions } from '../config/load/find'
import { isInside, relativePath } from '../io/files'
import type { Team } from '../runtime/ports'
import { compileSquad, LAYOUT } from '../targets'
import type { SquadError } from '../text'
import { filesToTrack, trackInputs, type Inputs } from './inputs'
import type { Project } from './load'
import { runInThread } from './thread'

export type LoadedTeam = Project & Team

export type TeamResult = { tracked: string[]; watch: Inputs } & ({ team: LoadedTeam } | { error: SquadError })

/** The team as the config has it right now, compiled in memory, with a way to tell when that changes. */
export async function loadTeam({ cwd, config }: FindOptions, earlier: readonly string[] = []): Promise<TeamResult> {
  const { root, file } = findConfig({ cwd, config })
  const startedAt = Date.now()
  const result = await runInThread('load', { cwd, config })
  const tracked = filesToTrack(result, [file, ...earlier])
  const watch = trackInputs(tracked, startedAt, path => path === root)
  if ('error' in result) return { tracked, watch, error: result.error }
  const inputs = tracked
    .filter(path => isInside(root, path))
    .map(path => relativePath(root, path))
    .filter(path => !/(?:^|\/)(?:node_modules\/|package\.json$)/.test(path))
  return { tracked, watch, team: { ...result.value, files: compileSquad(result.value.squad), inputs, layout: LAYOUT } }
}
