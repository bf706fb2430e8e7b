import { suggest } from '../../text/strings'
import { listCeremonies } from '../ceremony-list'
import { runCeremony } from '../ceremony-run'
import { command, JSON_ARG, UsageError } from '../command'
import { RUN_ARGS, useTeam } from '../runtime'

const RUN_FLAGS = {
  'dry-run': { type: 'boolean', description: 'Show the evidence and prompts; call no model' },
  unattended: { type: 'boolean', description: 'Only if it is due, as watch would' },
  ...RUN_ARGS,
} as const

export default command({
  args: {
    action: { type: 'positional', required: false, description: 'list (the default) or run' },
    id: { type: 'positional', required: false, description: 'The ceremony to run' },
    ...RUN_FLAGS,
    ...JSON_ARG,
  },
  async run({ args }) {
    const { action = 'list', id } = args
    if (action === 'list') {
      const stray =
        id ??
        Object.keys(RUN_FLAGS)
          .find(flag => args[flag] !== undefined)
          ?.replace(/^/, '--')
      if (stray) throw new UsageError(`${stray} is only for \`squad ceremony run\`.`)
      return listCeremonies(await useTeam(args), args.json)
    }
    if (action !== 'run')
      throw new UsageError(
        `Unknown action "${action}".`,
        `Did you mean \`squad ceremony run ${action}\`? The other action is list.`,
      )
    if (id === undefined) throw new UsageError('The ceremony is missing.', '`squad ceremony list` shows them.')
    if (args.unattended && args['dry-run']) throw new UsageError('--unattended and --dry-run cannot be used together.')

    const team = await useTeam(args)
    const { ceremonies } = team.squad
    const ceremony =
      ceremonies.find(other => other.id === id) ??
      ceremonies.find(other => [other.id, other.name].some(name => name.toLowerCase() === id.toLowerCase()))
    if (!ceremony)
      throw new UsageError(
        `There is no ceremony "${id}".`,
        suggest(
          id,
          ceremonies.map(other => other.id),
        ) ?? 'Declare it under `ceremonies` in the config.',
      )
    return runCeremony(team, ceremony, { ...args, dryRun: args['dry-run'] })
  },
})
