import { oneLine } from '../../text'
import { line, object, text } from '../checks'
import type { Context } from '../context'
import { lines, prose, textOf, type Prose } from '../values'

export interface TeamConfig<Ref extends string = string> {
  /** The team's name. @default 'Squad' */
  name?: string
  /** What the project is, in a sentence. @default none */
  description?: string
  /** What every agent should know: the stack, the commands, the house rules. @default none */
  projectContext?: Prose
  /** Roster order. Members left out follow. @default the order of declaration */
  members?: readonly Ref[]
}

export interface TeamProfile extends Pick<TeamConfig, 'description'> {
  name: string
  projectContext?: string
}

export const teamSchema = object<TeamConfig>({
  name: line,
  description: text,
  projectContext: prose,
  members: lines,
})

export function resolveTeam({ config: { team = {} } }: Context): TeamProfile {
  const name = oneLine(team.name ?? 'Squad')
  return { name, description: team.description?.trim(), projectContext: textOf(team.projectContext) }
}
