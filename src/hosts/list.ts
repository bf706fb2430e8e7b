import type { Squad } from '../model'
import { commandHost } from './command/host'
import { copilotHost } from './copilot/host'
import type { Host, HostTarget } from './host'

const HOSTS: readonly Host[] = [copilotHost]

export const HOST_TARGETS: readonly HostTarget[] = HOSTS.flatMap(({ target }) => target ?? [])

/** The host whose models are the default, and that messages and shared files send people to. */
export const MAIN_HOST: HostTarget = copilotHost.target

/** The host that runs the team unattended. A program that no other host knows speaks the custom protocol. */
export function hostOf({ run }: Squad): Host {
  return HOSTS.find(host => host.isStartedBy(run.agentCmd)) ?? commandHost
}

/** What a job has to provide. A custom command that names a host's program, as `copilot -p {prompt}` does, needs it too. */
export function needsOnActions(squad: Squad): Host['onActions'] {
  const isNamed = ({ onActions }: Host): unknown => squad.run.agentCmd?.some(word => onActions?.program.test(word))
  return hostOf(squad).onActions ?? HOSTS.find(isNamed)?.onActions
}
