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
