import { PATHS, RUNTIME_FOLDERS } from '../../model'
import type { Tree } from './tree'

/** The files that the config replaces, in any letter case, and the one that holds hashes of two of them. */
const CONVERTED =
  /^(?:(?:team|routing|ceremonies)\.md|casting\/(?:policy|registry|history|registry-history\.commit)\.json)$/i

/** The names under which agents look for their memory. */
const CANONICAL = /^(?:decisions\.md|decisions\/inbox(?=\/)|agents\/[^/]+\/history\.md)/i

/** Where each file of a tree belongs, from the project root. Undefined for one whose text is in the config now. */
export function placeFiles({ files }: Tree, folders: ReadonlyMap<string, string>): Map<string, string | undefined> {
  const places = new Map<string, string | undefined>()
  const taken = new Set(files.keys())
  for (const name of files.keys()) {
    const [, folder = '', inner = ''] = /^agents\/([^/]+)\/(.+)$/i.exec(name) ?? []
    const id = folders.get(folder)
    const moved = id === undefined ? name : `agents/${id}/${inner}`
    const wanted = moved.replace(CANONICAL, part =>
      id === undefined ? (folder ? part : part.toLowerCase()) : `agents/${id}/history.md`,
    )
    const place = taken.has(wanted) ? name : wanted
    taken.add(place)
    const isCharter = id !== undefined && inner.toLowerCase() === 'charter.md'
    places.set(name, CONVERTED.test(name) || isCharter ? undefined : `${PATHS.squad}/${place}`)
  }
  return places
}

export function isRuntime(path: string): boolean {
  return [...RUNTIME_FOLDERS, PATHS.stop].some(folder => `${path.toLowerCase()}/`.startsWith(`${folder}/`))
}
