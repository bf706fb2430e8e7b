import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, resolve } from 'node:path'
import { buildSync } from 'esbuild'
import license from 'rollup-plugin-license'
import { defineBuildConfig } from 'unbuild'

const PUBLIC = ['index', 'api', 'presets/library', 'presets/minimal', 'presets/web-app']

const JITI = '\0jiti'

/** By library, the one export that we use: a function, a class, or an object of them. */
const ON_FIRST_USE = new Map([
  ['@babel/parser', 'parse'],
  ['croner', 'Cron'],
  ['js-yaml', 'default'],
  ['picomatch', 'default'],
  ['string-width', 'default'],
  ['sucrase', 'transform'],
  ['undici', 'EnvHttpProxyAgent'],
])

/** A library with its dependencies as CommonJS, under their licences. */
function asOneFile(library: string): string {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [library],
    bundle: true,
    minify: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    target: 'node20',
    metafile: true,
    write: false,
  })
  const folders = new Set(
    Object.keys(metafile.inputs).flatMap(path => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []),
  )
  const licences = [...folders].map(folder => {
    const name = readdirSync(folder).find(file => /^license$/i.test(file))
    return `${basename(folder)}\n\n${readFileSync(`${folder}/${name}`, 'utf8')}`
  })
  return `/*\n${licences.join('\n')}*/\n${outputFiles[0]?.text}`
}

/**
 * Writes the declarations in one pass, without the libraries' types: no public type has one in it, and given the source
 * the bundler would load them all for each entry. Returns where each entry's are.
 */
function declare(entries: string[]): Record<string, string> {
  // Through jiti's `import`, loading it takes seconds.
  const ts = createRequire(import.meta.url)('typescript') as typeof import('typescript')
  const outDir = resolve('node_modules/.cache/declarations')
  const { compilerOptions } = JSON.parse(readFileSync('tsconfig.json', 'utf8')) as { compilerOptions: object }
  const { options } = ts.convertCompilerOptionsFromJson(compilerOptions, '.')
  const emit = { noEmit: false, declaration: true, emitDeclarationOnly: true, rootDir: 'src', outDir }
  const sources = ts.sys.readDirectory('src', ['.ts'])
  ts.createProgram(sources, { ...options, ...emit, noCheck: true, noResolve: true, types: [] }).emit()
  // The API gets a copy. Types that it shared with the index would go in a chunk that users' declarations cannot name.
  cpSync(outDir, `${outDir}-api`, { recursive: true })
  return Object.fromEntries(entries.map(name => [name, `${outDir}${name === 'api' ? '-api' : ''}/${name}.d.ts`]))
}

// Libraries are bundled, because loading them file by file would take most of a build's time.
// jiti cannot be, and is the one runtime dependency.
export default defineBuildConfig({
  entries: [
    ...PUBLIC.map(name => `src/${name}`),
    { input: 'src/cli/main', name: 'cli' },
    { input: 'src/cli/hook-main', name: 'hook' },
    { input: 'src/project/thread-main', name: 'load-worker' },
    { input: 'src/adapters/process/reaper', name: 'reaper' },
  ],
  declaration: 'node16',
  // c12 would import giget to download presets, which we switch off.
  externals: ['giget'],
  // Without the `node` condition, consola's browser build would be bundled.
  rollup: {
    inlineDependencies: true,
    resolve: { exportConditions: ['node', 'production'] },
    esbuild: { target: 'node20' },
    // Hoisting saves round trips in a browser. Here it only makes Node resolve each chunk many times.
    // Each file costs Node half a millisecond to load, so small chunks are merged.
    output: { hoistTransitiveImports: false, experimentalMinChunkSize: 8000 },
  },
  hooks: {
    'rollup:options'(_context, options) {
      // Whoever imports from `text` or `model` loads only the files and libraries that they use.
      options.treeshake = { moduleSideEffects: id => !/[\\/]src[\\/](?:text|model)[\\/]/.test(id) }
      // Rollup offers no plugin an import that is external.
      const { external } = options
      options.external = (id, ...rest) =>
        id !== 'jiti' && !ON_FIRST_USE.has(id) && typeof external === 'function' && external(id, ...rest)
      options.plugins.unshift({
        // `require` loads jiti several times faster than `import`, which scans it for named exports.
        name: 'require-jiti',
        resolveId: id => (id === 'jiti' ? JITI : undefined),
        load: id =>
          id === JITI
            ? `import { createRequire } from 'node:module'\nexport const { createJiti } = createRequire(import.meta.url)('jiti')`
            : undefined,
      })
      options.plugins.unshift({
        // Few commands need these, and their callers cannot wait for an `import()`. undici also needs CommonJS's `require`.
        name: 'require-on-first-use',
        resolveId: id => (ON_FIRST_USE.has(id) ? `\0${id}` : undefined),
        load(id) {
          const [library, name] = [id.slice(1), ON_FIRST_USE.get(id.slice(1))]
          if (!name) return undefined
          const file = this.emitFile({
            type: 'asset',
            fileName: `chunks/${library.replace(/\W/g, '')}.cjs`,
            source: asOneFile(library),
          })
          return `import { createRequire } from 'node:module'
            import { fileURLToPath } from 'node:url'
            let library
            function load() {
              library ??= createRequire(import.meta.url)(fileURLToPath(import.meta.ROLLUP_FILE_URL_${file}))
              return library.${name} ?? library
            }
            const standIn = /* @__PURE__ */ new Proxy(function () {}, {
              get: (_, key) => load()[key],
              apply: (_, self, args) => load()(...args),
              construct: (_, args) => new (load())(...args),
            })
            export { standIn as ${name} }`
        },
      })
      options.logLevel = 'warn'
      const { onwarn } = options
      // A library's unused import is nothing that whoever packs this can mend.
      options.onwarn = (warning, warn) => warning.code === 'UNUSED_EXTERNAL_IMPORT' || onwarn?.(warning, warn)
      options.plugins.push(license({ thirdParty: { output: 'dist/THIRD-PARTY-LICENSES.txt' } }))
    },
    'rollup:dts:options'(_context, options) {
      options.input = declare(PUBLIC)
      options.plugins = options.plugins.filter(plugin => plugin.name !== 'rollup-plugin-license')
    },
    'build:before'(context) {
      context.usedImports.add('jiti')
    },
  },
})
