import type { Human } from '../../model'
import { oneLine, titleCase } from '../../text'
import { line, object } from '../checks'
import type { Context } from '../context'
import { login } from '../values'

export interface HumanConfig {
  /** What the person is asked about. Required, unless a preset gives it. */
  role?: string
  /** The person's name. @default the id as a title */
  name?: string
  /** The person's GitHub login. @default none */
  github?: string
}

export const humanSchema = object<HumanConfig>({ role: line, name: line, github: login })

export function resolveHumans({ config, report }: Context): Human[] {
  return Object.entries(config.humans).map(([id, { name, role, github }]) => {
    if (role === undefined) report(['humans', id, 'role'], 'is missing.', "Add one, such as `role: 'Product owner'`.")
    return { id, name: oneLine(name ?? titleCase(id)), role: oneLine(role ?? ''), github: github?.replace(/^@/, '') }
  })
}
