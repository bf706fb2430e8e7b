import { takeNap, type Napped } from '../../app/nap'
import { count } from '../../text'
import { command } from '../command'
import { log, print, printResult } from '../print'
import { warnOfOverflow } from '../rules'

export default command({
  args: {
    'dry-run': { type: 'boolean', description: 'Show what would be folded, archived and cleaned up' },
    deep: { type: 'boolean', description: 'Keep fewer entries of each history' },
  },
  examples: {
    'squad nap --dry-run': 'See what would be archived',
  },
  async run({ args }) {
    const result = await takeNap(args)
    if (args.json) printResult(result)
    else printReport(result)
    for (const { path, reason } of result.kept) log.warn(`${path} stays in the inbox. ${reason}`)
    for (const { path, reason } of result.refused) log.error(`${path} cannot be trimmed: ${reason}`)
    warnOfOverflow(result.detail.rules)
    return result.ok
  },
})

function printReport(report: Napped): void {
  const { folded, kept, archived, refused, cleanup, savedBytes, savedTokens, sessions, dryRun } = report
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
