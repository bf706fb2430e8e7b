import { cast } from '../../app/cast'
import { PATHS } from '../../model'
import { printCast } from '../cast-report'
import { command } from '../command'
import { paint, print, printResult } from '../print'

export default command({
  args: {},
  examples: {
    'squad cast': 'List the team',
  },
  async run({ args }) {
    const result = await cast(args)
    if (args.json) return printResult(result)
    printCast(result.detail.rows)
    const advice = `\nAgents keep their names when the allowlist changes. For a new cast, delete ${PATHS.registry} and build.`
    if (result.detail.outsideAllowlist) print(paint('dim', advice))
    return true
  },
})
