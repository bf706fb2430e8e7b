import { join } from 'node:path'
import { findConfig } from '../../config/load/find'
import { isInside } from '../../io/files'
import { buildProject } from '../../project/build'
import { buildAsJson, reportBuild, type ReportOptions } from '../build-report'
import { command, JSON_ARG, UsageError } from '../command'
import { reportFailure } from '../failure'
import { paint, print, printJson } from '../print'

export default command({
  args: {
    check: { type: 'boolean', description: 'Write nothing; exit 1 if a file is out of date' },
    'dry-run': { type: 'boolean', description: 'Write nothing; show what would change' },
    watch: { type: 'boolean', description: 'Build again whenever the config changes' },
    force: { type: 'boolean', description: 'Back up and replace files that were edited' },
    ...JSON_ARG,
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
    const options = {
      cwd: args.cwd,
      config: args.config,
      check: args.check,
      dryRun: args['dry-run'],
      force: args.force,
      verbose: args.verbose,
    }
    if (args.watch) return buildOnChange(options)
    const result = await buildProject(options)
    await reportBuild(result, options)
    if (args.json) printJson(await buildAsJson(result))
    return result.ok
  },
})

async function buildOnChange(options: ReportOptions): Promise<never> {
  const [{ runFresh }, { filesToTrack, trackInputs, untilChanged }] = await Promise.all([
    import('../../project/thread'),
    import('../../project/inputs'),
  ])
  const { root, file } = findConfig(options)
  const isOutput = (path: string): boolean =>
    path === root ||
    ['.squad', '.github', '.gitignore', '.gitattributes'].some(name => isInside(join(root, name), path))
  let files = [file]
  for (;;) {
    const startedAt = Date.now()
    const result = await runFresh('build', options)
    files = filesToTrack(result, files)
    const inputs = trackInputs(files, startedAt, isOutput)
    if ('value' in result) await reportBuild(result.value, options)
    else reportFailure(result.error, {})
    print(paint('dim', 'Watching for changes. Ctrl+C stops.'))
    await untilChanged(inputs)
  }
}
