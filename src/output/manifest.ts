import { PATHS } from '../model'
import { isGeneratedPath, isSharedPath, isSkillFilePath } from '../targets'
import { compareText, formatJson, hashOf, isData, isText, own, parseData, refuseNewer, SquadError } from '../text'
import { hasWording, wordingOf } from './wording'

const VERSION = 1

/** What build wrote, by path. */
export type Manifest = Map<string, Hashes>

export interface Hashes {
  text: string
  /** Of what a formatter leaves the same. */
  wording?: string
  entries?: Entries
}

/** Build's part of a JSON file, by paths such as `hooks/Stop`. */
export interface Entries {
  /** The hash of each that build added. */
  ours: Record<string, string>
  /** The white space in each list or object that the user had, empty, before build added to it. */
  empty: Record<string, string>
}

/** Takes text that `cleanText` has been through, so a checkout with CRLF gives the same hashes. */
export function hashText(text: string): Hashes {
  return { text: digest(text), wording: digest(wordingOf(text)) }
}

export function digest(text: string): string {
  return hashOf(text, 32)
}

/** Undefined if the text is no manifest. Anyone can commit one, so a path that build would not write is refused. */
export function parseManifest(text: string): Manifest | undefined {
  const data = parseData(text)
  refuseNewer(PATHS.manifest, data?.version, VERSION)
  if (!data || !isData(data.files)) return undefined
  const files = { ...(isData(data.copies) && data.copies), ...data.files }
  const foreign = Object.keys(files).find(
    path => ![isGeneratedPath, isSkillFilePath, isSharedPath].some(isOurs => isOurs(path)),
  )
  if (foreign !== undefined) {
    throw new SquadError(
      `${PATHS.manifest} names ${JSON.stringify(foreign)}, which build never writes.`,
      'Remove that entry, or restore the manifest from git.',
    )
  }
  const wordings = isData(data.wording) ? data.wording : {}
  const parts = isData(data.entries) ? data.entries : {}
  return new Map(
    Object.entries(files).map(([path, hash]) => [
      path,
      {
        text: isText(hash) ? hash : '',
        wording: [own(wordings, path)].find(isText),
        entries: parseEntries(own(parts, path)),
      },
    ]),
  )
}

function parseEntries(data: unknown): Entries | undefined {
  const texts = (values: unknown, form: RegExp): Record<string, string> =>
    Object.fromEntries(
      Object.entries(isData(values) ? values : {}).filter(
        (entry): entry is [string, string] => isText(entry[1]) && form.test(entry[1]),
      ),
    )
  return isData(data) ? { ours: texts(data.ours, /^\w+$/), empty: texts(data.empty, /^[ \t\r\n]*$/) } : undefined
}

/** 0.1.0 loads no team whose `files` has a path that it would not write. */
function isCopy(path: string): boolean {
  if (/^\.git(?:ignore|attributes)$/.test(path)) return false
  return path === PATHS.presets || !/^\.(?:squad|github)\//.test(path) || !isGeneratedPath(path)
}

export function formatManifest(manifest: Manifest): string {
  const entries = [...manifest].sort(([a], [b]) => compareText(a, b))
  const texts = entries.map(([path, { text }]) => [path, text] as const)
  const copies = texts.filter(([path]) => isCopy(path))
  const parts = entries.flatMap(([path, hashes]) => (hashes.entries ? [[path, hashes.entries]] : []))
  return formatJson({
    version: VERSION,
    files: Object.fromEntries(texts.filter(entry => !copies.includes(entry))),
    copies: copies.length > 0 ? Object.fromEntries(copies) : undefined,
    entries: parts.length > 0 ? Object.fromEntries(parts) : undefined,
    wording: Object.fromEntries(entries.flatMap(([path, { wording }]) => (hasWording(path) ? [[path, wording]] : []))),
  })
}
