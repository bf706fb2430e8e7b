import type { HostId } from '../model'
import type { AgentConfig } from './sections/agents'
import type { BudgetConfig } from './sections/budget'
import type { CastingConfig } from './sections/casting'
import type { CeremonyConfig } from './sections/ceremonies'
import type { CoordinatorConfig } from './sections/coordinator'
import type { DefaultsConfig } from './sections/defaults'
import type { HooksConfig } from './sections/hooks'
import type { HumanConfig } from './sections/humans'
import type { MemoryConfig } from './sections/memory'
import type { ModelsConfig } from './sections/models'
import type { RoutingConfig } from './sections/routing'
import type { RunConfig } from './sections/run'
import type { SkillConfig } from './sections/skills'
import type { TeamConfig } from './sections/team'
import type { TelemetryConfig } from './sections/telemetry'
import type { WatchConfig } from './sections/watch'
import type { Appendable } from './types/append'
import type { LockKey } from './types/locks'
import type { MemberIds, Ref, RoleIfNew, Seen, SeenNames, SkillIds, SkillRef } from './types/names'

// Only names are inferred: a type parameter for a whole record would accept misspelt fields. Every reference is
// `NoInfer`, or the compiler would blame the right name and suggest the typo. The array forms are `Iterable`,
// because an array in the union moves errors from the typo up to the section.

/** The config of a project. */
export interface SquadConfig<
  AgentId extends PropertyKey = string,
  AgentName extends string = string,
  HumanId extends string = string,
  SkillId extends PropertyKey = string,
  SkillName extends string = string,
  Base extends PresetEntry = PresetEntry,
> extends Settings<NoInfer<Ref<MemberIds<AgentId, AgentName, HumanId, Base>>>> {
  /** Presets: imported, by package name or by relative path. Earlier entries win. @default [] */
  extends?: readonly Base[]
  /** The agents, by id. `false` drops a preset's. Required, unless a preset has some. */
  agents?:
    | { readonly [Id in AgentId]: AgentConfig<NoInfer<SkillRef<SkillIds<SkillId, SkillName, Base>>>> | false }
    | Iterable<AgentConfig<NoInfer<SkillRef<SkillIds<SkillId, SkillName, Base>>>> & { name: AgentName }>
  /** People who can be routed to, by id. They are never dispatched. @default {} */
  humans?: { readonly [Id in HumanId]: HumanConfig | false }
  /** Know-how that is handed to agents when a task calls for it, by id. @default {} */
  skills?: { readonly [Id in SkillId]: SkillConfig | false } | Iterable<SkillConfig & { name: SkillName }>
  /** Keys that neither a config which extends this one nor a flag can change. @default [] */
  locked?: readonly LockKey<never, never, unknown, unknown>[]
}

/** What `defineSquad` takes: a `SquadConfig` that can append. The last four only record what was given. */
interface Definition<
  AgentId extends PropertyKey,
  AgentName extends string,
  HumanId extends string,
  SkillId extends PropertyKey,
  SkillName extends string,
  Base extends PresetEntry,
  Agents,
  Routing,
  Ceremonies,
  Promised extends string,
>
  extends
    Omit<Extending<MemberIds<AgentId, AgentName, HumanId, Base>>, 'routing' | 'ceremonies'>,
    Pick<SquadConfig<AgentId, AgentName, HumanId, SkillId, SkillName, Base>, 'humans'> {
  /** Presets: imported, by package name or by relative path. Earlier entries win. @default [] */
  extends?: readonly Base[] | SeenNames<Promised>
  /** The agents, by id. `false` drops a preset's. Required, unless a preset has some. */
  agents?:
    | {
        readonly [Id in AgentId]:
          | (AgentEntry<SkillIds<SkillId, SkillName, Base>> & NoInfer<RoleIfNew<Id, Agents, Base, Promised>>)
          | false
      }
    | Iterable<AgentEntry<SkillIds<SkillId, SkillName, Base>> & { name: AgentName }>
    | Seen<Agents>
  /** Know-how that is handed to agents when a task calls for it, by id. @default {} */
  skills?:
    | { readonly [Id in SkillId]: Appendable<SkillConfig> | false }
    | Iterable<Appendable<SkillConfig> & { name: SkillName }>
  /** Who gets which work. @default {} */
  routing?: Extending<MemberIds<AgentId, AgentName, HumanId, Base>>['routing'] | Seen<Routing>
  /** Team meetings, by id. @default {} */
  ceremonies?: Extending<MemberIds<AgentId, AgentName, HumanId, Base>>['ceremonies'] | Seen<Ceremonies>
  /** Keys that neither a config which extends this one nor a flag can change, such as `run.reviewer`. @default [] */
  locked?: readonly NoInfer<
    LockKey<MemberIds<AgentId, AgentName, HumanId, Base>, SkillIds<SkillId, SkillName, Base>, Routing, Ceremonies>
  >[]
}

type Extending<Member extends string> = Appendable<Settings<NoInfer<Ref<Member>>>>

type AgentEntry<Skill extends string> = Appendable<AgentConfig<NoInfer<SkillRef<Skill>>>>

/** The names one by one, so that a preset's declaration does not refer to how they were worked out. */
type Each<Name extends string> = Name extends unknown ? Name : never

/** The sections that declare no names. */
export interface Settings<Member extends string = string> {
  /** The hosts to build for. @default ['copilot'] */
  hosts?: readonly HostId[]
  /** The team's name and what it should know of the project. @default {} */
  team?: TeamConfig<Member>
  /** Settings for agents that have none of their own. @default {} */
  defaults?: DefaultsConfig
  /** The agent that you talk to, which hands work to the others. @default {} */
  coordinator?: CoordinatorConfig
  /** Who gets which work. @default {} */
  routing?: RoutingConfig<Member>
  /** Where agents' names come from. @default {} */
  casting?: CastingConfig
  /** Team meetings, by id. @default {} */
  ceremonies?:
    | Readonly<Record<string, CeremonyConfig<Member> | false>>
    | Iterable<CeremonyConfig<Member> & { name: string }>
  /** The models behind the tiers. @default {} */
  models?: ModelsConfig
  /** How much an agent is told, and when old memory is archived. @default {} */
  memory?: MemoryConfig
  /** What agents may not do. @default {} */
  hooks?: HooksConfig
  /** The agent host's OpenTelemetry export. @default off */
  telemetry?: TelemetryConfig
  /** How any agent is run, and the gates that its work has to pass. @default {} */
  run?: RunConfig<Member>
  /** How Ralph watches the issues. A flag of `squad watch` beats its key here. @default {} */
  watch?: WatchConfig
}

export interface PresetRoot {
  /** `import.meta.url`, so that relative paths and errors lead to the preset's own file. @default none */
  root?: string | URL
}

/** A config that others can extend. Its type carries only its names, so it does not grow as presets nest. */
export interface Preset<MemberId extends string = string, SkillId extends string = string> {
  /** For the type checker only. There is no such value. */
  readonly '~names': { members: MemberId; skills: SkillId }
}

/** A preset, a function that returns one, a package name or a relative path. */
export type PresetEntry = string | object

/** Defines a team. Export the result as the default of `squad.config.ts`. */
export function defineSquad<
  const AgentId extends PropertyKey = never,
  const AgentName extends string = never,
  const HumanId extends string = never,
  const SkillId extends PropertyKey = never,
  const SkillName extends string = never,
  const Base extends PresetEntry = never,
  const Agents = unknown,
  const Routing = unknown,
  const Ceremonies = unknown,
  Promised extends string = never,
>(
  config: Definition<AgentId, AgentName, HumanId, SkillId, SkillName, Base, Agents, Routing, Ceremonies, Promised>,
): Preset<Each<MemberIds<AgentId, AgentName, HumanId, Base>>, Each<SkillIds<SkillId, SkillName, Base>>> {
  return config as never
}

/** Defines a preset. For one that takes options, export a function that returns this. */
export function definePreset<
  const AgentId extends PropertyKey = never,
  const AgentName extends string = never,
  const HumanId extends string = never,
  const SkillId extends PropertyKey = never,
  const SkillName extends string = never,
  const Base extends PresetEntry = never,
  const Agents = unknown,
  const Routing = unknown,
  const Ceremonies = unknown,
  Promised extends string = never,
>(
  preset: Definition<AgentId, AgentName, HumanId, SkillId, SkillName, Base, Agents, Routing, Ceremonies, Promised> &
    PresetRoot,
): Preset<Each<MemberIds<AgentId, AgentName, HumanId, Base>>, Each<SkillIds<SkillId, SkillName, Base>>> {
  return preset as never
}

// These take `{ append }` and are typed as if they did not, so that code which reads a list from one still compiles.

type Named<Name extends string> = [Name] extends [never] ? unknown : { name: Name }

/** Types an agent that is written outside `defineSquad`. */
export function defineAgent<const Name extends string = never, const SkillId extends string = never>(
  agent: Appendable<AgentConfig<SkillId>> & { name?: Name },
): NoInfer<AgentConfig<SkillId> & Named<Name>> {
  return agent as never
}

/** Types a skill that is written outside `defineSquad`. */
export function defineSkill<const Name extends string = never>(
  skill: Appendable<SkillConfig> & { name?: Name },
): NoInfer<SkillConfig & Named<Name>> {
  return skill as never
}

/** Types a ceremony that is written outside `defineSquad`. */
export function defineCeremony<const Name extends string = never, const Member extends string = never>(
  ceremony: Appendable<CeremonyConfig<Member>> & { name?: Name },
): NoInfer<CeremonyConfig<Member> & Named<Name>> {
  return ceremony as never
}

/** Types a `team` that is written outside `defineSquad`. */
export function defineTeam<const Member extends string = never>(
  team: Appendable<TeamConfig<Member>>,
): NoInfer<TeamConfig<Member>> {
  return team as never
}

/** Types `routing` that is written outside `defineSquad`. Its references are checked where it is used. */
export function defineRouting<const Member extends string = never>(
  routing: Appendable<RoutingConfig<Member>>,
): NoInfer<RoutingConfig<Member>> {
  return routing as never
}

/** Types `casting` that is written outside `defineSquad`. */
export function defineCasting(casting: Appendable<CastingConfig>): CastingConfig {
  return casting as never
}

/** Types `defaults` that are written outside `defineSquad`. */
export function defineDefaults(defaults: Appendable<DefaultsConfig>): DefaultsConfig {
  return defaults as never
}

/** Types a `budget` that is written outside `defineSquad`. */
export function defineBudget(budget: BudgetConfig): BudgetConfig {
  return budget
}

/** Types `hooks` that are written outside `defineSquad`. */
export function defineHooks(hooks: Appendable<HooksConfig>): HooksConfig {
  return hooks as never
}

/** Types `telemetry` that is written outside `defineSquad`. */
export function defineTelemetry(telemetry: TelemetryConfig): TelemetryConfig {
  return telemetry
}
