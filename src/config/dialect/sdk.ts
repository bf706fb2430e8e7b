/** What the original's `defineSquad` returned. A config that gets it through another file has no import to go by. */
const defined = new WeakSet<object>()

const PARTS = ['Agent', 'Budget', 'Casting', 'Ceremony', 'Defaults', 'Hooks', 'Routing', 'Skill', 'Team', 'Telemetry']

const SDK = {
  ...Object.fromEntries(PARTS.map(part => [`define${part}`, (value: unknown): unknown => value])),
  defineSquad: defineWhole,
  defineConfig: defineWhole,
}

/** Stand-ins for the original's packages, so that its configs load whether or not those are installed. */
export const SDK_MODULES: Record<string, unknown> = Object.fromEntries(
  ['@bradygaster/squad', '@bradygaster/squad-sdk', '@bradygaster/squad-cli', '@squad/sdk', '@squad/cli'].flatMap(name =>
    ['', '/builders', '/config', '/types'].map(entry => [name + entry, SDK]),
  ),
)

/** The original took a config from these exports too. */
export const NAMED_EXPORTS = ['config', 'squadConfig']

export function isFromSdk(config: unknown): boolean {
  return typeof config === 'object' && config !== null && defined.has(config)
}

function defineWhole(config: unknown): unknown {
  if (typeof config === 'object' && config) defined.add(config)
  return config
}
