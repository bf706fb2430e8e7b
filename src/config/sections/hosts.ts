import { DEFAULT_HOST } from '../../hosts/list'
import { HOST_IDS, isOneOf, RUNNER_IDS, type HostId, type RunnerId } from '../../model'
import { unique } from '../../text'
import { choice, either, filledList, refine, type Check } from '../checks'
import type { Context } from '../context'

export const hostsSchema = filledList(choice(HOST_IDS), `Leave it out for ${DEFAULT_HOST.name}.`)

export const runnerSchema = either(
  value => isOneOf(HOST_IDS, value),
  refine(choice(HOST_IDS), id =>
    isOneOf(RUNNER_IDS, id)
      ? undefined
      : [`squadkit cannot run "${id}" unattended.`, `Choose from: ${RUNNER_IDS.join(', ')}. Or set run.agentCmd.`],
  ),
  choice(RUNNER_IDS),
) as Check<RunnerId>

export function resolveHosts({ config }: Context): HostId[] {
  return unique(config.hosts ?? [DEFAULT_HOST.id])
}
