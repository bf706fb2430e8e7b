import { posix } from 'node:path'
import { some, unique } from '../../text'
import { isSizable, languageOf, sizeOf, sourceGlob, TESTS, type Part } from './parts'
import { foldersAbove, globOf, isBelow, outermost, type Tree } from './tree'

export interface Layout {
  tree: Tree
  parts: Part[]
  sites: string[]
}

/** What the config says of one agent. Only one that the preset lacks has a role. */
export interface Seat {
  id: string
  role?: string
  description?: string
  owns: string[]
}

/** By folder, its agent. `.` stands for the source files of the package at the top, wherever they are. */
type Claims = Map<string, string>

const MAX_ADDED = 2
const MAX_FOLDERS = 6

/** Where a web app keeps its two ends. */
const ENDS = {
  frontend:
    /^(?:src\/|app\/|src\/main\/resources\/)?(?:frontend|client|ui|components|views|templates|static|assets|javascript)$|^resources\/(?:js|css|views)$/,
  backend: /^(?:src\/)?(?:backend|server|(?:app\/|pages\/)?api|db|migrations|prisma)$/,
}

export function choosePreset({ tree, parts }: Layout): string {
  if (parts.length === 0) return tree.has('index.html') ? 'web-app' : 'minimal'
  const web = parts.filter(({ side }) => side)
  // A private package in the language of a web app is a piece of that app.
  const rest = parts.filter(
    part => part.manifest.isPublished || !web.some(({ ecosystem }) => ecosystem === part.ecosystem),
  )
  if (web.length > 0 && sizeOf(web) * 2 >= sizeOf(rest)) return 'web-app'
  const libraries = parts.filter(({ manifest }) => manifest.isPublished || manifest.isLibrary)
  return libraries.length > 0 && sizeOf(libraries) * 3 >= sizeOf(parts) ? 'library' : 'minimal'
}

/** Shares the repository out among `ids`, the roster of a built-in preset, and those that it needs beside them. */
export function seatTeam(layout: Layout, ids: readonly string[]): Seat[] {
  const owners = ownersOf(layout.parts, ids)
  const claims = claimFolders(layout, owners, ids)
  const roster = unique([...ids, ...owners.values()])
  const seats = roster.map(id => {
    const parts = layout.parts.filter(part => owners.get(part) === id)
    return { id, parts, folders: collapse(layout.tree, id, claims, sizeOf(parts) > 0) }
  })
  return seats.map(({ id, parts, folders }, index) => {
    // Of overlapping `owns` the first in the roster wins, so a later agent's folder has to be taken out.
    const later = seats.slice(index + 1).flatMap(seat => seat.folders)
    const owns = [
      ...folders.flatMap(folder => (folder === '.' ? sourceGlob(parts) : [globOf(folder)])),
      ...outermost(later.filter(folder => folders.some(own => isBelow(own, folder)))).map(
        folder => `!${globOf(folder)}`,
      ),
    ]
    if (ids.includes(id) || !parts[0]) return { id, owns }
    const language = languageOf(parts[0].ecosystem, parts)
    const role = `${id === 'frontend' ? 'Frontend' : language} developer`
    return {
      id,
      role,
      description: `Works on the ${language} code in ${some(folders.includes('.') ? ['its packages'] : folders, 3)}.`,
      owns,
    }
  })
}

function ownersOf(parts: readonly Part[], ids: readonly string[]): Map<Part, string> {
  const developer = developerAmong(ids)
  const wanted = ({ path, side, ecosystem, frameworks }: Part): string => {
    const kin = parts.filter(part => part.ecosystem === ecosystem)
    const isSeparate =
      path !== '.' &&
      isSizable(sizeOf(kin), sizeOf(parts)) &&
      !kin.some(part => part.path === '.' && part.sources.length > 0)
    if (developer !== 'backend') {
      if (!isSeparate || ecosystem === parts[0]?.ecosystem) return developer
      return kin.some(part => part.side === 'frontend') ? 'frontend' : ecosystem.id
    }
    const sides = kin.map(part => part.side)
    const named = Object.entries(ENDS).find(([, pattern]) => pattern.test(posix.basename(path)))?.[0]
    const end = side ?? named
    if (end) return end
    if (sides.includes('frontend') && (frameworks.length > 0 || !sides.includes('backend'))) return 'frontend'
    const hasOtherBackend = !sides.includes('backend') && parts.some(part => part.side === 'backend')
    return isSeparate && hasOtherBackend ? ecosystem.id : developer
  }
  const isEmpty = sizeOf(parts) === 0
  const owned = parts.filter(({ path, sources }) => (isEmpty ? path !== '.' : sources.length > 0))
  const wishes = owned.map(part => [part, wanted(part)] as const)
  const added = unique(wishes.map(([, id]) => id).filter(id => !ids.includes(id))).slice(0, MAX_ADDED)
  return new Map(wishes.map(([part, id]) => [part, [...ids, ...added].includes(id) ? id : developer]))
}

/** The first claim to a folder holds. */
function claimFolders({ tree, sites }: Layout, owners: ReadonlyMap<Part, string>, ids: readonly string[]): Claims {
  const claims: Claims = new Map()
  const claim = (id: string, folders: readonly string[]): void => {
    for (const folder of folders) if (!claims.has(folder)) claims.set(folder, id)
  }
  const named = (id: string, pattern: RegExp): void =>
    claim(id, ids.includes(id) ? tree.folders.filter(folder => pattern.test(folder)) : [])
  const [nested, tops] = [
    [...owners].filter(([{ path }]) => path !== '.'),
    [...owners].filter(([{ path }]) => path === '.'),
  ]

  for (const [{ path }, id] of nested) claim(id, [path])
  if (tops.length > 0 || nested.length === 0) for (const [id, pattern] of Object.entries(ENDS)) named(id, pattern)
  for (const [{ sources, ecosystem }, id] of tops) {
    const size = sizeOf([...owners.keys()].filter(part => part.ecosystem === ecosystem))
    const inner = sources.filter(file => file.includes('/'))
    const folders = unique(inner.map(file => file.slice(0, file.indexOf('/'))))
    const isFlat = !folders.includes('src') && (sources.length - inner.length) * 4 > size
    claim(id, isFlat || folders.length > MAX_FOLDERS ? ['.'] : folders)
  }
  if (owners.size === 0) named(developerAmong(ids), /^(?:src|lib|Sources)$/)
  named('tester', TESTS)
  named('docs', /^docs?$/)
  if (ids.includes('docs')) claim('docs', sites)
  return claims
}

/** An agent's folders, with a parent in place of its children wherever that is shorter to say. */
function collapse(tree: Tree, id: string, claims: Claims, hasCode: boolean): string[] {
  const isOwn = (folder: string): boolean => claims.get(folder) === id
  let folders = [...claims.keys()].filter(isOwn)
  const depth = (folder: string): number => foldersAbove(folder).length
  for (const parent of unique(folders.flatMap(foldersAbove)).sort((a, b) => depth(b) - depth(a))) {
    const inside = folders.filter(folder => isBelow(parent, folder))
    const foreign = [...claims.keys()].filter(
      folder => !isOwn(folder) && (folder === parent || isBelow(parent, folder)),
    )
    const isAll = (): boolean =>
      tree.folders.every(folder => posix.dirname(folder) !== parent || inside.includes(folder))
    const pays =
      parent === '.'
        ? hasCode && inside.length > MAX_FOLDERS
        : !foreign.includes(parent) &&
          (inside.length > Math.max(2, foreign.length + 1) || (inside.length > 1 && isAll()))
    if (pays) folders = [...folders.filter(folder => !inside.includes(folder)), parent]
  }
  return outermost(folders).sort()
}

function developerAmong(ids: readonly string[]): string {
  return ['core', 'dev'].find(id => ids.includes(id)) ?? 'backend'
}
