import type { BuiltInId } from '../../model'
import type { Preset } from '../define'
import type { AnyText } from '../values'

// The names of members and skills that a config can refer to, as the compiler works them out.

export type Ref<Id extends string> = Id | BuiltInId | `@${Id | BuiltInId}`

/** Only build knows the repository's own skills. Beside declared ones they go by folder, so that a typo stays an error. */
export type SkillRef<Id extends string> = [Id] extends [never] ? AnyText : Id | `.${string}/skills/${string}`

export type MemberIds<AgentId, AgentName extends string, HumanId extends string, Base> =
  | Known<Keys<AgentId> | HumanId | AgentName | Slug<AgentName>>
  | Inherited<Base, 'members'>

export type SkillIds<SkillId, SkillName extends string, Base> =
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

/** Holds nothing. In a union, it lets the compiler infer `T` from the value without accepting anything more. */
export type Seen<T> = [T] extends [never] ? T : never

/** An agent that none of the imported presets has needs a role, or else its id is a slip for one of theirs. */
export type RoleIfNew<Id, Agents, Base, Promised> = string extends keyof Agents
  ? unknown
  : Id extends Exclude<keyof Agents, Promised | BuiltInId>
    ? LacksRole<Agents[Id]> extends true
      ? Id extends ([Base] extends [never] ? Id : Inherited<Base, 'members'>)
        ? unknown
        : { role: string }
      : unknown
    : unknown

/** As `Seen`. For a preset whose type is a parameter, the compiler can work out no names, but infers those of its bound. */
export type SeenNames<Name extends string> = [Name] extends [never] ? readonly Preset<Name>[] : never

/** A variable of the type `AgentConfig` may have one, so only build can tell. */
type LacksRole<Agent> = Agent extends object ? ('role' extends keyof Agent ? false : true) : false
