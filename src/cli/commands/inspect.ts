import { inspect } from 'node:util'
import { inspectConfig } from '../../app/inspect'
import { oneLine } from '../../text'
import { command } from '../command'
import { columns, indent, paint, print, printResult } from '../print'
import { clipToWidth } from '../width'

export default command({
  args: {},
  async run({ args }) {
    const result = await inspectConfig(args)
    if (args.json) return printResult(result)
    const { layers, values } = result.detail
    const show = (value: unknown): string => {
      const text = oneLine(
        inspect(value, { breakLength: Infinity, depth: 4, maxStringLength: null }).replace(/, \w+: undefined/g, ''),
      )
      return args.verbose ? text : clipToWidth(text, Math.max(40, (process.stdout.columns ?? 120) - 36))
    }
    for (const layer of layers) {
      const rows = values
        .filter(value => value.layer === layer)
        .map(({ key, value }) => [key, paint('dim', show(value))])
      print(
        `${paint('bold', layer)}\n${indent(rows.length > 0 ? columns(rows) : paint('dim', 'sets nothing that is not overridden'))}\n`,
      )
    }
    print(paint('dim', 'Strongest layer first. Anything else has its default; --json shows it all.'))
    return true
  },
})
