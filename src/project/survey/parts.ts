import { posix } from 'node:path'
import { orUndefined, own, parseData, pathMatcher } from '../../text'
import { ECOSYSTEMS } from './ecosystems'
import { webUse, type WebUse } from './frameworks'
import { parseToml, parseYaml, type Ecosystem, type Package } from './manifest'
import { foldersAbove, isBelow, pathFrom, type Tree } from './tree'

/** A package that belongs to the product. */
export interface Part extends Package, WebUse {
  ecosystem: Ecosystem
  /** Its source files, without those of the packages in it. */
  sources: string[]
  /** The outermost workspace that it is a member of. */
  workspace?: Part
}

const DOCS = /^(?:docs?|documentation|(?:docs?-|web)?site|www)$/i
export const TESTS = /^(?:tests?|spec|e2e|__tests__)$/i

/** Folders that show, try or serve the product, and say nothing of what it is. */
const ASIDE = [
  DOCS,
  TESTS,
  /^(?:scripts?|tools|tooling|hack|fuzz|testdata|sandbox|storybook|buildSrc|build-logic)$/i,
  /(?:^|[-_.])(?:examples?|samples?|demos?|fixtures?|templates?|playgrounds?|bench(?:es|marks?)?|tests?|e2e|docs)_*$/i,
  /^(?:examples?|samples?|demo|playground|bench|e2e)[-_.]/i,
]

const TOOL_SETTINGS = /(?:^|\/)(?:\.[^/]*|[^/]*\.(?:config|setup|workspace)\.\w+|setup\.py|build\.rs)$/
const MAX_PACKAGES = 1000

const PARSERS: Record<string, (text: string) => unknown> = {
  'package.json': parseData,
  'composer.json': parseData,
  'pnpm-workspace.yaml': parseYaml,
  'Cargo.toml': parseToml,
  'pyproject.toml': parseToml,
}

/** The product's packages, those of the language with the most code first, and the folders of its documentation sites. */
export function findParts(tree: Tree): { parts: Part[]; sites: string[] } {
  const found = ECOSYSTEMS.map(ecosystem => packagesOf(tree, ecosystem))
  const sites = found.flat().filter(isSite)
  const product = found.map(group => group.filter(part => !isAside(part.path) && !sites.includes(part)))
  const total = sizeOf(product.flat())
  const parts = product
    .sort((a, b) => sizeOf(b) - sizeOf(a))
    .flatMap(group => {
      // A Makefile is found beside any language.
      if (group[0]?.ecosystem.id === 'native' && sizeOf(group) === 0) return []
      const isShipped = group.some(({ manifest, sources }) => manifest.isPublished && sources.length > 0)
      // A manifest at the top with little code of its kind is there for a tool, such as a formatter.
      const nested = sizeOf(group.filter(({ path }) => path !== '.'))
      return isShipped || sizeOf(group) >= total / 10 || isSizable(nested, total) ? group : []
    })
  for (const part of parts) part.workspace = parts.find(other => isMember(part, other))
  return { parts, sites: sites.map(({ path }) => path) }
}

/** The product's manifests that do not parse, and so count for nothing. */
export function unreadableIn(tree: Tree): string[] {
  return tree.files.filter(file => {
    const parse = own(PARSERS, posix.basename(file))
    return parse && !isAside(posix.dirname(file)) && parse(tree.read(file)) === undefined
  })
}

export function sizeOf(parts: readonly Part[]): number {
  return parts.reduce((sum, { sources }) => sum + sources.length, 0)
}

/** Whether so many source files are a part in their own right. */
export function isSizable(size: number, total: number): boolean {
  return size >= 5 || size >= total / 10
}

/** A glob for the parts' kinds of source file, at any depth. */
export function sourceGlob(parts: readonly Part[]): string[] {
  const ends = extensionsOf(parts)
  return ends.length > 1 ? [`*.{${ends.join(',')}}`] : ends.map(end => `*.${end}`)
}

/** The main language of those among `parts` that are of `ecosystem`. */
export function languageOf(ecosystem: Ecosystem, parts: readonly Part[]): string {
  const group = parts.filter(part => part.ecosystem === ecosystem)
  const named = group.find(({ manifest }) => manifest.language)?.manifest.language
  const [end = ''] = [...extensionsOf(group).filter(found => found !== 'h'), ...Object.keys(ecosystem.languages)]
  return named ?? ecosystem.languages[end] ?? ''
}

/** The shallowest first. Those that are set aside are among them, so that their files count for no other. */
function packagesOf(tree: Tree, ecosystem: Ecosystem): Part[] {
  const markers = tree.files.filter(file => ecosystem.marker.test(posix.basename(file)))
  const paths = [...new Set(markers.map(posix.dirname))].sort((a, b) => foldersAbove(a).length - foldersAbove(b).length)
  const packages = new Map<string, Part>()
  for (const path of [...paths.filter(at => !isAside(at)).slice(0, MAX_PACKAGES), ...paths.filter(isAside)]) {
    const folder = tree.at(path)
    const text = (): string =>
      folder.names
        .filter(name => ecosystem.marker.test(name))
        .map(folder.read)
        .join('\n')
    const manifest = isAside(path) ? { needs: '' } : ecosystem.read(folder, text())
    if (manifest)
      packages.set(path, { path, folder, manifest, ecosystem, sources: [], ...webUse({ path, folder, manifest }) })
  }
  for (const file of packages.size > 0 ? tree.files : []) {
    if (!own(ecosystem.languages, extensionOf(file)) || TOOL_SETTINGS.test(file)) continue
    const part = packages.get(foldersAbove(file).find(folder => packages.has(folder)) ?? '')
    // Deeper down, a name such as `com/example` means nothing.
    const [first = '', below] = part ? pathFrom(part.path, file).split('/', 2) : []
    if (below === undefined || !isAside(first)) part?.sources.push(file)
  }
  return [...packages.values()]
}

function isMember(
  { path, ecosystem }: Part,
  { path: top, ecosystem: other, manifest: { members = [] } }: Part,
): boolean {
  if (ecosystem !== other || members.length === 0 || !isBelow(top, path)) return false
  return orUndefined(() => pathMatcher(members)(pathFrom(top, path))) ?? false
}

function isSite({ path, isDocs }: Part): boolean {
  return path !== '.' && !isAside(posix.dirname(path)) && (isDocs || DOCS.test(posix.basename(path)))
}

function isAside(folder: string): boolean {
  return folder.split('/').some(name => ASIDE.some(pattern => pattern.test(name)))
}

/** The extensions of the parts' sources, the commonest first. */
function extensionsOf(parts: readonly Part[]): string[] {
  const counts = new Map<string, number>()
  for (const end of parts.flatMap(({ sources }) => sources.map(extensionOf)))
    counts.set(end, (counts.get(end) ?? 0) + 1)
  return [...counts].sort(([, a], [, b]) => b - a).map(([end]) => end)
}

function extensionOf(file: string): string {
  return file.slice(file.lastIndexOf('.') + 1)
}
