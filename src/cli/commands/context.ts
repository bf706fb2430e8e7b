import { context } from '../../app/context'
import { command } from '../command'
import { print, printResult } from '../print'
import { warnOfOverflow } from '../rules'

export default command({
  args: {
    agent: { type: 'positional', required: true, description: "The agent's id or name" },
    task: { type: 'positional', required: true, description: 'The task. Its first line is the title' },
  },
  examples: {
    'squad context dev "Round the invoice totals"': 'Read what dev would be told',
  },
  async run({ args }) {
    const result = await context(args)
    warnOfOverflow(result.detail.rules)
    if (args.json) return printResult(result)
    print(result.text)
    return true
  },
})
