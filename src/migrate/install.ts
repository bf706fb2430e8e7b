import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { findingsOf } from '../config/checks'
import { faultsOf, standAlone } from '../config/dialect/salvage'
import { CONFIG_FILE } from '../config/load/find'
import { formatPath } from '../config/problems'
import { resolveSquad } from '../config/resolve'
import { layerSchema, type LayerConfig } from '../config/schema'
import { isFile, readBytes, readText } from '../io/files'
import { PATHS, type Registry, type Squad } from '../model'
import { formatManifest, hashText, parseManifest, type Entries } from '../output/manifest'
import { placePart } from '../output/part'
import { buildProject } from '../project/build'
import { compileSquad, isSharedPath } from '../targets'
import { orUndefined, some, SquadError } from '../text'
import { writeConfig } from './config-source'
import type { Note, Report } from './notes'
import { takeSteps, type Edits, type Step } from './transaction'

/** What a migration or an import did, or would do. */
export interface Outcome {
  root: string
  squad: Squad
  written: boolean
  changes: Pick<Step, 'path' | 'action'>[]
  notes: Note[]
  backup?: string
}

export interface Team {
  config: LayerConfig
  registry: Registry
  /** Memory to write, and old files to remove. */
  edits: Edits
}

export interface Installation {
  squad: Squad
  edits: Edits
  /** The paths that build owns from now on. */
  generated: string[]
}

/** The original's own lines in .gitignore: for the inbox, and its block for the logs that it kept on a branch. */
const IGNORES_MEMORY =
  /(?<=^|^\xEF\xBB\xBF)(?:\/?\.squad\/decisions\/inbox(?:\/\*{0,2})?[ \t]*|# Squad: state owned by .*(?:\r?\n\.squad\/.*)*\r?\n# \/Squad: state owned by .*)(?:\r?\n|$)/gm

/**
 * Every file of a built team, from a config whose prose is text. The order is safe to interrupt: first what is new,
 * then the config, then what build can write again, and last what goes.
 */
export function planTeam(
  root: string,
  team: Team,
  { overwrite, report }: { overwrite?: boolean; report: Report },
): Installation {
  ensureValid(team.config)
  const source = writeConfig(
    team.config,
    (path, text) =>
      !existsSync(join(root, path)) || (isFile(join(root, path)) && (overwrite || readText(join(root, path)) === text)),
  )
  const config = standAlone(source.config)
  const { squad } = resolveSquad({ config, configFile: CONFIG_FILE, registry: team.registry, routingIncomplete: false })
  const files = compileSquad(squad)
  const owned = files.filter(({ kind }) => kind !== 'seed')

  const manifest = new Map(owned.map(({ path, content }) => [path, hashText(content)]))

  // That of a team which this one replaces. The original has a file of the same name.
  const earlier = orUndefined(() => parseManifest(readText(join(root, PATHS.manifest)) ?? ''))
  const entriesIn = (path: string): Entries[] => [earlier?.get(path)?.entries ?? []].flat()

  const edits: Edits = new Map([...team.edits].filter(([, content]) => content))
  const write = (path: string, text: string, encoding: BufferEncoding = 'utf8'): void =>
    void edits.set(path, { bytes: Buffer.from(text, encoding) })
  for (const [path, text] of source.files) write(path, text)
  for (const { path, kind, content } of files) {
    if (kind === 'generated') write(path, content)
    else if (kind === 'seed' && !edits.has(path) && (team.edits.has(path) || !existsSync(join(root, path))))
      write(path, content)
    else if (kind === 'block') {
      const bytes = team.edits.has(path) ? team.edits.get(path)?.bytes : readBytes(join(root, path))
      const before = bytes?.toString('latin1')
      const kept = path === '.gitignore' ? before?.replace(IGNORES_MEMORY, '') : before
      if (kept !== before)
        report(
          path,
          `The original's lines that ignored ${PATHS.inbox} or the logs are gone: squadkit commits its memory. Read what is there before you commit it.`,
        )
      const { after = '', entries, author } = placePart(path, kept, content, entriesIn(path))
      if (author && author !== 'build')
        report(path, "An entry of the same name as one of the team's is in the backup now.")
      manifest.set(path, { ...hashText(content), entries })
      write(path, after, 'latin1')
    }
  }
  for (const path of [...(earlier?.keys() ?? [])].filter(old => isSharedPath(old) && !manifest.has(old))) {
    const { after } = placePart(path, readBytes(join(root, path))?.toString('latin1'), undefined, entriesIn(path))
    edits.set(path, after === undefined ? undefined : { bytes: Buffer.from(after, 'latin1') })
  }
  write(PATHS.manifest, formatManifest(manifest))
  for (const path of team.edits.keys()) if (!edits.has(path)) edits.set(path, undefined)
  const generated = [...owned.filter(({ kind }) => kind === 'generated').map(({ path }) => path), PATHS.manifest]
  return { squad, edits, generated }
}

/** Takes the steps, and keeps them only if the config then loads from disk and `build --check` passes. */
export function installTeam(
  root: string,
  steps: readonly Step[],
  journal?: (backup: string | undefined) => string,
): Promise<string | undefined> {
  return takeSteps(
    root,
    steps,
    async () => {
      const { ok, changes, moves } = await buildProject({ cwd: root, check: true })
      if (ok) return
      const paths = [...changes.map(({ path }) => path), ...moves.map(({ from }) => from)]
      throw new SquadError(
        `The new config does not build to the files that were planned: ${some(paths)}. Everything was put back.`,
        'Move those files away, then run the command again.',
      )
    },
    journal,
  )
}

export function changesOf(steps: readonly Step[]): Outcome['changes'] {
  return steps.map(({ path, action }) => ({ path, action }))
}

function ensureValid(config: LayerConfig): void {
  const misshapen = findingsOf(layerSchema, config)
  const faults = misshapen.length > 0 ? misshapen : faultsOf(config)
  if (faults.length === 0) return
  const lines = faults
    .slice(0, 20)
    .map(({ path, message, hint }) => `\n  ${formatPath(path)}: ${message}${hint ? ` ${hint}` : ''}`)
  throw new SquadError(
    `The team is not valid, so nothing was written:${lines.join('')}`,
    'Correct that where the team comes from, then run the command again.',
  )
}
