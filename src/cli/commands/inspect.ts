import { inspect } from 'node:util'
import { inspectConfig } from '../../app/inspect'
import { oneLine } from '../../text'
import { command } from '../command'
import { columns, indent, paint, print, printResult } from '../print'
import { clipToWidth } from '../width'

export default command({
  args: {},
  examples: {
    'squad inspect': 'See which values come from which preset',
  },
  async run({ args }) {
    const result = await inspectConfig(args)
    if (args.json) return printResult(result)
    const { layers, values, removals } = result.detail
    const show = (value: unknown): string => {
      const text = oneLine(
        inspect(value, { breakLength: Infinity, depth: 4, maxStringLength: null }).replace(/, \w+: undefined/g, ''),
      )
      return args.verbose ? text : clipToWidth(text, Math.max(40, (process.stdout.columns ?? 120) - 36))
    }
    for (const layer of layers) {
      const rows = [...values, ...removals]
        .filter(value => value.layer === layer)
        .flatMap(({ key, value, appends, hides }) => [
          [key, `${appends ? paint('green', '+ ') : ''}${paint('dim', show(value))}`],
          ...(hides.length > 0 ? [['', paint('yellow', `hides the value of ${hides.join(' and ')}`)]] : []),
        ])
      const locks = Object.keys(result.locked).filter(key => result.locked[key] === layer)
      if (locks.length > 0) rows.push(['locked', paint('cyan', locks.join(', '))])
      print(
        `${paint('bold', layer)}\n${indent(rows.length > 0 ? columns(rows) : paint('dim', 'sets nothing that is not overridden'))}\n`,
      )
    }
    print(paint('dim', 'Strongest layer first; + is appended. The rest has its default: see --json.'))
    return true
  },
})
