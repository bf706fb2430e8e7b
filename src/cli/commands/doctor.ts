import { clientSupport } from '../../hosts/copilot/clients'
import { examine } from '../../project/doctor'
import { command, JSON_ARG } from '../command'
import { columns, indent, paint, print, printJson, printProse } from '../print'

const MARKS = { ok: paint('green', '✔'), warning: paint('yellow', '!'), fault: paint('red', '✖') }

export default command({
  args: JSON_ARG,
  async run({ args }) {
    const { checks, squad } = await examine({ cwd: args.cwd, config: args.config })
    const ok = checks.every(({ status }) => status !== 'fault')
    const clients = squad ? clientSupport(squad) : []
    if (args.json) {
      printJson({ ok, checks, clients })
      return ok
    }
    for (const { status, message, fix } of checks)
      printProse(`${MARKS[status]} ${message}${fix ? `\n${indent(fix)}` : ''}`)
    for (const { client, tested, features } of clients) {
      print(`\n${paint('bold', client)}${tested ? '' : paint('dim', ' (from its documentation; not tested)')}`)
      print(
        indent(
          columns(Object.entries(features).map(([feature, support]) => [paint('dim', labelOf(feature)), support])),
        ),
      )
    }
    return ok
  },
})

function labelOf(feature: string): string {
  return feature.replace(/[A-Z]/g, letter => ` ${letter.toLowerCase()}`).replace('mcp', 'MCP')
}
