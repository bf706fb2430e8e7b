import { importTeam } from '../../app/transfer'
import { command } from '../command'
import { printOutcome } from '../migration-report'
import { printResult } from '../print'

export default command({
  args: {
    file: { type: 'positional', required: true, description: "An export, squadkit's or the original Squad's" },
    force: { type: 'boolean', description: 'Back up and replace the team that is here' },
    'dry-run': { type: 'boolean', description: 'Write nothing; show what the file holds' },
  },
  examples: {
    'squad import team.json --dry-run': 'See the team and its commands first',
  },
  async run({ args }) {
    const result = await importTeam(args)
    printOutcome(result, 'Imported', args.verbose)
    return args.json ? printResult(result) : true
  },
})
