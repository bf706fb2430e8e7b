import { join } from 'node:path'
import { findConfig, type FindOptions } from '../config/load/find'
import { isInside, readIfFile, relativePath } from '../io/files'
import type { CompiledFile } from '../model'
import { saysTheSame } from '../output/wording'
import type { Team } from '../runtime/ports'
import { compileSquad, layoutOf } from '../targets'
import type { SquadError } from '../text'
import { filesToTrack, trackInputs, type Inputs } from './inputs'
import type { Project } from './load'
import { RELOAD_LIMIT, runInThread } from './thread'

export type LoadedTeam = Project & Team

export type TeamResult = { tracked: string[]; watch: Inputs } & ({ team: LoadedTeam } | { error: SquadError })

/** The team as the config has it right now, compiled in memory, with a way to tell when that changes. */
export async function loadTeam({ cwd, config }: FindOptions, earlier: readonly string[] = []): Promise<TeamResult> {
  const { root, file } = findConfig({ cwd, config })
  const startedAt = Date.now()
  const result = await runInThread('load', { cwd, config }, earlier.length > 0 ? RELOAD_LIMIT : undefined)
  const tracked = filesToTrack(result, [file, ...earlier])
  const watch = trackInputs(tracked, startedAt, path => path === root)
  if ('error' in result) return { tracked, watch, error: result.error }
  const inputs = tracked
    .filter(path => isInside(root, path))
    .map(path => relativePath(root, path))
    .filter(path => !/(?:^|\/)(?:node_modules\/|package\.json$)/.test(path))
  const files = compileSquad(result.value.squad).map(compiled => asFormatted(root, compiled))
  return { tracked, watch, team: { ...result.value, files, inputs, layout: layoutOf(result.value.squad) } }
}

/** The team is laid over each worktree. In build's own layout, it would fail a `verify` that checks the format. */
function asFormatted(root: string, file: CompiledFile): CompiledFile {
  const text = readIfFile(join(root, file.path))
  return text !== undefined && saysTheSame(file.path, text, file.content) ? { ...file, content: text } : file
}
