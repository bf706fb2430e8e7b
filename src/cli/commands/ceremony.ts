import { ceremonyAsAsked } from '../../app/ceremony'
import { printCeremonies, printPreview, whyNotHeld } from '../ceremony-report'
import { command } from '../command'
import { log, print, printResult } from '../print'
import { interruptible, progress, RUN_ARGS } from '../progress'

export default command({
  args: {
    action: { type: 'positional', required: false, description: 'list (the default) or run' },
    id: { type: 'positional', required: false, description: 'The ceremony to run' },
    'dry-run': { type: 'boolean', description: 'Show the evidence and prompts; call no model' },
    unattended: { type: 'boolean', description: 'Only if it is due, as watch would' },
    ...RUN_ARGS,
  },
  examples: {
    'squad ceremony list': 'See when each is held',
    'squad ceremony run retro': 'Hold the retrospective now',
  },
  async run({ args }) {
    // The minutes go to stdout, and everything else to stderr.
    const result = await ceremonyAsAsked({ ...args, ...interruptible(progress(args, 'stderr')) })
    if ('ceremonies' in result)
      return args.json ? printResult(result) : printCeremonies(result.ceremonies, result.detail.underWatch)
    if ('dryRun' in result) return args.json ? printResult(result) : printPreview(result)
    if (args.json) printResult(result)
    else print(result.held ? result.minutes.trimEnd() : whyNotHeld(result))
    if (result.held && result.outcome !== 'done') log.error(`The ceremony has no summary. ${result.reason}`)
    return result.ok
  },
})
