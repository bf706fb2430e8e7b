import { EXPORT_FILE, exportProject } from '../../migrate/archive/export'
import { workers } from '../../model/members'
import { count } from '../../text/strings'
import { command, JSON_ARG } from '../command'
import { reportProblems } from '../failure'
import { printNotes } from '../migration-report'
import { log, printJson } from '../print'

export default command({
  args: {
    out: { type: 'string', valueHint: 'file', description: `Where to write it (${EXPORT_FILE})` },
    ...JSON_ARG,
  },
  async run({ args }) {
    const { file, squad, files, notes, warnings } = await exportProject({
      cwd: args.cwd,
      config: args.config,
      out: args.out,
    })
    reportProblems(warnings)
    printNotes(notes)
    log.success(
      `Exported ${squad.team.name} to ${file}: ${count(workers(squad).length, 'agent')}, ${count(files.length, 'file')} of memory and skills.`,
    )
    if (args.json) printJson({ ok: true, file, files, notes, warnings })
    return true
  },
})
