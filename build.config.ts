import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, resolve } from 'node:path'
import { buildSync } from 'esbuild'
import license from 'rollup-plugin-license'
import { defineBuildConfig } from 'unbuild'
import { build as buildPage } from 'vite'

const PUBLIC = ['index', 'api', 'presets/library', 'presets/minimal', 'presets/web-app']

/** By library, the exports that we or c12 use: each a function, a class, or an object of them. */
const ON_FIRST_USE = new Map([
  ['@babel/parser', ['parse']],
  ['croner', ['Cron']],
  ['dotenv', ['parse']],
  ['js-yaml', ['default']],
  ['picomatch', ['default']],
  ['rc9', ['read', 'readUser']],
  ['smol-toml', ['parse']],
  ['string-width', ['default']],
  ['sucrase', ['transform']],
  ['undici', ['EnvHttpProxyAgent']],
])

/** The config's thread replaces these to see what is read, so they are looked up at each call, as an import would be. */
const TRACED = /^read(?:File|dir)(?:Sync)?$/

/** Modules of Node whose functions a build does not call. They are loaded by the first call. */
const RARELY_USED = ['node:child_process', 'node:timers/promises']

function asRequire(names: string, id: string): string {
  const module = `__require('${id}')`
  if (!names.startsWith('{')) return `const ${names} = ${module};`
  const valueOf = (name: string): string => {
    if (RARELY_USED.includes(id)) return `(...args) => ${module}.${name}(...args)`
    return TRACED.test(name) ? `(m => (...args) => m.${name}(...args))(${module})` : `${module}.${name}`
  }
  const bindings = [...names.matchAll(/([\w$]+)(?: as ([\w$]+))?/g)].map(
    ([, name = '', local = name]) => `${local} = ${valueOf(name)}`,
  )
  return `const ${bindings.join(', ')};`
}

/** A chunk that gets jiti and Node's own modules by `require`. Rollup writes each import on one line. */
function asRequires(code: string): string | null {
  const required = code.replace(/^import (?:(.+) from )?'(jiti|node:.+)';$/gm, (_, names: string = '', id: string) =>
    (names.match(/\{.*\}|\w[\w$]*(?=,|$)/g) ?? []).map(part => asRequire(part, id)).join(' '),
  )
  const preamble = `import { createRequire as __createRequire } from 'node:module'; const __require = __createRequire(import.meta.url);`
  return required === code ? null : required.replace(/^(?:#!.*\n)?/, `$&${preamble}\n`)
}

/**
 * Each file costs Node about a millisecond to load, so what every command needs is kept in a few. A chunk also takes what
 * its modules import, unless that has a chunk of its own, as the Markdown parser behind `untrusted` has.
 */
const CHUNKS = {
  cache: /src\/io\/cache-folder\.ts$/,
  untrusted: /src\/text\/untrusted\.ts$/,
  base: /src\/(?:(?:text|model)\/(?!index).+|presets\/(?:common|charters)|config\/(?:define|problems))\.ts$/,
  command: /src\/cli\/(?:command|failure|exit)\.ts$/,
  load: /src\/(?:project\/load|app\/wiring\/request)\.ts$/,
  records: /src\/memory\/(?:records|skills)\.ts$/,
}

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
    { input: 'src/app/thread-main', name: 'load-worker' },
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
    output: {
      hoistTransitiveImports: false,
      experimentalMinChunkSize: 8000,
      manualChunks: (id: string) =>
        Object.entries(CHUNKS).find(([, files]) => files.test(id.replaceAll('\\', '/')))?.[0],
    },
  },
  hooks: {
    'rollup:options'(_context, options) {
      // Whoever imports from `text` or `model` loads only the files and libraries that they use.
      options.treeshake = { moduleSideEffects: id => !/[\\/]src[\\/](?:text|model)[\\/]/.test(id) }
      // Rollup offers no plugin an import that is external.
      const { external } = options
      options.external = (id, ...rest) =>
        !ON_FIRST_USE.has(id) && typeof external === 'function' && external(id, ...rest)
      options.plugins.unshift({
        // `import` scans jiti for named exports, and makes each of Node's modules load the parts that it had put off.
        name: 'require',
        renderChunk: asRequires,
      })
      options.plugins.unshift({
        // Few commands need these, and their callers cannot wait for an `import()`. undici also needs CommonJS's `require`.
        name: 'require-on-first-use',
        resolveId: id => (ON_FIRST_USE.has(id) ? `\0${id}` : undefined),
        load(id) {
          const [library, names] = [id.slice(1), ON_FIRST_USE.get(id.slice(1))]
          if (!names) return undefined
          const file = this.emitFile({
            type: 'asset',
            fileName: `chunks/${library.replace(/\W/g, '')}.cjs`,
            source: asOneFile(library),
          })
          return `import { createRequire } from 'node:module'
            import { fileURLToPath } from 'node:url'
            let library
            function load(name) {
              library ??= createRequire(import.meta.url)(fileURLToPath(import.meta.ROLLUP_FILE_URL_${file}))
              return library[name] ?? library
            }
            const standIn = name => new Proxy(function () {}, {
              get: (_, key) => load(name)[key],
              apply: (_, self, args) => load(name)(...args),
              construct: (_, args) => new (load(name))(...args),
            })
            ${names.map(name => `const $${name} = /* @__PURE__ */ standIn('${name}'); export { $${name} as ${name} }`).join('\n')}`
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
    // One script and one style sheet, which is all that the page's server knows of.
    async 'rollup:done'() {
      await buildPage({
        configFile: false,
        logLevel: 'warn',
        build: {
          outDir: 'dist/page',
          modulePreload: false,
          license: { fileName: 'THIRD-PARTY-LICENSES.txt' },
          rolldownOptions: {
            input: 'src/web/page/main.tsx',
            output: { entryFileNames: 'page.js', assetFileNames: 'page[extname]' },
          },
        },
      })
    },
    'build:before'(context) {
      context.usedImports.add('jiti')
    },
  },
})
