import { PATHS } from '../../model/paths'
import { GENERIC, GIVEN } from '../../model/registry'
import { castRows, printCast } from '../cast-report'
import { command, JSON_ARG } from '../command'
import { paint, print, printJson } from '../print'
import { useProject } from '../project'

export default command({
  args: JSON_ARG,
  async run({ args }) {
    const { squad } = await useProject(args)
    const rows = castRows(squad)
    if (args.json) {
      printJson({ ok: true, agents: Object.fromEntries(rows.map(({ id, ...row }) => [id, row])) })
      return true
    }
    printCast(squad)
    const allowed = [GIVEN, GENERIC, ...squad.casting.universes.map(({ name }) => name)]
    if (rows.some(({ universe, status }) => status !== 'retired' && !allowed.includes(universe))) {
      print(
        paint(
          'dim',
          `\nAgents keep their names when the allowlist changes. For a new cast, delete ${PATHS.registry} and build.`,
        ),
      )
    }
    return true
  },
})
