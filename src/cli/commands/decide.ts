import { decide } from '../../app/decide'
import { command } from '../command'
import { log, print, printResult } from '../print'
import { warnOfOverflow } from '../rules'

export default command({
  args: {
    title: { type: 'positional', required: true, description: 'What was decided, in one line' },
    by: { type: 'string', valueHint: 'who', description: 'A member, or any person. Default: your name in git' },
    what: { type: 'string', valueHint: 'text', description: 'The decision in full' },
    why: { type: 'string', valueHint: 'text', description: 'The reason' },
    rule: { type: 'boolean', description: 'Make it a standing rule: in every brief until replaced' },
    replaces: { type: 'string', valueHint: 'title', description: 'The earlier decision that this one replaces' },
  },
  examples: {
    'squad decide "Use Postgres" --why "We need transactions"': 'Agents get this with related tasks',
    'squad decide "Never force-push" --rule': 'Agents get this with every task',
  },
  async run({ args }) {
    const result = await decide(args)
    const { path, replaces, redacted, detail } = result
    if (detail.meant)
      log.warn(
        `"${detail.author}" is not on the team, and was recorded as written. The nearest member is "${detail.meant}".`,
      )
    warnOfOverflow(detail.rules)
    if (args.json) return printResult(result)
    log.success(
      `Recorded ${detail.rules ? 'as a standing rule ' : ''}in ${path}${replaces ? `, replacing "${replaces}"` : ''}.${redacted ? ' Parts of it were redacted.' : ''}`,
    )
    if (detail.replacesRule && !detail.rules)
      print('That rule is retired, and this decision is not one. To set a new rule, use --rule.')
    return true
  },
})
