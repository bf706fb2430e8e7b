import type { Registry, Squad } from '../model'
import { checkTargets } from '../targets'
import { count } from '../text'
import { createLookup, type Context } from './context'
import { RECORDS } from './keys'
import { LIMITS } from './limits'
import { formatPath, type Finding } from './problems'
import { resolveRoster } from './roster'
import { resolveCasting } from './sections/casting'
import { resolveCeremonies } from './sections/ceremonies'
import { resolveCoordinator } from './sections/coordinator'
import { resolveDefaults } from './sections/defaults'
import { resolveHooks } from './sections/hooks'
import { resolveHosts } from './sections/hosts'
import { resolveMemory } from './sections/memory'
import { resolveModels } from './sections/models'
import { ensureExamplesHold, resolveRouting } from './sections/routing'
import { resolveRun } from './sections/run'
import { resolveSkills } from './sections/skills'
import { resolveTeam } from './sections/team'
import { resolveTelemetry } from './sections/telemetry'
import { resolveWatch } from './sections/watch'

export interface ResolveInput extends Omit<Context, 'report'> {
  configFile: string
  registry: Registry
  /** Some routing was refused already, so the examples would fail for that reason alone. */
  routingIncomplete: boolean
}

/** Every default is filled in here, so nothing downstream asks whether a value is set. */
export function resolveSquad({ configFile, registry, routingIncomplete, ...input }: ResolveInput): {
  squad: Squad
  findings: Finding[]
} {
  const findings = new Map<string, Finding>()
  const context: Context = {
    ...input,
    report: (path, message, hint, extra) =>
      void findings.set(`${formatPath(path)} ${message}`, { path, message, hint, ...extra }),
  }
  ensureWithinLimits(context)

  const team = resolveTeam(context)
  const casting = resolveCasting(context, team.name)
  const roster = resolveRoster(context, casting, registry)
  const watch = resolveWatch(context)
  const lookup = createLookup(context, roster)
  const squad: Squad = {
    configFile,
    hosts: resolveHosts(context),
    team,
    defaults: resolveDefaults(context),
    ...roster,
    coordinator: resolveCoordinator(context),
    routing: resolveRouting(context, lookup),
    casting,
    skills: resolveSkills(context),
    ceremonies: resolveCeremonies(context, lookup, watch.timezone),
    models: resolveModels(context),
    memory: resolveMemory(context),
    hooks: resolveHooks(context),
    telemetry: resolveTelemetry(context),
    run: resolveRun(context, lookup),
    watch,
  }
  checkTargets(context, squad)

  const rulesHold = ![...findings.values()].some(({ path }) => path[0] === 'routing' && path[1] !== 'examples')
  if (rulesHold && !routingIncomplete) ensureExamplesHold(context, squad)
  return { squad, findings: [...findings.values()] }
}

function ensureWithinLimits({ config, report }: Context): void {
  for (const section of RECORDS) {
    const size = Object.keys(config[section]).length
    if (size > LIMITS.entries)
      report(
        [section],
        `has ${count(size, 'entry', 'entries')} with its presets, and the limit is ${count(LIMITS.entries, 'entry', 'entries')}.`,
      )
  }
}
