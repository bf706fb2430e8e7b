import { statSync } from 'node:fs'
import { join } from 'node:path'
import {
  hasOurManifest,
  INDEX_CONFIG,
  isBuiltBySquadkit,
  markdownTeamIn,
  OLD_FOLDER,
} from '../../config/dialect/detect'
import { isOriginalOutput } from '../../config/dialect/outputs'
import {
  CONFIG_FILE,
  configIn,
  configsIn,
  findConfig,
  findRoot,
  startFolder,
  type FindOptions,
} from '../../config/load/find'
import { agentFilePath, AGENTS_FOLDER } from '../../hosts/copilot/facts'
import { isFile, listFiles, readBytes, readIfFile, relativePath } from '../../io/files'
import { PATHS } from '../../model'
import { nestedWarning } from '../../project/build'
import { loadProject } from '../../project/load'
import { decodeText, SquadError } from '../../text'
import { lookAround } from '../clashes'
import { changesOf, installTeam, planTeam, type Installation, type Outcome } from '../install'
import { createNotes, type Report } from '../notes'
import { planSteps, type Edits } from '../transaction'
import { convertTeam } from './convert'
import { finishMigration, formatJournal, readJournal } from './journal'
import { reportLeftovers } from './leftovers'
import { placeFiles } from './memory'
import { readOldConfig } from './old-config'
import { retireHostFiles } from './other-hosts'
import { hostsOf } from './settings'
import { withState } from './state'
import { foldersIn, type Tree } from './tree'

export interface MigrateOptions extends FindOptions {
  dryRun?: boolean
}

/** Turns the original's tree and config into a config of ours, and builds it. With nothing to bring over, it changes nothing. */
export async function migrateProject(options: MigrateOptions): Promise<Outcome> {
  const root = options.config === undefined ? findRoot(startFolder(options)) : findConfig(options).root
  const unfinished = readJournal(root)
  if (unfinished && options.dryRun)
    throw new SquadError('A migration here was interrupted.', 'Run `squad migrate` to finish it.')
  if (unfinished) return finishMigration(root, unfinished)

  const file = options.config === undefined ? configIn(root) : findConfig(options).file
  const { notes, report } = createNotes()
  const folder = markdownTeamIn(root)
  const old = file === undefined ? {} : await readOldConfig(root, file, folder !== undefined, report)
  if (!old) {
    if (!folder) return { root, squad: (await loadProject(options)).squad, written: false, changes: [], notes }
    throw new SquadError(
      `There is a squadkit config here already, beside a team in ${folder} that was not built from it.`,
      'To migrate that team, move the config away first. To keep the config, run `squad build --force`.',
    )
  }
  const [usual] = configsIn(root)
  if (file && usual && relativePath(root, file) !== usual) {
    throw new SquadError(`${usual} is in the way of the new config.`, 'Move it away, then run the command again.')
  }

  const isInSquad =
    file || listFiles(join(root, PATHS.agents)).length > 0 || isFile(join(root, PATHS.squad, 'config.json'))
  const onDisk = readTree(root, folder ?? (isInSquad ? PATHS.squad : OLD_FOLDER))
  const tree = withState(root, onDisk, report)
  if (
    !file &&
    !folder &&
    (hasOurManifest(root) || (foldersIn(tree, 'agents').length === 0 && !tree.files.has('team.md')))
  ) {
    const hint = hasOurManifest(root)
      ? `squadkit built the team in ${PATHS.squad}: restore ${CONFIG_FILE} from git.`
      : (notes.find(({ about }) => about.endsWith('/config.json'))?.message ?? 'Run `squad init` for a new team.')
    throw new SquadError(`There is no team of the original Squad in ${root}.`, hint)
  }
  const { config, registry, folders } = convertTeam(tree, old, lookAround(root, tree.folder, hostsOf(tree)), report)
  const edits = moveFiles(root, tree, onDisk, folders, report)
  retireHostFiles(root, config.hosts ?? [], edits, report)
  // A config under another name, given with --config, is not in the new one's way.
  const oldConfigs = [...configsIn(root), ...(file === join(root, INDEX_CONFIG) ? [INDEX_CONFIG] : [])]
  for (const path of oldConfigs) edits.set(path, undefined)
  const installation = planTeam(root, { config, registry, edits }, { report })
  const steps = planSteps(root, new Map([...setAside(root, tree, installation, edits, report), ...installation.edits]))
  reportLeftovers(root, tree, installation.edits, report)
  const nested = nestedWarning(root, installation.squad)
  if (nested) report(AGENTS_FOLDER, nested.message)
  const backup = options.dryRun
    ? undefined
    : await installTeam(root, steps, saved => formatJournal(steps, notes, saved))
  return { root, squad: installation.squad, written: !options.dryRun, changes: changesOf(steps), notes, backup }
}

function readTree(root: string, folder: string): Tree {
  const names = listFiles(join(root, folder)).filter(name => !`${folder}/${name}`.startsWith(`${PATHS.backup}/`))
  return { folder, files: new Map(names.map(name => [name, readBytes(join(root, folder, name)) ?? Buffer.alloc(0)])) }
}

/** Memory stays where it is, unless it is outside the checkout, in `.ai-team`, or in a folder whose name cannot be an id. */
function moveFiles(
  root: string,
  tree: Tree,
  onDisk: Tree,
  folders: ReadonlyMap<string, string>,
  report: Report,
): Edits {
  const edits: Edits = new Map()
  for (const [name, to] of placeFiles(tree, folders)) {
    const from = `${tree.folder}/${name}`
    const bytes = tree.files.get(name) ?? Buffer.alloc(0)
    if (to === from) {
      if (bytes !== onDisk.files.get(name)) edits.set(to, { bytes })
      continue
    }
    if (to && readBytes(join(root, to))?.equals(bytes) === false) {
      report(from, `${to} is there already, with other text, so this file stays where it is.`)
      continue
    }
    if (to) edits.set(to, { bytes, mode: statSync(join(root, from), { throwIfNoEntry: false })?.mode })
    edits.set(from, undefined)
  }
  for (const [folder, id] of folders)
    if (folder !== id)
      report(`agents.${id}`, `The folder "${folder}" cannot be its id, so its files are in ${PATHS.agents}/${id} now.`)
  return edits
}

/** Keeps, under another name, each file that lies where build writes and that the config does not replace. */
function setAside(root: string, tree: Tree, { generated }: Installation, moves: Edits, report: Report): Edits {
  const coordinator = agentFilePath('squad')
  const old = readIfFile(join(root, coordinator))
  if (old !== undefined && !isBuiltBySquadkit(old))
    report(
      coordinator,
      "squadkit's coordinator replaces this one. If you had edited it, take your part from the backup to `coordinator.instructions`.",
    )

  const kept: Edits = new Map()
  for (const path of generated.filter(other => other.startsWith(`${PATHS.squad}/`))) {
    const isConverted = tree.folder === PATHS.squad && moves.has(path) && !moves.get(path)
    const bytes = moves.get(path)?.bytes ?? (isFile(join(root, path)) ? readBytes(join(root, path)) : undefined)
    if (
      !bytes ||
      isConverted ||
      isBuiltBySquadkit(decodeText(bytes)) ||
      isOriginalOutput(path, decodeText(bytes)) ||
      (path === PATHS.manifest && hasOurManifest(root))
    )
      continue
    const aside = path.replace(/\.\w+$/, '.original$&')
    kept.set(aside, { bytes })
    report(path, `Build writes a file of this name, so the old one is ${aside} now.`)
  }
  return kept
}
