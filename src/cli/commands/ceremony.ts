import { previewCeremony, runCeremony, runCeremonyIfDue } from '../../app/ceremony'
import { listCeremonies } from '../../app/ceremony-list'
import { UsageError } from '../../text'
import { printCeremonies, printPreview, whyNotHeld } from '../ceremony-report'
import { command } from '../command'
import { log, print, printResult } from '../print'
import { interruptible, progress, RUN_ARGS } from '../progress'

const RUN_FLAGS = {
  'dry-run': { type: 'boolean', description: 'Show the evidence and prompts; call no model' },
  unattended: { type: 'boolean', description: 'Only if it is due, as watch would' },
  ...RUN_ARGS,
} as const

export default command({
  args: {
    action: { type: 'positional', required: false, description: 'list (the default) or run' },
    id: { type: 'positional', required: false, description: 'The ceremony to run' },
    ...RUN_FLAGS,
  },
  async run({ args, firstOf }) {
    const { action = 'list', id, json } = args
    if (action === 'list') {
      const stray = id ?? firstOf(RUN_FLAGS)?.replace(/^/, '--')
      if (stray) throw new UsageError(`${stray} is only for \`squad ceremony run\`.`)
      const result = await listCeremonies(args)
      return json ? printResult(result) : printCeremonies(result.ceremonies, result.detail.underWatch)
    }
    if (action !== 'run')
      throw new UsageError(
        `Unknown action "${action}".`,
        `Did you mean \`squad ceremony run ${action}\`? The other action is list.`,
      )
    if (id === undefined) throw new UsageError('The ceremony is missing.', '`squad ceremony list` shows them.')
    if (args.unattended && args.dryRun) throw new UsageError('--unattended and --dry-run cannot be used together.')

    // The minutes go to stdout, and everything else to stderr.
    const request = { ...args, id, ...interruptible(progress(args, 'stderr')) }
    if (args.dryRun) {
      const result = await previewCeremony(request)
      return json ? printResult(result) : printPreview(result)
    }
    const result = await (args.unattended ? runCeremonyIfDue : runCeremony)(request)
    if (json) printResult(result)
    else print(result.held ? result.minutes.trimEnd() : whyNotHeld(result))
    if (result.held && result.outcome !== 'done') log.error(`The ceremony has no summary. ${result.reason}`)
    return result.ok
  },
})
