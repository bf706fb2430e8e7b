import { join, sep } from 'node:path'
import { readText, relativePath } from '../../io/files'
import { verifyEntries, type PresetRecord, type Squad } from '../../model'
import { isData, isLikelySecret, isText, REDACTED, redactCommand } from '../../text'
import { leavesOf } from '../keys'
import type { ConfigPath } from '../problems'
import { wrapAppends } from './append'
import type { Layer } from './layer'
import { builtInPreset, type Source } from './sources'

/** A shorter value of a variable, such as "postgres", may well be in a text by chance. */
const SECRET_CHARS = 12

/**
 * What each preset sets, whether the project overrides it or not, so that nothing in it depends on the project's own
 * values. A built-in preset is only named: all that it sets is compiled.
 */
export function recordPresets(root: string, presets: readonly Layer[]): PresetRecord[] {
  const clean = cleanerFor(root, presets)
  const nameOf = (source: Source): string => {
    const turn = presets
      .filter(layer => layer.source.label === source.label)
      .findIndex(layer => layer.source === source)
    return turn > 0 ? `${source.label} (${turn + 1})` : source.label
  }
  return presets.map(({ source, config, appended }) => {
    // A preset's examples have no effect on a team that extends it.
    const own = { ...config, routing: { ...config.routing, examples: undefined } }
    const bases = presets.filter(layer => source.bases?.has(layer.source)).map(layer => nameOf(layer.source))
    const values = {
      extends: bases.length > 0 ? bases : undefined,
      ...(!builtInPreset(source.label) && wrapAppends(own, appended)),
    }
    const leaves = leavesOf(clean(values))
    return { name: nameOf(source), values: Object.fromEntries(leaves.map(({ key, value }) => [key, value])) }
  })
}

/** Returns what makes any value of a config the same in every clone, and fit to commit or post. */
export function cleanerFor(root: string, layers: readonly Layer[]): (value: unknown, path?: ConfigPath) => unknown {
  const portable = withoutMachine(root, layers)
  function clean(value: unknown, name: string = '', parent: string = ''): unknown {
    if (Array.isArray(value))
      return value.map((item, index) => clean(item, /^--\S+$/.exec(String(value[index - 1]))?.[0], 'args'))
    if (isData(value))
      return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, clean(inner, key, name)]))
    if (!isText(value)) return value
    return redactCommand(portable(value), ['env', 'headers', 'with', 'args'].includes(parent) ? name : undefined)
  }
  return (value, path = []) => clean(value, String(path.at(-1)), String(path.at(-2)))
}

/** The coordinator's file is committed too, and names the commands of `run.verify`. Undefined if they are fit for that. */
export function portableVerify(squad: Squad, root: string, layers: readonly Layer[]): string[] | undefined {
  const commands = verifyEntries(squad).map(({ run }) => run)
  if (commands.length === 0) return undefined
  const portable = commands.map(withoutMachine(root, layers, readText(join(root, squad.configFile))))
  return portable.join() === commands.join() ? undefined : portable
}

/**
 * Returns what takes this machine's paths, and the secrets of its environment, out of a text. What `committed` spells out
 * did not come from the machine, and stays.
 */
function withoutMachine(root: string, layers: readonly Layer[], committed: string = ''): (text: string) => string {
  const folders = [join(root, 'node_modules'), ...layers.flatMap(({ source }) => source.folder ?? [])]
  const secrets = Object.entries(process.env).flatMap(([name, value = '']) =>
    value.length >= SECRET_CHARS && isLikelySecret(name, value) && !/^(?:\w:)?[\\/]/.test(value) ? [value] : [],
  )
  const swaps = [
    ...folders
      .sort((a, b) => b.length - a.length)
      .flatMap(folder => [join(folder, '/'), withSlashes(join(folder, '/'))])
      .map(folder => [folder, `${asSpecifier(relativePath(root, folder))}/`] as const),
    [process.execPath, 'node'] as const,
    ...secrets.map(secret => [secret, REDACTED] as const),
  ].filter(([from]) => !committed.includes(from))
  return text =>
    swaps.reduce((result, [from, to]) => {
      const [before, ...rests] = result.split(from)
      return [before, ...rests.map(rest => rest.replace(/^\S+/, withSlashes))].join(to)
    }, text)
}

/** On Windows, a preset's paths come with either kind of slash. */
function withSlashes(path: string): string {
  return path.replaceAll(sep, '/')
}

function asSpecifier(path: string): string {
  return path.startsWith('..') ? path : path ? `./${path}` : '.'
}
