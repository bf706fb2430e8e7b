import { doctor } from '../../app/doctor'
import { command } from '../command'
import { columns, indent, paint, print, printProse, printResult } from '../print'

const MARKS = { ok: paint('green', '✔'), warning: paint('yellow', '!'), fault: paint('red', '✖') }

export default command({
  args: {},
  examples: {
    'squad doctor': 'Check the config, git and each host',
  },
  async run({ args }) {
    const result = await doctor(args)
    if (args.json) return printResult(result)
    const { ok, checks, clients } = result
    for (const { status, message, fix } of checks)
      printProse(`${MARKS[status]} ${message}${fix ? `\n${indent(fix)}` : ''}`)
    for (const { client, tested, features } of clients) {
      print(`\n${paint('bold', client)}${tested ? '' : paint('dim', ' (from its documentation; not tested)')}`)
      const rows = Object.entries(features).map(([feature, support]) => [paint('dim', labelOf(feature)), support])
      print(indent(columns(rows)))
    }
    return ok
  },
})

function labelOf(feature: string): string {
  return feature.replace(/[A-Z]/g, letter => ` ${letter.toLowerCase()}`).replace('mcp', 'MCP')
}
