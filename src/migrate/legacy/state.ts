import { askGit } from '../../io/git'
import { parseEntries } from '../../memory/entries'
import { PATHS } from '../../model'
import { count, decodeText, paragraphs, some } from '../../text'
import { pathFault } from '../archive/archive'
import type { Report } from '../notes'
import { isSame } from './members'
import { readSettings } from './settings'
import { readExternalStore, readGitStores, type Store } from './stores'
import { foldersIn, type Tree } from './tree'

/** A log, an archive or an inbox note. Group 1 is its agent; the decisions have none. */
const LOG = /^(?:decisions(?:[\w-]*|\/.+)|agents\/([^/]+)\/(?:history[\w-]*|.*archive.*))\.md$/i

/** These the original read from the checkout, whatever its backend. */
const DEFINITION = /^(?:(?:team|routing|ceremonies)\.md|(?:config|manifest)\.json|agents\/[^/]+\/charter\.md)$/i

/** The tree with what the original kept outside the checkout: on a branch, in git notes, or in the user's profile. */
export function withState(root: string, tree: Tree, report: Report): Tree {
  const settings = readSettings(tree)
  const usesGit = ['orphan', 'two-layer', 'git-notes'].includes(String(settings.stateBackend))
  // A repository has one such branch, and it is not for every team in a subfolder.
  const inGit = usesGit || !askGit(root, ['rev-parse', '--show-prefix'])?.trim() ? readGitStores(root) : []
  const external = settings.stateLocation === 'external' ? readExternalStore(root, settings) : undefined
  const missing = (place: string, fix: string): void =>
    report(
      `${tree.folder}/config.json`,
      `The original kept this team's memory ${place}, so that did not come over. ${fix}, or copy its files into ${PATHS.squad} afterwards.`,
    )
  if (usesGit && inGit.length === 0)
    missing(
      'on the branch squad-state, which this clone lacks',
      'Run `git fetch origin squad-state:squad-state` before you migrate',
    )
  if (external?.files.size === 0) missing(`in ${external.name}, where nothing is`, 'Migrate on the machine that has it')

  const files = new Map(tree.files)
  const merged = { folder: tree.folder, files }
  for (const store of [...(external ? [external] : []), ...inGit]) {
    const isLive = usesGit || store === external
    const outranks = (name: string): boolean =>
      isLive && !DEFINITION.test(name) && files.get(name) === tree.files.get(name)
    bringOver(store, merged, outranks, message => report(store.name, message))
  }
  return merged
}

function bringOver(
  store: Store,
  tree: Tree & { files: Map<string, Buffer> },
  outranks: (name: string) => boolean,
  note: (message: string) => void,
): void {
  const spellings = new Map([...tree.files.keys()].map(name => [name.toLowerCase(), name]))
  const folders = foldersIn(tree, 'agents')
  const before: Tree = { ...tree, files: new Map(tree.files) }
  const [taken, replaced, left]: [string[], string[], string[]] = [[], [], []]
  for (const [given, bytes] of store.files) {
    const placed = given.replace(
      /(?<=^agents\/)[^/]+/,
      folder => folders.find(other => isSame(other, folder)) ?? folder,
    )
    const name = spellings.get(placed.toLowerCase()) ?? placed
    const here = tree.files.get(name)
    if (here?.equals(bytes)) continue
    // Of the folders that git ignores, only the session logs are memory.
    const isUnfit = pathFault(`${PATHS.squad}/${name.replace(/^log\//, 'logs/')}`)
    const result = isUnfit ? undefined : !here ? bytes : LOG.test(name) ? unite(before, name, here, bytes) : undefined
    if (result === here && here) continue
    if (!result && (isUnfit || !outranks(name))) left.push(name)
    else {
      tree.files.set(name, result ?? bytes)
      taken.push(name)
      if (!result) replaced.push(name)
    }
  }
  if (taken.length > 0)
    note(
      `${count(taken.length, 'file')} came over from here into ${PATHS.squad}: ${some(taken)}. Read them before you commit them. squadkit does not write here.`,
    )
  if (replaced.length > 0) note(`${some(replaced, 30)}: the checkout had another text, which goes to the backup.`)
  if (left.length > 0)
    note(
      `${some(left, 30)}: left here. Each is a runtime file, has an unsafe name, or has come over with another text.`,
    )
}

/** Both copies of a log, with each entry once. One that has moved to an archive in the meantime stays there. */
function unite({ files }: Tree, name: string, here: Buffer, there: Buffer): Buffer {
  const shelfOf = (path: string): string | undefined => (LOG.test(path) ? (LOG.exec(path)?.[1] ?? '') : undefined)
  const shelf = [...files].flatMap(([path, bytes]) => (shelfOf(path) === shelfOf(name) ? decodeText(bytes) : []))
  const [ours, theirs] = [decodeText(here), decodeText(there)]
  const added = entriesBeyond(theirs, shelf)
  if (added.length === 0) return here
  const isBehind = entriesBeyond(ours, [theirs]).length === 0 && added.length === entriesBeyond(theirs, [ours]).length
  return isBehind ? there : Buffer.from(`${paragraphs(ours.trimEnd(), ...added)}\n`)
}

/** The entries of a log that none of `others` has, under the headings that group them. */
function entriesBeyond(log: string, others: readonly string[]): string[] {
  const known = new Set(others.flatMap(other => parseEntries(other).map(({ text }) => text)))
  const entries = parseEntries(log)
  const isNew = entries.map(({ text, bare }) => !bare && text.trim() !== '' && !known.has(text))
  return entries
    .filter(({ text, bare }, index) => isNew[index] || (bare && isNew[index + 1] && !text.startsWith('# ')))
    .map(({ text }) => text)
}
