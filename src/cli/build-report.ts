import { PATHS, workers } from '../model'
import type { Change } from '../output/plan'
import { nestedWarning, type BuildOptions, type BuildResult } from '../project/build'
import { count } from '../text'
import { reportProblems } from './failure'
import { CHANGE_MARKS, indent, log, paint, print, printExcerpt } from './print'

const MAX_LISTED = 40
const MAX_DIFF_LINES = 24

export interface ReportOptions extends BuildOptions {
  verbose?: boolean
}

export async function reportBuild(result: BuildResult, options: ReportOptions): Promise<void> {
  const { changes, moves, refused, squad } = result
  reportProblems(result.warnings)
  if (refused.length > 0) {
    for (const change of refused) {
      log.error(explainRefusal(change, squad.configFile))
      printExcerpt(indent(await diffOf(change, options.verbose), 4))
    }
    log.error(
      `Nothing was written. \`squad build --force\` backs up ${refused.length === 1 ? 'this file' : 'these files'} to ${PATHS.backup} and goes ahead.`,
    )
    return
  }

  // What a preset has changed is the cause of the rest, and may be nowhere else.
  const isRecord = ({ path }: Change): boolean => path === PATHS.presets
  const shown = changes
    .filter(({ kind }) => !options.check || kind !== 'seed')
    .sort((a, b) => Number(isRecord(b)) - Number(isRecord(a)))
  for (const { from, to } of moves) print(`  ${paint('cyan', '→')} ${from} to ${to}`)
  for (const change of options.verbose ? shown : shown.slice(0, MAX_LISTED)) {
    print(
      `  ${CHANGE_MARKS[actionOf(change)]} ${change.path}${change.author === 'merge' ? paint('dim', ' (after a merge)') : ''}`,
    )
    const wantsDiff = options.verbose || !result.written
    if (wantsDiff && actionOf(change) === 'update' && change.path !== PATHS.manifest)
      print(indent(await diffOf(change, options.verbose || isRecord(change)), 6))
  }
  if (!options.verbose && shown.length > MAX_LISTED)
    print(`  …and ${shown.length - MAX_LISTED} more (--verbose lists them)`)
  if (shown.some(change => isRecord(change) && actionOf(change) === 'update'))
    print('  A preset has changed. `squad diff` shows what that does.')
  if (result.backup) print(`  The files as they were are in ${result.backup}.`)

  const total = count(shown.length + moves.length, 'file')
  if (shown.length + moves.length === 0) log.success(`${squad.team.name} is up to date.`)
  else if (options.check) log.error(`${total} out of date. Run \`squad build\`, and commit the result.`)
  else if (options.dryRun) print(`${total} would change. Nothing was written.`)
  else {
    log.success(`Built ${squad.team.name}: ${count(workers(squad).length, 'agent')}, ${total} changed.`)
    const warning = nestedWarning(result.root, squad)
    if (warning) log.warn(warning.message)
  }
}

export async function buildAsJson(result: BuildResult): Promise<object> {
  const { ok, written, moves, unchanged, backup, warnings } = result
  const changes = await Promise.all(
    result.changes.map(async change => ({
      path: change.path,
      action: actionOf(change),
      refused: result.refused.includes(change),
      diff: actionOf(change) === 'update' ? await patchOf(change) : undefined,
    })),
  )
  return { ok, written, changes, moves, unchanged, backup, warnings }
}

function actionOf({ before, after }: Change): keyof typeof CHANGE_MARKS {
  return before === undefined ? 'create' : after === undefined ? 'remove' : 'update'
}

function explainRefusal({ path, kind, author, after, keys }: Change, configFile: string): string {
  if (kind === 'block' && path.endsWith('.json'))
    return author === 'stranger'
      ? `${path} has an entry of its own where the team needs one.\n  Rename it, or the one in ${configFile}. Build would make this change:`
      : `squadkit's entries in ${path} were edited.\n  Undo that, and put what is yours in entries of its own. Build would make this change:`
  if (kind === 'block')
    return `squadkit's block in ${path} was edited.\n  Move your lines out of the block. Build would make this change:`
  if (author === 'stranger') {
    const otherwise = keys?.startsWith('skills.')
      ? `, or remove ${keys} from ${configFile}: an agent can name a skill that is there already`
      : keys?.startsWith('agents.')
        ? `, or choose another id or copilotName in ${configFile}`
        : ''
    return `${path} is in the way, and build did not write it.\n  Move it${otherwise}. Build would make this change:`
  }
  if (after === undefined)
    return `${path} is no longer in the config, but it was edited.\n  Keep what you need of it, then delete it. Build would remove:`
  return `${path} was edited since it was built.\n  Make that edit in ${configFile}, under ${keys}. Build would make this change:`
}

async function diffOf(change: Change, whole?: boolean): Promise<string> {
  const lines = (await patchOf(change)).split('\n')
  const shown = (whole ? lines : lines.slice(0, MAX_DIFF_LINES)).map(line =>
    paint(line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'dim', line),
  )
  return [
    ...shown,
    ...(lines.length > shown.length ? [`…and ${lines.length - shown.length} more lines (--verbose shows them)`] : []),
  ].join('\n')
}

async function patchOf(change: Change): Promise<string> {
  const decode = (text = ''): string => (change.kind === 'block' ? Buffer.from(text, 'latin1').toString() : text)
  const [before, after] = [decode(change.before), decode(change.after)]
  const { structuredPatch } = await import('diff')
  const options = { context: 1, maxEditLength: 2000, stripTrailingCr: true }
  const patch = structuredPatch('', '', before, after, '', '', options)
  if (before === after) return 'The text is right, but its encoding, byte order mark or mode is not.'
  if (!patch) return 'The file is rewritten.'
  return patch.hunks.flatMap(hunk => [`@@ line ${hunk.oldStart}`, ...hunk.lines]).join('\n')
}
