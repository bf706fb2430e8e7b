import { DEFAULT_TIERS } from '../model/models'
import type { Registry } from '../model/registry'
import type { Squad } from '../model/squad'
import { count, oneLine } from '../text/strings'
import { createLookup, type Context } from './context'
import { LIMITS } from './limits'
import type { MergedConfig } from './load/merge'
import { formatPath, type Finding } from './problems'
import { resolveRunning } from './resolve/running'
import { resolveRoster } from './roster'
import { resolveDefaults } from './sections/agents'
import { resolveCasting } from './sections/casting'
import { resolveCeremonies } from './sections/ceremonies'
import { ensureExamplesHold, resolveRouting } from './sections/routing'
import { resolveSkills } from './sections/skills'
import { resolveWatch } from './sections/watch'

export interface ResolveInput {
  config: MergedConfig
  configFile: string
  registry: Registry
  /** Some routing was refused already, so the examples would fail for that reason alone. */
  routingIncomplete: boolean
}

/** Every default is filled in here, so nothing downstream asks whether a value is set. */
export function resolveSquad({ config, configFile, registry, routingIncomplete }: ResolveInput): {
  squad: Squad
  findings: Finding[]
} {
  const findings = new Map<string, Finding>()
  const context: Context = {
    config,
    report: (path, message, hint, extra) =>
      void findings.set(`${formatPath(path)} ${message}`, { path, message, hint, ...extra }),
  }
  ensureWithinLimits(context)

  const name = oneLine(config.team?.name ?? 'Squad')
  const casting = resolveCasting(context, name)
  const roster = resolveRoster(context, casting, registry)
  const watch = resolveWatch(context)
  const lookup = createLookup(context, roster)
  const {
    premium = DEFAULT_TIERS.premium,
    standard = DEFAULT_TIERS.standard,
    fast = DEFAULT_TIERS.fast,
  } = config.models?.tiers ?? {}
  const squad: Squad = {
    configFile,
    team: {
      name,
      description: config.team?.description?.trim(),
      projectContext: (config.team?.projectContext as string | undefined) || undefined,
    },
    defaults: resolveDefaults(context),
    ...roster,
    coordinator: {
      instructions: (config.coordinator?.instructions as string | undefined) || undefined,
      delegateOnly: config.coordinator?.delegateOnly ?? false,
    },
    routing: resolveRouting(context, lookup),
    casting,
    skills: resolveSkills(context),
    ceremonies: resolveCeremonies(context, lookup, watch.timezone),
    models: { tiers: { premium: [...premium], standard: [...standard], fast: [...fast] } },
    ...resolveRunning(context, lookup),
    watch,
  }

  const rulesHold = ![...findings.values()].some(({ path }) => path[0] === 'routing' && path[1] !== 'examples')
  if (rulesHold && !routingIncomplete) ensureExamplesHold(context, squad)
  return { squad, findings: [...findings.values()] }
}

function ensureWithinLimits({ config, report }: Context): void {
  for (const section of ['agents', 'humans', 'skills', 'ceremonies'] as const) {
    const size = Object.keys(config[section]).length
    if (size > LIMITS.entries)
      report(
        [section],
        `has ${count(size, 'entry', 'entries')} with its presets, and the limit is ${count(LIMITS.entries, 'entry', 'entries')}.`,
      )
  }
}
