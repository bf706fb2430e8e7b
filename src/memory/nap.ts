import { askGit } from '../io/git'
import { PATHS, type Squad } from '../model'
import { DAY, isoDate } from '../text'
import { applyCleanup, planCleanup, type CleanupItem } from './cleanup'
import { applyFold, planFold, type Folding } from './inbox'
import { findAnchors, findReturned } from './merges'
import { agentFolders, decisionShelf, historyShelf, locate, withMemoryLock, type Shelf } from './places'
import { standingTexts } from './rules'
import { splitLog, type Retention, type Split } from './split'
import { additionTo, fingerprint, readLog, writeDurably } from './store'
import { finishTrim, trimLog } from './trim'

export interface NapOptions {
  now: number
  /** Keeps fewer entries of each history. */
  deep?: boolean
  dryRun?: boolean
}

export interface Archived {
  path: string
  archive: string
  entries: number
  bytesBefore: number
  bytesAfter: number
}

export interface NapReport extends Folding {
  archived: Archived[]
  /** Logs that are due to be trimmed, and were not. */
  refused: { path: string; reason: string }[]
  cleanup: CleanupItem[]
  savedBytes: number
  /** An estimate. */
  savedTokens: number
}

interface Log {
  path: string
  shelf: Shelf
  retention: Retention
}

const BYTES_PER_TOKEN = 4
/** Of five entries, a deep nap keeps three. */
const DEEP_SHARE = 3 / 5

/** Folds the inbox, archives old entries and cleans up. A dry run reports the same, and writes nothing. */
export async function nap(root: string, squad: Squad, options: NapOptions): Promise<NapReport> {
  if (options.dryRun) {
    const { notes, additions, kept } = planFold(root, squad)
    const read = (path: string): Buffer => {
      const [log, text] = [readLog(root, path), additions.get(path)]
      return text ? Buffer.concat([log, additionTo(path, log, text)]) : log
    }
    const folded = notes.map(({ path }) => path)
    const archived = archiveLogs(root, squad, options, read)
    return { folded, kept, ...archived, cleanup: planCleanup(root, options.now) }
  }
  const report = await withMemoryLock(root, () => {
    for (const { path } of listLogs(root, squad, options)) finishTrim(root, path)
    return {
      ...applyFold(root, planFold(root, squad)),
      ...archiveLogs(root, squad, options, path => readLog(root, path)),
    }
  })
  return { ...report, cleanup: applyCleanup(root, planCleanup(root, options.now)) }
}

function listLogs(root: string, { memory }: Squad, { now, deep }: NapOptions): Log[] {
  const { decisionsBytes, decisionsDays, historyBytes, historyEntries } = memory.nap
  const logsOf = (shelf: Shelf, retention: Retention): Log[] => shelf.logs.map(path => ({ path, shelf, retention }))
  const history = { bytes: historyBytes, entries: deep ? Math.round(historyEntries * DEEP_SHARE) : historyEntries }
  const decisions = { bytes: decisionsBytes, entries: 1, since: isoDate(Math.max(0, now - decisionsDays * DAY)) }
  return [
    ...logsOf(decisionShelf(root), decisions),
    ...agentFolders(root).flatMap(id => logsOf(historyShelf(root, { id, renamedFrom: [] }), history)),
  ]
}

function archiveLogs(
  root: string,
  squad: Squad,
  options: NapOptions,
  read: (path: string) => Buffer,
): Omit<NapReport, keyof Folding | 'cleanup'> {
  const archived: Archived[] = []
  const refused: NapReport['refused'] = []
  for (const { path, shelf, retention } of listLogs(root, squad, options)) {
    let log = read(path)
    const trim = (archive: string, { kept, entries }: Split): void => {
      if (!options.dryRun && !trimLog(root, path, log, kept))
        return void refused.push({ path, reason: 'It was edited during the nap. Run squad nap again.' })
      archived.push({ path, archive, entries, bytesBefore: log.length, bytesAfter: kept.length })
      log = kept
    }
    const returned = findReturned(root, shelf, log)
    if (returned) trim(returned.archive, returned)
    const split = splitLog(
      log,
      retention,
      entries =>
        new Set([
          ...findAnchors(root, path),
          ...(shelf.logs.includes(PATHS.decisions) ? standingTexts(root, entries) : []),
        ]),
    )
    if (!split) continue
    // Named for its content: a nap that is repeated after a kill writes the same file, and two branches never conflict.
    const ending = `-${fingerprint(log, split.archived)}.md`
    const archive =
      shelf.archives.find(name => name.endsWith(ending)) ?? `${shelf.archive}/${isoDate(options.now)}${ending}`
    if (isIgnored(root, archive)) {
      refused.push({
        path,
        reason: `git ignores ${archive}, so other clones would lose the entries. Remove the rule that \`git check-ignore -v ${archive}\` names.`,
      })
      continue
    }
    if (!options.dryRun) writeDurably(root, archive, split.archived)
    trim(archive, split)
  }
  const savedBytes = archived.reduce((sum, { bytesBefore, bytesAfter }) => sum + bytesBefore - bytesAfter, 0)
  return { archived, refused, savedBytes, savedTokens: Math.round(savedBytes / BYTES_PER_TOKEN) }
}

/** git will not answer for a path with a link in it, so it is asked about the real one. */
function isIgnored(root: string, path: string): boolean {
  return askGit(root, ['check-ignore', '--quiet', '--', locate(root, path)]) !== undefined
}
