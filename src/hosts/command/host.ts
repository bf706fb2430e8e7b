import type { Host } from '../host'

/** Any program, by the protocol in `docs/runs.md`. */
export const commandHost: Host = {
  isStartedBy: command => command !== undefined,
  openRunner: async launch => (await import('./runner')).createCommandRunner(launch),
}
