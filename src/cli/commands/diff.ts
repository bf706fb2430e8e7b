import { diff } from '../../app/diff'
import { UsageError } from '../../text'
import { command } from '../command'
import { asMarkdown } from '../diff-markdown'
import { printDifference } from '../diff-report'
import { printReserved, printResult, reserveStdout } from '../print'

export default command({
  args: {
    ref: { type: 'positional', required: false, description: 'The commit to compare with. Default: HEAD' },
    markdown: { type: 'boolean', description: 'Print Markdown, for a pull request comment' },
  },
  examples: {
    'squad diff': 'Compare with the last commit',
    'squad diff origin/main --markdown': 'Describe a branch for its pull request',
  },
  async run({ args }) {
    const { json, markdown, verbose } = args
    if (json && markdown) throw new UsageError('--json and --markdown cannot be used together.')
    if (markdown) reserveStdout()
    const result = await diff(args)
    if (json) printResult(result)
    else if (markdown) printReserved(asMarkdown(result))
    else printDifference(result, verbose)
    return true
  },
})
