import { statSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { hasOurManifest, markdownTeamIn, OLD_FOLDER } from '../../config/dialect/detect'
import { configIn, configsIn, findRoot, startFolder } from '../../config/load/find'
import { isFile, listFiles, readText, relativePath } from '../../io/files'
import { isMemoryPath, PATHS } from '../../model'
import { isSharedPath } from '../../targets'
import { readRecord } from '../../output/record'
import { isData, messageOf, some, SquadError } from '../../text'
import { lookAround } from '../clashes'
import { changesOf, installTeam, planTeam, type Outcome } from '../install'
import { reportLeftovers } from '../legacy/leftovers'
import { isRuntime } from '../legacy/memory'
import { createNotes, type Report } from '../notes'
import { planSteps, type Edits } from '../transaction'
import { ARCHIVE_FORMAT, damaged, parseArchive, type Archive } from './archive'
import { reportCommands } from './commands'
import { isOriginalExport, readOriginalExport } from './original-export'

/** Below the longest string that Node can hold. */
const MAX_BYTES = 400 * 2 ** 20

export interface ImportOptions {
  cwd?: string
  /** From `cwd`. */
  file: string
  /** Replace the team that is there, and any file in the way, after backing them up. */
  force?: boolean
  dryRun?: boolean
}

export async function importProject(options: ImportOptions): Promise<Outcome> {
  const cwd = startFolder(options)
  const root = findRoot(cwd)
  const { notes, report } = createNotes()
  const file = resolve(cwd, options.file)
  const { config, registry, files } = readArchive(file, root, report)

  const old = teamFiles(root).filter(path => join(root, path) !== file)
  const original = markdownTeamIn(root)
  const edits: Edits = new Map(old.map(path => [path, undefined]))
  for (const [path, bytes] of files) edits.set(path, { bytes })
  const installation = planTeam(root, { config, registry, edits }, { overwrite: options.force, report })
  const doubled = installation.generated.find(path => files.has(path))
  if (doubled) throw damaged(basename(file), `it holds ${doubled}, which its config generates`)

  const steps = planSteps(root, installation.edits)
  const inTheWay = steps.filter(({ path, before }) => before && !isSharedPath(path)).map(({ path }) => path)
  // The manifest is written last. Without it, files that are as the archive has them are from an import that was killed.
  const isTeam = old.length > 0 && (hasOurManifest(root) || inTheWay.some(path => old.includes(path)))
  if (isTeam && !options.force) {
    const instead = original ? '`squad migrate` brings that team over whole. ' : ''
    throw new SquadError(
      `There is a team here already: ${some(old, 3)}. Nothing was written.`,
      `${instead}\`--force\` backs it up to ${PATHS.backup}, memory included, and replaces it.`,
    )
  }
  if (inTheWay.length > 0 && !options.force) {
    throw new SquadError(
      `The import would replace ${some(inTheWay)}. Nothing was written.`,
      `Move them away, or use \`--force\`, which backs them up to ${PATHS.backup}.`,
    )
  }
  const forgotten = inTheWay.filter(path => isMemoryPath(path) && !installation.generated.includes(path))
  if (forgotten.length > 0)
    report(
      'memory',
      `${some(forgotten)}: replaced or removed. What the team here had learned is then only in the backup, which git ignores.`,
    )
  if (original) reportLeftovers(root, { folder: PATHS.squad, files: new Map() }, installation.edits, report)
  reportCommands(config, files.keys(), report)
  const backup = options.dryRun ? undefined : await installTeam(root, steps)
  return { root, squad: installation.squad, written: !options.dryRun, changes: changesOf(steps), notes, backup }
}

function readArchive(file: string, root: string, report: Report): Archive {
  const name = basename(file)
  if (!isFile(file)) throw new SquadError(`There is no file ${file}.`, 'Name the file that `squad export` wrote.')
  if (statSync(file).size > MAX_BYTES)
    throw new SquadError(
      `${name} is larger than the limit of ${MAX_BYTES / 2 ** 20} MiB.`,
      `Move large files out of ${PATHS.squad}, and export again.`,
    )
  const text = readText(file) ?? ''
  let data: unknown
  try {
    data = JSON.parse(text)
  } catch (error) {
    throw damaged(name, `it is not valid JSON (${messageOf(error)})`)
  }
  if (isData(data) && data.format === ARCHIVE_FORMAT) return parseArchive(data, name)
  if (isData(data) && isOriginalExport(data))
    return readOriginalExport(data, name, { ...lookAround(root), isBuilt: false }, report)
  throw new SquadError(
    `${name} is not an exported team.`,
    "Name a file that `squad export` wrote, either squadkit's or the original Squad's.",
  )
}

/** The config, memory and generated files of the team that is here, if there is one. */
function teamFiles(root: string): string[] {
  const config = configIn(root)
  const folders = markdownTeamIn(root) === OLD_FOLDER ? [PATHS.squad, OLD_FOLDER] : [PATHS.squad]
  const kept = folders
    .flatMap(folder => listFiles(join(root, folder)).map(name => `${folder}/${name}`))
    .filter(path => !isRuntime(path))
  const generated = readRecord(root)
    .manifests.flatMap(manifest => [...manifest.keys()])
    .filter(path => !isSharedPath(path) && isFile(join(root, path)))
  return [...new Set([...(config ? [relativePath(root, config)] : []), ...configsIn(root), ...kept, ...generated])]
}
