import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { refuseMarkdownTeam } from '../../config/dialect/detect'
import { salvage } from '../../config/dialect/salvage'
import { startFolder, type FindOptions } from '../../config/load/find'
import { formatPath, type Problem } from '../../config/problems'
import { isFile, listFolder, readBytes, readText, writeAtomic } from '../../io/files'
import { PATHS, type Squad } from '../../model'
import { planMoves } from '../../output/moves'
import { planWrites, refusals } from '../../output/plan'
import { openProject } from '../../project/load'
import { compileSquad } from '../../targets'
import { compareText, holdsSecret, parseData, some, SquadError, type Data } from '../../text'
import { isRuntime } from '../legacy/memory'
import { createNotes, type Note, type Report } from '../notes'
import { ARCHIVE_FORMAT, formatArchive, pathFault, SKILL_FOLDERS } from './archive'

export const EXPORT_FILE = 'squad-export.json'

export interface ExportOptions extends FindOptions {
  /** From `cwd`. */
  out?: string
}

export interface Exported {
  file: string
  squad: Squad
  /** The memory and skill files in it. */
  files: string[]
  notes: Note[]
  warnings: Problem[]
}

export async function exportProject(options: ExportOptions): Promise<Exported> {
  const { root, squad, draft, record, warnings } = await openProject(options)
  refuseMarkdownTeam(root)
  const { notes, report } = createNotes()
  const file = resolve(startFolder(options), options.out ?? EXPORT_FILE)
  if (existsSync(file) && !(isFile(file) && isReplaceable(readText(file) ?? ''))) {
    throw new SquadError(
      `${file} is there already, and is not an export of squadkit's.`,
      'Name another file with --out.',
    )
  }
  if (planMoves(root, squad.agents).length > 0)
    throw new SquadError(
      "A renamed agent's memory is still in its old folder.",
      'Run `squad build`, which moves it, then export.',
    )

  const compiled = compileSquad(squad)
  const edited = refusals(planWrites(root, compiled, record))
    .filter(({ kind }) => kind === 'generated')
    .map(({ path }) => path)
  if (edited.length > 0)
    report(
      'generated files',
      `${some(edited)}: not as build wrote them. The export has what the config says, not those edits.`,
    )
  const generated = new Set([
    PATHS.manifest,
    ...compiled.filter(({ kind }) => kind !== 'seed').map(({ path }) => path),
    ...record.manifests.flatMap(manifest => [...manifest.keys()]),
  ])
  // The config in an export has only a skill's text, so the files beside it go along as they were built.
  for (const { path, copy } of compiled) if (copy) generated.delete(path)
  const outputs = [file, squad.watch.logFile && resolve(root, squad.watch.logFile)]
  const paths = [PATHS.squad, ...SKILL_FOLDERS]
    .flatMap(folder => carried(root, folder, report))
    .filter(path => !generated.has(path) && !outputs.includes(join(root, path)))
  const files = new Map(paths.map(path => [path, readBytes(join(root, path)) ?? Buffer.alloc(0)]))
  const secrets = paths.filter(path => holdsSecret(String(files.get(path))))
  if (secrets.length > 0)
    report('secrets', `${some(secrets)}: may hold a secret, and went in unchanged. Check before you share the export.`)

  // Merging can leave what no single config may say, such as a ceremony whose every guest was removed.
  if (squad.locks) report('locked', 'The export has the values of the presets, and not their locks.')
  const { config, findings } = salvage(draft.merged.config as Data)
  for (const { path, message } of findings) report(formatPath(path), message)
  writeAtomic(file, formatArchive({ config, registry: squad.cast, files }))
  return { file, squad, files: paths, notes, warnings }
}

/** The files below a folder that an import would accept. Links are not followed: they can lead anywhere. */
function carried(root: string, folder: string, report: Report): string[] {
  return listFolder(join(root, folder))
    .sort((a, b) => compareText(a.name, b.name))
    .flatMap(entry => {
      const path = `${folder}/${entry.name}`
      if (isRuntime(path)) return []
      const fault = entry.isDirectory() || entry.isFile() ? pathFault(path) : 'is a link or a special file'
      if (fault) report(path, `It ${fault}, so it is not in the export.`)
      return fault ? [] : entry.isDirectory() ? carried(root, path, report) : [path]
    })
}

function isReplaceable(text: string): boolean {
  return text === '' || parseData(text)?.format === ARCHIVE_FORMAT
}
