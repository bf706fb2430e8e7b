import { createHash } from 'node:crypto'
import { PATHS } from '../model'
import { isGeneratedPath } from '../targets'
import { compareText, formatJson, isData, parseData, refuseNewer, SquadError } from '../text'
import { isBlockPath } from './block'

const VERSION = 1

/** What build wrote: each path with the hash of its text. */
export type Manifest = Map<string, string>

/** Takes text that `cleanText` has been through, so a checkout with CRLF gives the same hash. */
export function hashText(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 32)
}

/** Undefined if the text is no manifest. Anyone can commit one, so a path that build would not write is refused. */
export function parseManifest(text: string): Manifest | undefined {
  const data = parseData(text)
  refuseNewer(PATHS.manifest, data?.version, VERSION)
  if (!data || !isData(data.files)) return undefined
  const foreign = Object.keys(data.files).find(path => !isGeneratedPath(path) && !isBlockPath(path))
  if (foreign !== undefined) {
    throw new SquadError(
      `${PATHS.manifest} names ${JSON.stringify(foreign)}, which build never writes.`,
      'Remove that entry, or restore the manifest from git.',
    )
  }
  return new Map(Object.entries(data.files).map(([path, hash]) => [path, typeof hash === 'string' ? hash : '']))
}

export function formatManifest(manifest: Manifest): string {
  return formatJson({
    version: VERSION,
    files: Object.fromEntries([...manifest].sort(([a], [b]) => compareText(a, b))),
  })
}
