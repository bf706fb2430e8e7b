import type { Squad } from '../model'
import { byId, idsOf, type Data } from '../text'

/** The resolved config with records by id, as a config is written. */
export function asConfig(squad: Squad): Data {
  const { cast: _cast, locks: _locks, presets: _presets, casting, agents, humans, skills, ceremonies, ...rest } = squad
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
