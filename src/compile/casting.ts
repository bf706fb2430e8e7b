import { formatRegistry, GENERIC, GIVEN, PATHS, type CompiledFile, type Squad } from '../model'
import { compareText, formatJson, unique } from '../text'

/** In the original Squad's formats, without its timestamps. The history is derived from the registry. */
export function compileCasting({ casting, cast }: Squad): CompiledFile[] {
  const policy = {
    version: 1,
    casting_policy_version: '1.1',
    allowlist_universes: casting.universes.map(({ name }) => name),
    universe_capacity: Object.fromEntries(casting.universes.map(({ name, capacity }) => [name, capacity])),
    overflow_strategy: casting.overflowStrategy,
  }
  const entries = cast.toSorted((a, b) => compareText(a.id, b.id))
  const used = unique(entries.map(({ universe }) => universe))
    .filter(universe => universe !== GIVEN && universe !== GENERIC)
    .sort(compareText)
  const namesIn = (universe: string): Record<string, string> =>
    Object.fromEntries(entries.filter(entry => entry.universe === universe).map(({ id, name }) => [id, name]))
  const snapshots = used.map(universe => [universe, { universe, agents: namesIn(universe) }])
  const history = {
    version: 1,
    universe_usage_history: used.map(universe => ({ universe })),
    assignment_cast_snapshots: Object.fromEntries(snapshots),
  }
  return [
    { path: PATHS.policy, kind: 'generated', keys: 'casting', content: formatJson(policy) },
    { path: PATHS.registry, kind: 'generated', keys: "an agent's name", content: formatRegistry(cast) },
    { path: PATHS.castingHistory, kind: 'generated', keys: 'casting', content: formatJson(history) },
  ]
}
