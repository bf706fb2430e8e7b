import { realpathSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { ancestors, isFile, isFolder, isInside, readText } from '../../io/files'
import { findGitRoot } from '../../io/git'
import { PATHS } from '../../model'
import { SquadError } from '../../text'
import { importsOriginal, INDEX_CONFIG, markdownTeamIn, refuseMarkdownTeam } from '../dialect/detect'

export const CONFIG_FILE = 'squad.config.ts'

const CONFIG_FILES = ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map(extension => `squad.config.${extension}`)

export interface FindOptions {
  /** Where to start looking. @default the working directory */
  cwd?: string
  /** The config file, from `cwd`. @default the nearest `squad.config.*` */
  config?: string
}

export interface Location {
  /** The folder that holds `.squad`. */
  root: string
  file: string
}

export function findConfig(options: FindOptions): Location {
  const cwd = startFolder(options)
  if (options.config !== undefined) {
    const named = resolve(cwd, options.config)
    if (!isFile(named))
      throw new SquadError(`There is no config file at ${named}.`, 'Check the path given to --config.')
    const file = join(realpathSync(dirname(named)), basename(named))
    // A config with another name can lie anywhere in the project that it describes.
    return { root: CONFIG_FILES.includes(basename(file)) ? dirname(file) : findRoot(cwd), file }
  }
  const root = findRoot(cwd)
  const file = configIn(root)
  if (!file) refuseMarkdownTeam(root)
  if (!file)
    throw new SquadError(
      `There is no ${CONFIG_FILE} in ${cwd} or above it in the repository.`,
      'Run `squad init` to create one.',
    )
  return { root, file }
}

export function startFolder({ cwd = '.' }: FindOptions): string {
  if (!isFolder(cwd)) throw new SquadError(`There is no folder ${resolve(cwd)}.`, 'Check the path given to --cwd.')
  return realpathSync(cwd)
}

/** The nearest folder with a team, without leaving the checkout. With none, the top of the checkout. */
export function findRoot(cwd: string): string {
  const hasTeam = (folder: string): boolean =>
    configIn(folder) !== undefined || isFile(join(folder, PATHS.team)) || markdownTeamIn(folder) !== undefined
  // Asking git takes time, which the usual case can save.
  if (hasTeam(cwd)) return cwd
  const top = findGitRoot(cwd)
  return ancestors(cwd).find(folder => (!top || isInside(top, folder)) && hasTeam(folder)) ?? top ?? cwd
}

export function configIn(folder: string): string | undefined {
  const [first, ...others] = configsIn(folder)
  // The original took the TypeScript, so its users have the compiler's output lying beside that.
  const isCompiled = (name: string): boolean =>
    importsOriginal(join(folder, CONFIG_FILE)) &&
    name.endsWith('js') &&
    !readText(join(folder, name))?.includes('squadkit')
  if (first && !others.every(isCompiled)) {
    throw new SquadError(
      `${folder} has both ${[first, ...others].join(' and ')}.`,
      'Remove one, or choose one with --config.',
    )
  }
  if (first) return join(folder, first)
  return importsOriginal(join(folder, INDEX_CONFIG)) ? join(folder, INDEX_CONFIG) : undefined
}

export function configsIn(folder: string): string[] {
  return CONFIG_FILES.filter(name => isFile(join(folder, name)))
}
