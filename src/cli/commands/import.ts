import { CONFIG_FILE } from '../../config/load/find'
import { importProject } from '../../migrate/archive/import'
import { command, JSON_ARG, UsageError } from '../command'
import { outcomeAsJson, printOutcome } from '../migration-report'
import { printJson } from '../print'

export default command({
  args: {
    file: { type: 'positional', required: true, description: "An export, squadkit's or the original Squad's" },
    force: { type: 'boolean', description: 'Back up and replace the team that is here' },
    'dry-run': { type: 'boolean', description: 'Write nothing; show what the file holds' },
    ...JSON_ARG,
  },
  async run({ args }) {
    if (args.config)
      throw new UsageError(
        `import always writes ${CONFIG_FILE}.`,
        'Leave out --config, and move the file afterwards if you like.',
      )
    const outcome = await importProject({ cwd: args.cwd, file: args.file, force: args.force, dryRun: args['dry-run'] })
    printOutcome(outcome, 'Imported', args.verbose)
    if (args.json) printJson(outcomeAsJson(outcome))
    return true
  },
})
