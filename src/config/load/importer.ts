import { statSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { loadConfig } from 'c12'
import { createJiti, type Jiti } from 'jiti'
import * as squadkit from '../../index'
import { isFile, isPathSpecifier, readText } from '../../io/files'
import { BUILT_IN_PRESETS } from '../../presets/built-in'
import { isData, isText, parseData, SquadError } from '../../text'
import { importsOriginal } from '../dialect/detect'
import { isFromSdk, NAMED_EXPORTS, SDK_MODULES } from '../dialect/sdk'
import { LIMITS } from '../limits'
import { withCache } from './cache'
import { transform } from './transform'

/** Evaluates configs and presets, in TypeScript or JavaScript. */
export interface Importer {
  /** What the file exports. If that is a function, what it returns. */
  load(file: string): Promise<unknown>
  /** Whether a file that was loaded is written for the original Squad. */
  isDialect(file: string): boolean
  /** The file that a package name or relative path leads to from the file `from`. */
  resolve(specifier: string, from: string): string | undefined
}

/** Served by the running squadkit, so that a config works in a repository with no `node_modules`. */
const OWN_MODULES: Record<string, unknown> = {
  squadkit: squadkit,
  ...SDK_MODULES,
  ...Object.fromEntries(
    Object.entries(BUILT_IN_PRESETS).map(([name, preset]) => [
      `squadkit/presets/${name}`,
      { __esModule: true, default: preset },
    ]),
  ),
}

/** `modules` are served by name, in place of what is installed. */
export function createImporter(configFile: string, modules: Record<string, unknown> = {}): Importer {
  const jiti = createJiti(configFile, {
    fsCache: false,
    moduleCache: false,
    virtualModules: { ...modules, ...OWN_MODULES },
    transform: withCache(transform),
  })
  const dialects = new Set<string>()
  const importConfig = async (file: string): Promise<unknown> => {
    const module = await jiti.import(file)
    const isDialect = importsOriginal(file)
    const named =
      isData(module) && !Object.hasOwn(module, 'default')
        ? NAMED_EXPORTS.map(name => module[name]).find(isData)
        : undefined
    const config = named && (isDialect || isFromSdk(named)) ? named : exportOf(module)
    if (isDialect || isFromSdk(config)) dialects.add(resolve(file))
    return config
  }

  function resolveFile(specifier: string, from: string): string | undefined {
    const url = jiti.esmResolve(specifier, { parentURL: pathToFileURL(from), try: true })
    const file = url?.startsWith('file:') ? fileURLToPath(url) : undefined
    return file && isFile(file) ? file : undefined
  }

  return {
    async load(file) {
      if (statSync(file).size > LIMITS.fileBytes) {
        throw new SquadError(
          `The file is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MiB.`,
          'Move long text to Markdown files.',
        )
      }
      // c12's other sources are off: an rc file, NODE_ENV or a download would make a build differ between clones.
      const fileOnly = { extend: false, rcFile: false, envName: false, giget: false } as const
      const jiti = { import: importConfig } as Jiti
      const { layers } = await loadConfig({ cwd: dirname(file), configFile: file, ...fileOnly, jiti })
      return layers?.[0]?.config
    },
    isDialect: file => dialects.has(resolve(file)) || importsOriginal(file),
    resolve(specifier, from) {
      const manifest = resolve(dirname(from), specifier, 'package.json')
      const isFolder = isPathSpecifier(specifier) && isFile(manifest)
      // `exports` is read only for a package's name, by which the package can import itself.
      const { name, exports } = (isFolder && parseData(readText(manifest) ?? '')) || {}
      return (exports && isText(name) ? resolveFile(name, manifest) : undefined) ?? resolveFile(specifier, from)
    },
  }
}

function exportOf(module: unknown): unknown {
  let config = module
  // CommonJS that was compiled from ESM has its default export one level down.
  for (let depth = 0; depth < 2 && isData(config) && 'default' in config; depth++) config = config.default
  if (typeof config === 'function' || config instanceof Promise || (isData(config) && !isBareModule(config, module)))
    return config
  throw new SquadError('The file exports no config.', 'End it with `export default defineSquad({ … })`.')
}

function isBareModule(config: object, module: unknown): boolean {
  return (
    config === module && (Object.keys(config).length === 0 || '__esModule' in config || Symbol.toStringTag in config)
  )
}
