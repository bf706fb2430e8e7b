import { build, buildOnChange } from '../../app/build'
import { UsageError } from '../../text'
import { buildAsJson, reportBuild } from '../build-report'
import { command } from '../command'
import { reportFailure } from '../failure'
import { paint, print, printJson } from '../print'

export default command({
  args: {
    check: { type: 'boolean', description: 'Write nothing; exit 1 if a file is out of date' },
    'dry-run': { type: 'boolean', description: 'Write nothing; show what would change' },
    watch: { type: 'boolean', description: 'Build again whenever the config changes' },
    force: { type: 'boolean', description: 'Back up and replace files that were edited' },
  },
  examples: {
    'squad build': 'After each change to the config',
    'squad build --check': 'In CI: fail if a file is out of date',
  },
  async run({ args }) {
    for (const [flag, other] of [
      ['check', 'force'],
      ['check', 'watch'],
      ['watch', 'force'],
      ['watch', 'json'],
    ] as const) {
      if (args[flag] && args[other]) throw new UsageError(`--${flag} and --${other} cannot be used together.`)
    }
    if (args.watch) {
      for await (const result of buildOnChange(args)) {
        if ('value' in result) await reportBuild(result.value, args)
        else reportFailure(result.error, {})
        print(paint('dim', 'Watching for changes. Ctrl+C stops.'))
      }
    }
    const result = await build(args)
    await reportBuild(result, args)
    if (args.json) printJson(await buildAsJson(result))
    return result.ok
  },
})
