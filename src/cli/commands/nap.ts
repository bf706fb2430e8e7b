import { systemClock } from '../../adapters/clock'
import { openRepository } from '../../adapters/git/repository'
import { findGitRoot } from '../../io/git'
import { nap, type NapReport } from '../../memory/nap'
import { pruneSessions, type Pruned } from '../../runtime/session/prune'
import { count } from '../../text/strings'
import { command, JSON_ARG } from '../command'
import { log, print, printJson } from '../print'
import { useProject } from '../project'

export default command({
  args: {
    'dry-run': { type: 'boolean', description: 'Show what would be folded, archived and cleaned up' },
    deep: { type: 'boolean', description: 'Keep fewer entries of each history' },
    ...JSON_ARG,
  },
  async run({ args }) {
    const { root, squad } = await useProject(args)
    const dryRun = args['dry-run'] ?? false
    const report = await nap(root, squad, { now: Date.now(), deep: args.deep, dryRun })
    const sessions = findGitRoot(root)
      ? await pruneSessions({ root, repository: await openRepository(root), clock: systemClock }, dryRun)
      : []
    const ok = report.refused.length === 0
    if (args.json) printJson({ ok, dryRun, ...report, sessions })
    else printReport(report, sessions, dryRun)
    for (const { path, reason } of report.kept) log.warn(`${path} stays in the inbox. ${reason}`)
    for (const { path, reason } of report.refused) log.error(`${path} cannot be trimmed: ${reason}`)
    return ok
  },
})

function printReport(
  { folded, kept, archived, refused, cleanup, savedBytes, savedTokens }: NapReport,
  sessions: Pruned[],
  dryRun: boolean,
): void {
  const [fold, archive, remove, save] = dryRun
    ? ['Would fold', 'Would archive', 'Would delete', 'Would save']
    : ['Folded', 'Archived', 'Deleted', 'Saved']
  const lines = [
    ...(folded.length > 0 ? [`${fold} ${count(folded.length, 'inbox file')}`] : []),
    ...archived.map(
      item =>
        `${archive} ${count(item.entries, 'entry', 'entries')} of ${item.path} (${size(item.bytesBefore)} → ${size(item.bytesAfter)}) in ${item.archive}`,
    ),
    ...cleanup.map(({ path, action, bytes }) => `${action === 'delete' ? remove : archive} ${path} (${size(bytes)})`),
    ...sessions.map(
      ({ id, what, branch }) =>
        `${remove} the ${what} of session ${id}${branch ? ` (any work in it is kept on ${branch})` : ''}`,
    ),
  ]
  for (const line of lines) print(line)
  if (savedBytes > 0)
    log.success(
      `${save} ${size(savedBytes)} of context, about ${count(savedTokens, 'token')}. squad recall searches the archives too.`,
    )
  if (lines.length + kept.length + refused.length === 0) print('Nothing to fold, archive or clean up.')
}

function size(bytes: number): string {
  return bytes < 1024 ? count(bytes, 'byte') : `${Math.round(bytes / 1024).toLocaleString('en-US')} KiB`
}
