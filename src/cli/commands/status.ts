import { status } from '../../app/status'
import { command } from '../command'
import { printResult } from '../print'
import { printStatus } from '../status-report'

export default command({
  args: { since: { type: 'string', valueHint: 'time', description: 'How far back to look. Default: 1d' } },
  examples: {
    'squad status': 'The last day',
    'squad status --since 7d': 'The last week',
  },
  async run({ args }) {
    const result = await status(args)
    if (args.json) return printResult(result)
    printStatus(result, result.detail.squad, args.verbose)
    return true
  },
})
