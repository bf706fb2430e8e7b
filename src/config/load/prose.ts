import { statSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { isFile, listFolder, readText, relativePath } from '../../io/files'
import { cleanText, nearest, SquadError, withoutBlock } from '../../text'
import { mapFields } from '../keys'
import { LIMITS } from '../limits'
import { formatPath, type Finding } from '../problems'
import type { LayerConfig } from '../schema'
import type { Prose } from '../values'
import { NEEDS_ROOT, type Source } from './sources'

/** The fields that take text or a file. `*` is any id. */
export const PROSE_FIELDS = [
  'team.projectContext',
  'coordinator.instructions',
  'routing.notes',
  'agents.*.charter',
  'skills.*.content',
  'ceremonies.*.agenda',
]

/** Replaces each prose field with its text. This is done per layer, while we still know whose path it is. */
export function readProse(
  config: LayerConfig,
  source: Source,
  root: string,
): { config: LayerConfig; files: Map<string, string>; findings: Finding[] } {
  const files = new Map<string, string>()
  const findings: Finding[] = []
  const read = mapProse(config, (prose, path) => {
    try {
      const file = source.isRecorded ? undefined : fileOf(prose, source)
      if (file === undefined) return dedent(cleanText(String(prose)))
      files.set(formatPath(path), file)
      return readFile(file, root)
    } catch (error) {
      if (!(error instanceof SquadError)) throw error
      findings.push({ path, message: error.message, hint: error.hint })
      return undefined
    }
  })
  return { config: read, files, findings }
}

/** A copy of the config with each prose field that is set passed through `change`. */
export function mapProse(
  config: LayerConfig,
  change: (prose: Prose, path: string[]) => Prose | undefined,
): LayerConfig {
  return mapFields(config, PROSE_FIELDS, (prose, path) => change(prose as Prose, path as string[]))
}

/** Whether a prose field that holds this string would be taken for the name of a file. */
export function looksLikePath(text: string): boolean {
  return /^\.\.?[/\\][^\n]*$/.test(text) || /^\S+\.(?:md|markdown|txt)$/i.test(text)
}

/** The file that a prose field names, unless it is text. */
function fileOf(prose: Prose, source: Source): string | undefined {
  if (prose instanceof URL) {
    if (prose.protocol !== 'file:')
      throw new SquadError(`${prose.href} is not a file.`, 'Nothing is downloaded. Save it in the project.')
    return fileURLToPath(prose)
  }
  if (!looksLikePath(prose)) return undefined
  if (!/^\.\.?[/\\]/.test(prose))
    throw new SquadError(
      `"${prose}" looks like a path, but would be taken as text.`,
      'Start a path with "./" or "../".',
    )
  if (!source.folder) throw new SquadError(`cannot tell where "${prose}" starts from.`, NEEDS_ROOT)
  return resolve(source.folder, prose.replaceAll('\\', '/'))
}

function readFile(file: string, root: string): string {
  const shown = relativePath(root, file)
  if (!isFile(file)) {
    const siblings = listFolder(dirname(file)).flatMap(entry => (entry.isFile() ? entry.name : []))
    const meant = nearest(basename(file), siblings)
    // The attempt to read tells a watching build to look out for the file.
    if (!statSync(file, { throwIfNoEntry: false })) readText(file)
    throw new SquadError(
      `there is no file ${shown}.`,
      meant ? `Did you mean "${meant}"?` : 'Create it, or correct the path.',
    )
  }
  if (statSync(file).size > LIMITS.fileBytes)
    throw new SquadError(`${shown} is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MiB.`, 'Shorten it.')
  const text = readText(file) ?? ''
  if (text.includes('\0')) throw new SquadError(`${shown} is not a text file.`, 'Save it as UTF-8.')
  // A file such as AGENTS.md can be both read and written by a build.
  return trimLines(withoutBlock(text) ?? '')
}

/** An indented template literal would otherwise be a code block in Markdown. */
function dedent(text: string): string {
  if (!/^[ \t]*\n/.test(text)) return trimLines(text)
  const lines = text.split('\n')
  const indent = lines.reduce(
    (least, line) => (line.trim() ? Math.min(least, line.length - line.trimStart().length) : least),
    Infinity,
  )
  return trimLines(lines.map(line => line.slice(indent)).join('\n'))
}

export function trimLines(text: string): string {
  return text.replace(/^(?:[ \t]*\n)+/, '').trimEnd()
}
