import { exportTeam } from '../../app/transfer'
import { EXPORT_FILE } from '../../migrate/archive/export'
import { workers } from '../../model'
import { count } from '../../text'
import { command } from '../command'
import { reportProblems } from '../failure'
import { printNotes } from '../migration-report'
import { log, printResult } from '../print'

export default command({
  args: {
    out: { type: 'string', valueHint: 'file', description: `Where to write it (${EXPORT_FILE})` },
  },
  examples: {
    'squad export --out team.json': 'Save the team as team.json',
  },
  async run({ args }) {
    const result = await exportTeam(args)
    const { file, files, notes, warnings, detail: squad } = result
    reportProblems(warnings)
    printNotes(notes)
    log.success(
      `Exported ${squad.team.name} to ${file}: ${count(workers(squad).length, 'agent')}, ${count(files.length, 'file')} of memory and skills.`,
    )
    return args.json ? printResult(result) : true
  },
})
