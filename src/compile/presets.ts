import yaml from 'js-yaml'
import { PATHS, PRESETS_VERSION, type CompiledFile, type Squad } from '../model'
import { notice } from './notice'

/** How deep the items of a list lie. Each is kept on one line, so that a diff shows the whole rule or step. */
const ITEM_DEPTH = 4

/** What the presets set, for review, and for `squad diff` once another version of a package is installed. */
export function compilePresets(squad: Squad): CompiledFile[] {
  if (!squad.presets) return []
  const presets = Object.fromEntries(squad.presets.map(({ name, values }) => [name, values]))
  const data = yaml.dump(
    { version: PRESETS_VERSION, presets },
    {
      flowLevel: ITEM_DEPTH,
      lineWidth: -1,
      noRefs: true,
      skipInvalid: true,
      replacer: (_, value: unknown) => (value instanceof RegExp ? { regexp: value.source, flags: value.flags } : value),
    },
  )
  const content = `# ${notice(squad)}\n# What each preset sets, strongest first. Review a change here as you would one to the config.\n${data}`
  return [{ path: PATHS.presets, kind: 'generated', keys: 'the keys that it changes', content }]
}
