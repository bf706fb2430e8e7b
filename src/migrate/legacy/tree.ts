import { isBuiltBySquadkit, ORIGINAL_NOTICE } from '../../config/dialect/detect'
import { decodeText, messageOf, SquadError } from '../../text'

/** The original's team folder, on disk or out of an export. */
export interface Tree {
  /** `.squad` or `.ai-team`, for messages. */
  folder: string
  /** By path from that folder. */
  files: ReadonlyMap<string, Buffer>
}

export interface TreeFile {
  /** From the project root. */
  path: string
  /** Without the original's notice, or the NULs that some editors leave. */
  text: string
  /** The original's build wrote it. */
  generated: boolean
}

/** A file by its name in any letter case. One that squadkit built says nothing that its config does not. */
export function openFile({ folder, files }: Tree, wanted: string): TreeFile | undefined {
  const name = files.has(wanted)
    ? wanted
    : [...files.keys()].find(other => other.toLowerCase() === wanted.toLowerCase())
  const bytes = name && files.get(name)
  if (!name || !bytes) return undefined
  const text = decodeText(bytes).replaceAll('\0', '')
  if (isBuiltBySquadkit(text)) return undefined
  const path = `${folder}/${name}`
  if (/^<{7} [^]*^={7}$[^]*^>{7} /m.test(text))
    throw new SquadError(`${path} has a merge conflict in it.`, 'Resolve the conflict, then run the command again.')
  return { path, text: text.replace(ORIGINAL_NOTICE, ''), generated: ORIGINAL_NOTICE.test(text) }
}

/** Undefined for a file that is missing or empty. Guessing at a broken one could cost someone their name or model. */
export function openJson(tree: Tree, name: string): unknown {
  const file = openFile(tree, name)
  try {
    return file?.text.trim() ? JSON.parse(file.text) : undefined
  } catch (error) {
    throw new SquadError(
      `${file?.path} is not valid JSON: ${messageOf(error)}.`,
      'Correct it or delete it, then run the command again.',
    )
  }
}

/** The folders directly under `parent` that hold a file. */
export function foldersIn({ files }: Tree, parent: string): string[] {
  const depth = parent.split('/').length
  const inside = [...files.keys()]
    .filter(name => name.toLowerCase().startsWith(`${parent}/`))
    .map(name => name.split('/').slice(depth))
  return [...new Set(inside.flatMap(([folder, file]) => (folder && file ? [folder] : [])))]
}
