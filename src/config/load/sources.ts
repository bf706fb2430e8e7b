import { dirname, isAbsolute, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { isDeepStrictEqual } from 'node:util'
import { ancestors, isFile, isFolder, isInside, readText, relativePath } from '../../io/files'
import { BUILT_IN_PRESETS } from '../../presets/built-in'
import { isData, orUndefined, own, parseData, suggest, type Data } from '../../text'
import { describe } from '../checks'
import { LIMITS } from '../limits'
import type { ConfigPath, Finding } from '../problems'
import type { Location } from './find'
import type { Importer } from './importer'
import { evaluate } from './load-error'

/** The project's config or one of its presets, as it was written. */
export interface Source {
  /** For people: a path from the project root, or a package name. */
  label: string
  /** The file that holds it, or the nearest that we know: the one that imported it. */
  file: string
  /** Where it is in `file`. */
  prefix: ConfigPath
  /** What its relative paths start from. Unknown for an imported preset without `root`. */
  folder: string | undefined
  written: Data
  /** It is written for the original Squad. */
  dialect?: boolean
  /** It is read from the record of presets, so its prose is text. */
  isRecorded?: boolean
  /** All that it extends, directly or not. */
  bases?: Set<Source>
}

export interface SourceFinding extends Finding {
  source: Source
}

export interface Collected {
  sources: Source[]
  findings: SourceFinding[]
}

const OWN_PRESETS = 'squadkit/presets/'

/**
 * The config and all that it extends, strongest first. A preset that is reached twice comes once, after everything
 * that extends it. c12's own `extends` merges it twice, misses cycles and passes over a missing preset.
 * `written` stands in for what the config file exports.
 */
export async function collectSources(location: Location, importer: Importer, written?: Data): Promise<Collected> {
  const sources: Source[] = []
  const findings: SourceFinding[] = []
  const loaded = new Map<string, unknown>(written ? [[location.file, written]] : [])
  const { root } = location

  async function loadFile(file: string, label: string): Promise<Source | Omit<Finding, 'path'>> {
    if (!loaded.has(file)) loaded.set(file, await evaluate(root, file, () => importer.load(file)))
    const written = loaded.get(file)
    if (!isData(written))
      return {
        message: `${label} gives ${describe(written)}, not a config.`,
        hint: 'Export `definePreset({ … })` as its default.',
      }
    const dialect = importer.isDialect(file)
    return { label, file, prefix: [], folder: dirname(file), written, dialect, ...declaredHome(root, written) }
  }

  async function open(entry: unknown, parent: Source, index: number): Promise<Source | Omit<Finding, 'path'>> {
    const builtIn = typeof entry === 'string' ? builtInPreset(entry) : undefined
    if (typeof entry === 'string' && !builtIn) {
      const file =
        parent.folder || !entry.startsWith('.')
          ? importer.resolve(entry, join(parent.folder ?? dirname(parent.file), '_'))
          : undefined
      return file ? loadFile(file, labelOf(root, file)) : missingPreset(entry, parent)
    }
    const preset: unknown = builtIn ?? entry
    const written = await evaluate(root, parent.file, async () => (typeof preset === 'function' ? preset() : preset))
    if (!isData(written))
      return {
        message: `must be a preset, a package name or a path, not ${describe(written)}.`,
        hint: 'Check how it is imported.',
      }
    const prefix = [...parent.prefix, 'extends', index]
    const [ownName] = Object.entries(BUILT_IN_PRESETS).find(([, known]) => isDeepStrictEqual(known, written)) ?? []
    const label = ownName ? OWN_PRESETS + ownName : `${parent.label} (extends[${index}])`
    return { label, file: parent.file, prefix, folder: undefined, written, ...declaredHome(root, written) }
  }

  async function visit(source: Source, trail: Source[]): Promise<void> {
    const { extends: entries = [] } = source.written
    source.bases = new Set()
    const report = (path: ConfigPath, finding: Omit<Finding, 'path'>): void =>
      void findings.push({ ...finding, source, path })
    if (!Array.isArray(entries))
      report(['extends'], { message: `must be a list, not ${describe(entries)}.`, hint: 'Put it in brackets.' })
    // Weakest first: each source goes in front once all that it extends is in.
    for (const [index, entry] of [...(Array.isArray(entries) ? entries : []).entries()].reverse()) {
      const preset = await open(entry, source, index)
      const path = ['extends', index]
      const chain = [...trail, source]
      if (!('written' in preset)) report(path, preset)
      else if (chain.some(other => isSame(other, preset))) {
        report(path, {
          message: `makes a cycle: ${[...chain, preset].map(({ label }) => label).join(' → ')}.`,
          hint: 'Remove one of these links.',
        })
      } else if (chain.length > LIMITS.presetDepth || sources.length >= LIMITS.presets) {
        report(path, {
          message: `goes past the limit of ${LIMITS.presets} presets, nested ${LIMITS.presetDepth} deep.`,
          hint: 'Flatten the presets.',
        })
        break
      } else {
        const known = sources.find(other => isSame(other, preset))
        if (!known) await visit(preset, chain)
        for (const base of [known ?? preset, ...((known ?? preset).bases ?? [])]) source.bases.add(base)
      }
      if (findings.length > LIMITS.presets) break
    }
    sources.unshift(source)
  }

  const label = relativePath(root, location.file)
  const config = await loadFile(location.file, label)
  if ('written' in config) await visit(config, [])
  else {
    const source = { label, file: location.file, prefix: [], folder: undefined, written: {} }
    findings.push({ ...config, path: [], source })
  }
  return { sources, findings }
}

export function builtInPreset(name: string): Data | undefined {
  return name.startsWith(OWN_PRESETS) ? own<Data>(BUILT_IN_PRESETS as never, name.slice(OWN_PRESETS.length)) : undefined
}

/** By value, because a function gives a new object each time, and so does a module that is loaded twice. */
function isSame(a: Source, b: Source): boolean {
  const comparable = ({ written }: Source): Data => ({
    ...written,
    extends: Array.isArray(written.extends)
      ? written.extends.map(entry => (typeof entry === 'function' ? String(entry) : entry))
      : undefined,
  })
  return (
    (!a.folder || !b.folder || (a.folder === b.folder && a.file === b.file)) &&
    isDeepStrictEqual(comparable(a), comparable(b))
  )
}

function declaredHome(root: string, written: Data): Partial<Source> {
  const home = rootPath(written.root)
  if (!home) return {}
  if (isFolder(home)) return { label: labelOf(root, home), folder: home }
  return { label: labelOf(root, home), file: home, prefix: [], folder: dirname(home) }
}

/** The path that a preset's `root` names, if it names one. */
export function rootPath(root: unknown): string | undefined {
  const text = root instanceof URL ? root.href : root
  if (typeof text !== 'string') return undefined
  return text.startsWith('file://') ? orUndefined(() => fileURLToPath(text)) : isAbsolute(text) ? text : undefined
}

/** `squad/base.ts` for a file of the project; `@acme/preset` or `@acme/preset/strict` for one in a package. */
function labelOf(root: string, file: string): string {
  const fromRoot = relativePath(root, file)
  if (isInside(root, file) && !fromRoot.includes('node_modules/')) return fromRoot
  for (const folder of ancestors(file)) {
    const manifest = join(folder, 'package.json')
    const name = isFile(manifest) ? parseData(readText(manifest) ?? '')?.name : undefined
    if (typeof name !== 'string') continue
    const inner = relativePath(folder, file)
      .replace(/^(?:dist|src|lib)\//, '')
      .replace(/\.[cm]?[jt]s$/, '')
    return inner && inner !== 'index' ? `${name}/${inner}` : name
  }
  return fromRoot
}

function missingPreset(entry: string, parent: Source): Omit<Finding, 'path'> {
  const message = `there is no preset "${entry}".`
  const names = Object.keys(BUILT_IN_PRESETS).map(name => OWN_PRESETS + name)
  if (/^[a-z]+:/.test(entry))
    return { message, hint: 'Presets are never downloaded. Install it with your package manager and name the package.' }
  if (entry.startsWith('squadkit/') || own<unknown>(BUILT_IN_PRESETS, entry))
    return { message, hint: suggest(entry, names) }
  if (!entry.startsWith('.')) return { message, hint: 'Install the package, or start a path with "./".' }
  return { message, hint: parent.folder ? `The path starts from the folder of ${parent.label}.` : NEEDS_ROOT }
}

export const NEEDS_ROOT = 'An imported preset has to say where it lives: add `root: import.meta.url` to it.'
