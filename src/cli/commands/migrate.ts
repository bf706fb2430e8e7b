import { migrateProject } from '../../migrate/legacy/migrate'
import { command, JSON_ARG } from '../command'
import { outcomeAsJson, printOutcome } from '../migration-report'
import { log, printJson } from '../print'

export default command({
  args: {
    'dry-run': { type: 'boolean', description: 'Write nothing; show what would come over' },
    ...JSON_ARG,
  },
  async run({ args }) {
    const outcome = await migrateProject({ cwd: args.cwd, config: args.config, dryRun: args['dry-run'] })
    if (outcome.changes.length === 0)
      log.success(`${outcome.squad.team.name} is a squadkit team already. There is nothing to migrate.`)
    else printOutcome(outcome, 'Migrated', args.verbose)
    if (args.json) printJson(outcomeAsJson(outcome))
    return true
  },
})
