import { askGit, ignoredAmong } from '../io/git'
import { cleanText, unique } from '../text'
import { parseEntries } from './entries'
import { agentFolders, decisionShelf, historyShelf, withMemoryLock, type Shelf } from './places'
import { partLog, type Split } from './split'
import { readLog, readLogText } from './store'
import { trimLog } from './trim'

// Logs are merged by union. If one branch appends right behind entries that another has archived, git sees one
// conflict and keeps both sides, so those entries come back.

const MAX_BRANCHES = 20

/** The entries behind which an unmerged branch has appended, or one that was not fetched yet may have. While they stay, the merge is clean. */
export function findAnchors(root: string, path: string): Set<string> {
  const unmerged = askGit(root, ['rev-list', '--boundary', '--branches', '--remotes', '--not', 'HEAD', '--', path])
  const forks = [...(unmerged ?? '').matchAll(/^-(\w+)$/gm)].map(([, commit]) => commit).slice(0, MAX_BRANCHES)
  const commits = askGit(root, ['remote'])?.trim() ? [...forks, 'HEAD'] : forks
  const logs = commits.map(commit => cleanText(askGit(root, ['cat-file', 'blob', `${commit}:./${path}`]) ?? ''))
  return new Set(unique(logs).flatMap(log => parseEntries(log).at(-1)?.text ?? []))
}

/** Parts a log into what stays, and what an archive holds already. `archive` is the newest that holds any. */
export function findReturned(root: string, shelf: Shelf, log: Buffer): (Split & { archive: string }) | undefined {
  // What git ignores is in no other clone.
  const ignored = shelf.archives.length > 0 ? ignoredAmong(root, shelf.archives) : []
  const archives = shelf.archives.filter(path => path.startsWith(`${shelf.archive}/`) && !ignored.includes(path))
  if (archives.length === 0) return undefined
  const holders = new Map(
    archives.flatMap(path => parseEntries(readLogText(root, path), false).map(({ text }) => [text, path] as const)),
  )
  let archive = ''
  const split = partLog(log, entries => {
    // A short note without a heading may well be written twice.
    const returned = entries.slice(0, -1).filter(({ text, title, bare }) => title && !bare && holders.has(text))
    archive = holders.get(returned.at(-1)?.text ?? '') ?? ''
    return returned
  })
  return split && { ...split, archive }
}

/** For after a merge. */
export function dropReturned(root: string): Promise<void> {
  const histories = agentFolders(root).map(id => historyShelf(root, { id, renamedFrom: [] }))
  return withMemoryLock(root, () => {
    for (const shelf of [decisionShelf(root), ...histories]) {
      const [path] = shelf.logs
      const log = readLog(root, path)
      const returned = findReturned(root, shelf, log)
      if (returned) trimLog(root, path, log, returned.kept)
    }
  })
}
