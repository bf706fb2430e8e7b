import { join } from 'node:path'
import { isFile, readText } from '../io/files'
import { askGit } from '../io/git'
import { parseRegistry, PATHS, uniteRegistries, type Registry } from '../model'
import { cleanText, SquadError } from '../text'
import { sidesOf } from './conflicts'
import { parseManifest, type Manifest } from './manifest'

/** Written before a build touches any file, so that the next build knows what a killed one may have left. */
export const JOURNAL = `${PATHS.state}/build-journal.jsonl`

/** What earlier builds left for this one. */
export interface BuildRecord {
  /** A file whose hash is in any of these was written by build. */
  manifests: Manifest[]
  registry: Registry
  /** Whether git, and not a person, gave this generated file its text. */
  wasMerged(path: string, text: string): boolean
}

export function readRecord(root: string): BuildRecord {
  const sides = sidesOf(readText(join(root, PATHS.manifest)) ?? '').flatMap(text => parseManifest(text) ?? [])
  const journal = (readText(join(root, JOURNAL)) ?? '').split('\n').flatMap(line => parseManifest(line) ?? [])
  return {
    manifests: [...sides, ...journal],
    registry: readRegistry(root),
    wasMerged: (path, text) => differs(sides, path) && isAsGitLeftIt(root, '', path, text),
  }
}

/**
 * The record with what the other side of a merge knew, or undefined if no merge came after the last build. Git may
 * have blended generated files without a conflict, and a person may have settled the manifest by picking a side.
 */
export function withMerge(root: string, record: BuildRecord): BuildRecord | undefined {
  const merge = findMerge(root)
  if (!merge) return undefined
  const manifests = merge.sides.flatMap(side => parseManifest(show(root, side, PATHS.manifest) ?? '') ?? [])
  const registries = merge.sides.map(side => parseRegistry(show(root, side, PATHS.registry) ?? '') ?? [])
  return {
    manifests: [...record.manifests, ...manifests],
    registry: isFile(join(root, PATHS.registry)) ? uniteRegistries([record.registry, ...registries]) : [],
    wasMerged: (path, text) => differs(manifests, path) && isAsGitLeftIt(root, merge.commit ?? '', path, text),
  }
}

/** A deleted registry asks for a new cast. A damaged one does not, so the committed one stands in for it. */
function readRegistry(root: string): Registry {
  const text = readText(join(root, PATHS.registry))
  if (text === undefined) return []
  const sides = sidesOf(text)
    .map(parseRegistry)
    .filter(side => side !== undefined)
  const registry = sides.length > 0 ? uniteRegistries(sides) : parseRegistry(show(root, 'HEAD', PATHS.registry) ?? '')
  if (!registry && text.trim())
    throw new SquadError(
      `${PATHS.registry} is not valid JSON, so the agents' names are unknown.`,
      'Mend it, or delete it for a new cast.',
    )
  return registry ?? []
}

/** The merge, rebase or cherry-pick under way, or else the last merge commit if the manifest is still as it left it. */
function findMerge(root: string): { sides: string[]; commit?: string } | undefined {
  const heads = ['MERGE_HEAD', 'REBASE_HEAD', 'CHERRY_PICK_HEAD']
  const answers = askGit(root, ['cat-file', '--batch-check'], `${heads.join('\n')}\n`)?.split('\n')
  if (!answers) return undefined
  const other = heads.find((_, index) => answers[index]?.includes(' commit '))
  if (other) return { sides: ['HEAD', other] }
  const [commit, ...sides] =
    askGit(root, ['rev-list', '--max-count=1', '--merges', '--parents', 'HEAD'])?.trim().split(' ') ?? []
  if (!commit || sides.length < 2) return undefined
  return show(root, commit, PATHS.manifest) === readText(join(root, PATHS.manifest)) ? { sides, commit } : undefined
}

/** An empty `commit` is the index, where a file that is still in conflict has no single version. */
function isAsGitLeftIt(root: string, commit: string, path: string, text: string): boolean {
  return (show(root, commit, path) ?? text) === text
}

function show(root: string, commit: string, path: string): string | undefined {
  const text = askGit(root, ['show', `${commit}:./${path}`])
  return text && cleanText(text)
}

function differs(manifests: readonly Manifest[], path: string): boolean {
  return new Set(manifests.map(manifest => manifest.get(path)?.text)).size > 1
}
