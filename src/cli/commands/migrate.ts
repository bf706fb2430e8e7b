import { migrateTeam } from '../../app/transfer'
import { command } from '../command'
import { printOutcome } from '../migration-report'
import { log, printResult } from '../print'

export default command({
  args: {
    'dry-run': { type: 'boolean', description: 'Write nothing; show what would come over' },
  },
  examples: {
    'squad migrate --dry-run': 'See what would come over',
  },
  async run({ args }) {
    const result = await migrateTeam(args)
    if (result.changes.length === 0)
      log.success(`${result.team.name} is a squadkit team already. There is nothing to migrate.`)
    else printOutcome(result, 'Migrated', args.verbose)
    return args.json ? printResult(result) : true
  },
})
