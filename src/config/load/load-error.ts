import { basename, isAbsolute } from 'node:path'
import { fileURLToPath } from 'node:url'
import { isFile, isPathSpecifier, readText, relativePath } from '../../io/files'
import { BUILT_IN_PRESETS } from '../../presets/built-in'
import { messageOf, oneLine, redact, SquadError, suggest } from '../../text'
import { ConfigError } from '../problems'

interface Place {
  file: string
  line?: number
  column?: number
}

/** Runs the user's code. What it throws becomes a problem with a place, in `file` unless the error names another. */
export async function evaluate<T>(root: string, file: string, run: () => Promise<T>): Promise<T> {
  try {
    return await run()
  } catch (error) {
    const { frameAt } = await import('./locate')
    const { place = { file }, message, hint } = explain(error, file)
    const frame = frameAt(place.file, place)
    const problem = { ...place, message: redact(message), hint, file: relativePath(root, place.file), frame }
    throw new ConfigError([{ severity: 'error', ...problem }], { cause: error })
  }
}

/** What could not be imported, if that is the error. */
export function missingModule(error: unknown): string | undefined {
  return /^Cannot find (?:module|package) '(.+?)'/.exec(messageOf(error))?.[1]
}

function explain(error: unknown, file: string): { place?: Place; message: string; hint?: string } {
  if (error instanceof SquadError) return { message: error.message, hint: error.hint }
  const text = messageOf(error)

  // jiti reports what Babel refuses as "<code>: <reason> \n <file>:<line>:<column>".
  const parse = /^\w+: ([^]*?)\s*\n (.+):(\d+):(\d+)$/.exec(text)
  if (parse) {
    const [, reason = '', path = file, line, column] = parse
    const place = { file: path, line: Number(line) || undefined, column: Number(line) ? Number(column) + 1 : undefined }
    return { place, message: `does not parse: ${oneLine(reason.replace(`${path}: `, ''))}` }
  }

  const specifier = missingModule(error)
  if (specifier) {
    const importer = /(?:Require stack:\n- |imported from )(.+)/.exec(text)?.[1] ?? file
    const hint = isPathSpecifier(specifier)
      ? 'Check the path.'
      : specifier.startsWith('squadkit/presets/')
        ? suggest(basename(specifier), Object.keys(BUILT_IN_PRESETS))
        : 'Check the name, and install the package.'
    const place = importPlace(importer, specifier) ?? importPlace(file, specifier)
    return { place, message: `cannot import "${specifier}".`, hint }
  }
  return { place: throwPlace(error), message: `threw ${error instanceof Error ? `${error.name}: ` : ''}${text}` }
}

function importPlace(file: string, specifier: string): Place | undefined {
  const index =
    readText(file)
      ?.split('\n')
      .findIndex(line => line.includes(`'${specifier}'`) || line.includes(`"${specifier}"`)) ?? -1
  return index < 0 ? undefined : { file, line: index + 1 }
}

/** The innermost frame in the user's own files. jiti keeps lines as they were, but not columns. */
function throwPlace(error: unknown): Place | undefined {
  const frames = (error instanceof Error ? (error.stack ?? '') : '').matchAll(
    /^\s+at (?:.*? \(|async )?(.+):(\d+):\d+\)?$/gm,
  )
  for (const [, path = '', line] of frames) {
    const file = path.startsWith('file:') ? fileURLToPath(path) : path
    if (/[\\/]jiti[\\/]/.test(file)) return undefined
    if (isAbsolute(file) && !file.includes('node_modules') && isFile(file)) return { file, line: Number(line) }
  }
  return undefined
}
