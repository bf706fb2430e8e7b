import type { Squad } from '../model'
import { byId, formatDuration, idsOf, isData, MINUTE, type Data } from '../text'
import { valueAt, type ConfigPath } from './problems'

/** The resolved config with records by id, as a config is written. */
export function asConfig(squad: Squad): Data {
  const {
    cast: _cast,
    locks: _locks,
    presets: _presets,
    portableVerify: _verify,
    casting,
    agents,
    humans,
    skills,
    ceremonies,
    ...rest
  } = squad
  return {
    ...rest,
    team: { ...rest.team, members: idsOf([...agents, ...humans]) },
    agents: byId(agents),
    humans: byId(humans),
    skills: byId(skills.map(skill => ({ ...skill, files: skill.files?.map(({ path }) => path) }))),
    ceremonies: byId(ceremonies),
    casting: {
      allowlistUniverses: casting.universes.map(({ name }) => name),
      overflowStrategy: casting.overflowStrategy,
      capacity: Object.fromEntries(casting.universes.map(({ name, capacity }) => [name, capacity])),
    },
  }
}

/** What the key at `path` comes to, set or not, in a form that a config could give it. Two spellings come to the same. */
export function meaningAt(resolved: Data, path: ConfigPath): unknown {
  const ms = valueAt(resolved, [...path.slice(0, -1), `${path.at(-1)}Ms`])
  if (typeof ms === 'number')
    return /^\w+$/.test(formatDuration(ms)) && ms % 1000 === 0 ? formatDuration(ms) : ms / MINUTE
  const value = valueAt(resolved, path)
  // Its frontmatter has been taken out by now.
  const isFile = path.length === 3 && (path[2] === 'charter' || path[2] === 'content')
  if (isFile || isEmptyList(value)) return undefined
  return isData(value) && 'preferred' in value && isEmptyList(value.fallback) && !value.rationale
    ? value.preferred
    : value
}

export function isEmptyList(value: unknown): boolean {
  return Array.isArray(value) && value.length === 0
}
