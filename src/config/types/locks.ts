import type { Settings } from '../define'
import type { AgentConfig } from '../sections/agents'
import type { CeremonyConfig } from '../sections/ceremonies'
import type { SkillConfig } from '../sections/skills'
import type { AnyText } from '../values'

/** A key that can be locked. The ids that the compiler knows complete, and build checks any other. */
export type LockKey<Member extends string, Skill extends string, Routing, Ceremonies> =
  | KeysOf<Omit<Settings, 'ceremonies'>>
  | EntryKeys<'agents', Member, AgentConfig>
  | EntryKeys<'skills', Skill, SkillConfig>
  | EntryKeys<'ceremonies', CeremonyIds<Ceremonies>, CeremonyConfig>
  | 'humans'
  | `routing.rules.${RuleIds<Routing>}`
  | UnknownId

/** As with `AnyText`, the `{}` keeps each from swallowing the suggestions beside it. */
type UnknownId =
  | (`agents.${string}` & {})
  | (`humans.${string}` & {})
  | (`skills.${string}` & {})
  | (`ceremonies.${string}` & {})
  | (`routing.rules.${string}` & {})

type KeysOf<Config> = {
  [Key in keyof Config & string]-?: Key | (Key extends 'model' ? never : `${Key}.${KeysIn<Config[Key]>}`)
}[keyof Config & string]

type KeysIn<Value> = Value extends string | number | boolean | undefined | URL | readonly unknown[]
  ? never
  : string extends keyof Value
    ? AnyText
    : KeysOf<Value>

type EntryKeys<Section extends string, Id extends string, Entry> =
  | Section
  | (Id extends unknown ? (string extends Id ? never : `${Section}.${Id}${'' | `.${keyof Entry & string}`}`) : never)

type CeremonyIds<Ceremonies> = Ceremonies extends Iterable<unknown> ? never : keyof Ceremonies & string

type RuleIds<Routing> = Routing extends { rules: readonly (infer Rule)[] }
  ? Rule extends { id: infer Id extends string }
    ? Id
    : never
  : never
