import { inspect } from 'node:util'
import { traceValues } from '../../config/load/provenance'
import type { Squad } from '../../model/squad'
import { clip, oneLine } from '../../text/strings'
import { command, JSON_ARG } from '../command'
import { columns, indent, paint, print, printJson } from '../print'
import { useProject } from '../project'

export default command({
  args: JSON_ARG,
  async run({ args }) {
    const { squad, draft } = await useProject(args)
    const { layers, values } = traceValues(draft)
    if (args.json) {
      printJson({
        ok: true,
        ...asConfig(squad),
        layers,
        sources: Object.fromEntries(values.map(({ key, layer }) => [key, layer])),
      })
      return true
    }
    const show = (value: unknown): string => {
      const text = oneLine(
        inspect(value, { breakLength: Infinity, depth: 4, maxStringLength: null }).replace(/, \w+: undefined/g, ''),
      )
      return args.verbose ? text : clip(text, Math.max(40, (process.stdout.columns ?? 120) - 36))
    }
    for (const layer of layers) {
      const rows = values
        .filter(value => value.layer === layer)
        .map(({ key, value }) => [key, paint('dim', show(value))])
      print(
        `${paint('bold', layer)}\n${indent(rows.length > 0 ? columns(rows) : paint('dim', 'sets nothing that is not overridden'))}\n`,
      )
    }
    print(paint('dim', 'Strongest layer first. Anything else has its default; --json shows it all.'))
    return true
  },
})

/** With records by id, as a config is written. */
function asConfig({ cast: _cast, casting, agents, humans, skills, ceremonies, ...rest }: Squad): object {
  const byId = (items: { id: string }[]): object => Object.fromEntries(items.map(({ id, ...item }) => [id, item]))
  return {
    ...rest,
    team: { ...rest.team, members: [...agents, ...humans].map(({ id }) => id) },
    agents: byId(agents),
    humans: byId(humans),
    skills: byId(skills),
    ceremonies: byId(ceremonies),
    casting: {
      allowlistUniverses: casting.universes.map(({ name }) => name),
      overflowStrategy: casting.overflowStrategy,
      capacity: Object.fromEntries(casting.universes.map(({ name, capacity }) => [name, capacity])),
    },
  }
}
