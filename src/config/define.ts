import type { BuiltInId } from '../model'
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
import type { AnyText } from './values'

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
}

/** The sections that declare no names. */
export interface Settings<Member extends string = string> {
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

type Ref<Id extends string> = Id | BuiltInId | `@${Id | BuiltInId}`

/** Only build knows the repository's own skills. Beside declared ones they go by folder, so that a typo stays an error. */
type SkillRef<Id extends string> = [Id] extends [never] ? AnyText : Id | `.${string}/skills/${string}`

type MemberIds<AgentId, AgentName extends string, HumanId extends string, Base> =
  | Known<Keys<AgentId> | HumanId | AgentName | Slug<AgentName>>
  | Inherited<Base, 'members'>

type SkillIds<SkillId, SkillName extends string, Base> =
  | Known<Keys<SkillId> | SkillName | Slug<SkillName>>
  | Inherited<Base, 'skills'>

/** The keys that are inferred from the array form, such as `length`, are no ids. */
type Keys<Key> = string extends Key ? string : number extends Key ? never : `${Key & (string | number)}`

/** The names in a preset given as a string are unknown until build, which checks them. */
type Inherited<Base, Kind extends 'members' | 'skills'> = Base extends (...options: never[]) => infer Result
  ? Inherited<Awaited<Result>, Kind>
  : Base extends Preset
    ? Known<Base['~names'][Kind]>
    : AnyText

type Known<Name extends string> = Name extends unknown ? (string extends Name ? AnyText : Name) : never

type Slug<Name extends string> = string extends Name
  ? Name
  : Name extends `${infer Head} ${infer Rest}`
    ? `${Lowercase<Head>}-${Slug<Rest>}`
    : Lowercase<Name>

/** Defines a team. Export the result as the default of `squad.config.ts`. */
export function defineSquad<
  const AgentId extends PropertyKey = never,
  const AgentName extends string = never,
  const HumanId extends string = never,
  const SkillId extends PropertyKey = never,
  const SkillName extends string = never,
  const Base extends PresetEntry = never,
>(
  config: SquadConfig<AgentId, AgentName, HumanId, SkillId, SkillName, Base>,
): Preset<MemberIds<AgentId, AgentName, HumanId, Base>, SkillIds<SkillId, SkillName, Base>> {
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
>(
  preset: SquadConfig<AgentId, AgentName, HumanId, SkillId, SkillName, Base> & PresetRoot,
): Preset<MemberIds<AgentId, AgentName, HumanId, Base>, SkillIds<SkillId, SkillName, Base>> {
  return preset as never
}

type Named<Name extends string> = [Name] extends [never] ? unknown : { name: Name }

/** Types an agent that is written outside `defineSquad`. */
export function defineAgent<const Name extends string = never, const SkillId extends string = never>(
  agent: AgentConfig<SkillId> & { name?: Name },
): NoInfer<AgentConfig<SkillId> & Named<Name>> {
  return agent as never
}

/** Types a skill that is written outside `defineSquad`. */
export function defineSkill<const Name extends string = never>(
  skill: SkillConfig & { name?: Name },
): NoInfer<SkillConfig & Named<Name>> {
  return skill as never
}

/** Types a ceremony that is written outside `defineSquad`. */
export function defineCeremony<const Name extends string = never, const Member extends string = never>(
  ceremony: CeremonyConfig<Member> & { name?: Name },
): NoInfer<CeremonyConfig<Member> & Named<Name>> {
  return ceremony as never
}

/** Types a `team` that is written outside `defineSquad`. */
export function defineTeam<const Member extends string = never>(team: TeamConfig<Member>): NoInfer<TeamConfig<Member>> {
  return team
}

/** Types `routing` that is written outside `defineSquad`. Its references are checked where it is used. */
export function defineRouting<const Member extends string = never>(
  routing: RoutingConfig<Member>,
): NoInfer<RoutingConfig<Member>> {
  return routing
}

/** Types `casting` that is written outside `defineSquad`. */
export function defineCasting(casting: CastingConfig): CastingConfig {
  return casting
}

/** Types `defaults` that are written outside `defineSquad`. */
export function defineDefaults(defaults: DefaultsConfig): DefaultsConfig {
  return defaults
}

/** Types a `budget` that is written outside `defineSquad`. */
export function defineBudget(budget: BudgetConfig): BudgetConfig {
  return budget
}

/** Types `hooks` that are written outside `defineSquad`. */
export function defineHooks(hooks: HooksConfig): HooksConfig {
  return hooks
}

/** Types `telemetry` that is written outside `defineSquad`. */
export function defineTelemetry(telemetry: TelemetryConfig): TelemetryConfig {
  return telemetry
}
