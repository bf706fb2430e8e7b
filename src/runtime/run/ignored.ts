import { constants, copyFileSync, existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { isFile, listFiles, makeFolder } from '../../io/files'
import { count, pathMatcher, some } from '../../text'
import { clearWay } from '../agent/workplace'
import type { Runtime, Worktree } from '../ports'
import type { Work } from '../session/session'
import { Stop } from '../stop'

// The files that git ignores: a worktree starts with none, and a commit holds none.

const MAX_COPIES = 10_000

/** A folder with more is named as a whole. */
const MAX_NAMED = 10

/** Dependencies, caches, and what compilers leave. */
const TOOLS_FOLDER =
  /(?:^|\/)(?:node_modules|bower_components|__pycache__|\.?venv|\.[\w-]*cache|[^/]+\.egg-info|Pods|obj|bin\/(?:Debug|Release))\//
const TOOLS_FILE =
  /\.(?:log|tmp|bak|orig|swp|pid|py[co]|class|[oa]|so|dll|exe|(?:[cm]?[jt]s|css)\.map|tsbuildinfo|tgz|lock|coverage|DS_Store|\w*cache)$|-lock\.\w+$|^bin\/[^./]+$/

const OUTPUT =
  /(?<=^|\/)(?:\.[^/]+|dist|_?build|out|output|target|coverage|htmlcov|vendor|deps|te?mp|test-results|[\w-]+-report)\//

/** Here such a name is more likely a module that an ignore rule hits by accident. */
const AMONG_SOURCES = /(?:^|\/)(?:(?:src|lib|internal|pkg)\/|(?:packages|apps|scripts|tools|tests?)\/$)/

function isByProduct(path: string): boolean {
  const output = OUTPUT.exec(path)
  return (
    TOOLS_FOLDER.test(path) ||
    TOOLS_FILE.test(path) ||
    (output !== null && !AMONG_SOURCES.test(path.slice(0, output.index)))
  )
}

/** A worktree's ignored files that someone may have written, from the top of the repository. */
export async function ignoredSources(worktree: Worktree): Promise<string[]> {
  return (await worktree.ignored())
    .filter(path => !isByProduct(path))
    .flatMap(path => {
      if (!path.endsWith('/')) return [path]
      const files = listFiles(resolve(worktree.top, path))
        .map(name => path + name)
        .filter(file => !isByProduct(file))
      return files.length > MAX_NAMED ? [path] : files
    })
}

/** Brings what `run.copy` names from the checkout. */
export async function copyIgnored(
  { root, team, repository, emit }: Runtime,
  work: Pick<Work, 'copied'>,
  worktree: Worktree,
): Promise<void> {
  const { copy } = team.squad.run
  if (!copy?.length) return
  const paths = (await repository.ignored(true)).filter(pathMatcher(copy)).filter(path => isFile(join(root, path)))
  if (paths.length > MAX_COPIES) {
    const reason = `run.copy matches ${count(paths.length, 'file')}, and the limit is ${count(MAX_COPIES, 'file')}. Narrow it, and install dependencies with run.setup.`
    throw new Stop({ outcome: 'failed', reason, outage: true })
  }
  for (const glob of copy)
    if (!glob.startsWith('!') && !paths.some(pathMatcher([glob]))) emit({ type: 'copy-unmatched', glob })
  const absent = paths.filter(path => !existsSync(join(worktree.root, path)))
  work.copied = absent.map(path => repository.prefix + path)
  for (const path of absent) {
    clearWay(worktree.root, path)
    makeFolder(dirname(join(worktree.root, path)))
    copyFileSync(join(root, path), join(worktree.root, path), constants.COPYFILE_FICLONE)
  }
}

/** For a command that failed. The reason may be posted, so it names no file of the user's that the failure does not suggest. */
export async function absenceHint({ repository }: Runtime, worktree: Worktree, failure: string): Promise<string> {
  const absent = (await repository.ignored(false)).filter(
    path => !isByProduct(path) && !path.startsWith('.squad/') && !existsSync(join(worktree.root, path)),
  )
  if (absent.length === 0) return ''
  const likely = absent.filter(path => /(?:^|\/)\.env\b/.test(path) || failure.includes(path))
  const examples = likely.length > 0 ? `, such as ${some(likely, 3)},` : ''
  return `The checkout's ignored files${examples} are absent from the worktree. If it needs one, name it in run.copy.`
}
