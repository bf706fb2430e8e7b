import { isUtf8 } from 'node:buffer'
import type { LayerConfig } from '../../config/schema'
import { SKILLS_FOLDER } from '../../hosts/copilot/facts'
import { formatRegistry, parseRegistry, PATHS, type Registry } from '../../model'
import { isData, refuseNewer, SquadError, type Data } from '../../text'
import { isRuntime } from '../legacy/memory'

export const ARCHIVE_FORMAT = 'squadkit-export'

const VERSION = 1

/** The folders outside `.squad` in which a project keeps skills. */
export const SKILL_FOLDERS = [SKILLS_FOLDER, '.copilot/skills', '.claude/skills', '.agents/skills']

/** A whole team as data. */
export interface Archive {
  /** With its presets merged and its prose as text. */
  config: LayerConfig
  registry: Registry
  /** Memory and skills, by path from the project root. */
  files: Map<string, Buffer>
}

export function formatArchive({ config, registry, files }: Archive): string {
  const entries = [...files].map(([path, bytes]) => [
    path,
    isUtf8(bytes) ? { text: bytes.toString() } : { base64: bytes.toString('base64') },
  ])
  const archive = {
    format: ARCHIVE_FORMAT,
    version: VERSION,
    config,
    registry: JSON.parse(formatRegistry(registry)) as unknown,
    files: Object.fromEntries(entries),
  }
  return `${JSON.stringify(archive, encodeValue, 2)}\n`
}

/** Checks the archive's own form. Its config is checked as any config is, before it is used. */
export function parseArchive(data: Data, name: string): Archive {
  refuseNewer(name, data.version, VERSION)
  const { config, registry: cast, files } = data
  if (data.version !== VERSION) throw damaged(name, '"version" must be a number')
  if (!isData(config) || !isData(files)) throw damaged(name, '"config" and "files" must be objects')
  // A preset is a program, and loading one would run it.
  if ('extends' in config || 'root' in config)
    throw damaged(name, 'its config names presets, and an export has them merged in')
  const registry = isData(cast) ? parseRegistry(JSON.stringify(cast)) : undefined
  if (!registry) throw damaged(name, '"registry" is not a casting registry')

  const contents = Object.entries(files).map(([path, content]): [string, Buffer] => {
    const { text, base64 } = isData(content) ? content : { text: undefined, base64: undefined }
    if (typeof text === 'string') return [path, Buffer.from(text)]
    if (typeof base64 === 'string' && Buffer.from(base64, 'base64').toString('base64') === base64)
      return [path, Buffer.from(base64, 'base64')]
    throw damaged(name, `${JSON.stringify(path)} has neither "text" nor valid "base64"`)
  })
  return { config: decodeValue(config, name) as LayerConfig, registry, files: checkPaths(new Map(contents), name) }
}

export function checkPaths(files: Map<string, Buffer>, name: string): Map<string, Buffer> {
  for (const path of files.keys()) {
    const parts = path.split('/')
    const isInFile = parts.some((_, depth) => files.has(parts.slice(0, depth).join('/')))
    const fault = pathFault(path) ?? (isInFile ? 'lies inside another of its files' : undefined)
    if (fault) throw damaged(name, `${JSON.stringify(path)} ${fault}`)
  }
  return files
}

/** Why an archive may not hold this path. */
export function pathFault(path: string): string | undefined {
  // Windows takes a backslash for a slash and a colon for a drive or a stream, and drops a final dot or space.
  const unsafe = process.platform === 'win32' ? /[\\:\p{Cc}]|[. ]$/u : /[\\\p{Cc}]/u
  if (
    path
      .split('/')
      .some(part => /^(?:\.{0,2}|\.git|git~1)$/i.test(part) || unsafe.test(part) || Buffer.byteLength(part) > 240)
  )
    return 'is not a safe path'
  if (![PATHS.squad, ...SKILL_FOLDERS].some(folder => path.startsWith(`${folder}/`)))
    return `lies outside ${PATHS.squad} and the skill folders`
  return isRuntime(path) ? 'is a runtime file' : undefined
}

export function damaged(name: string, fault: string): SquadError {
  return new SquadError(
    `${name} cannot be imported: ${fault}. Nothing was written.`,
    'Export the team again, and do not edit the file.',
  )
}

function encodeValue(key: string, value: unknown): unknown {
  if (typeof value === 'function')
    throw new SquadError(
      `The config's "${key}" is a function, and an export holds no code.`,
      'Take it out for the export, and add it again after the import.',
    )
  return value instanceof RegExp ? { $regexp: value.source, flags: value.flags } : value
}

function decodeValue(value: unknown, name: string, depth: number = 0): unknown {
  if (depth > 32) throw damaged(name, 'its config is nested too deeply')
  if (Array.isArray(value)) return value.map(item => decodeValue(item, name, depth + 1))
  if (!isData(value)) return value
  if (typeof value.$regexp !== 'string')
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, decodeValue(inner, name, depth + 1)]))
  try {
    return new RegExp(value.$regexp, value.flags as string | undefined)
  } catch {
    throw damaged(name, `${JSON.stringify(value.$regexp)} is not a regular expression`)
  }
}
