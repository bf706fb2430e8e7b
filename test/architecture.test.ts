import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join, normalize } from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'
import { PACKAGE_ROOT } from './support/repo'

/** What each folder may import, besides itself. */
const ARROWS = {
  model: [],
  io: ['model'],
  presets: ['config'],
  config: ['model', 'io', 'presets', 'index'],
  compile: ['model'],
  output: ['model', 'io'],
  memory: ['model', 'io'],
  project: ['model', 'io', 'presets', 'config', 'compile', 'output', 'memory'],
  migrate: ['model', 'io', 'config', 'compile', 'output', 'memory', 'project'],
  runtime: ['model', 'io', 'memory'],
  adapters: ['model', 'io', 'runtime'],
}

const files = readdirSync(join(PACKAGE_ROOT, 'src'), { recursive: true, encoding: 'utf8' })
  .filter(file => file.endsWith('.ts'))
  .map(file => {
    const text = readFileSync(join(PACKAGE_ROOT, 'src', file), 'utf8')
    return {
      file,
      text,
      area: file.split('/')[0],
      imports: ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName),
    }
  })

test('imports go one way', () => {
  const wrong = files
    .filter(({ area }) => area in ARROWS)
    .flatMap(({ file, area, imports }) =>
      imports
        .filter(
          path =>
            path.startsWith('.') &&
            ![area, ...ARROWS[area]].includes(normalize(join(dirname(file), path)).split('/')[0]),
        )
        .map(path => `${file} imports ${path}`),
    )
  expect(wrong).toEqual([])
  expect(files.filter(({ file, area }) => file.includes('/') && area !== 'cli' && !(area in ARROWS))).toEqual([])
})

test('the model and the compiler have no effects', () => {
  // The guard is the text of a script that Copilot runs.
  const pure = files.filter(
    ({ area, file }) => ['model', 'compile'].includes(area) && file !== 'compile/guard-script.ts',
  )
  const impure = pure.filter(({ text }) =>
    /from 'node:(?!crypto|vm)|Date\.now|new Date\(\)|Math\.random|\bprocess\.(?:env|cwd)/.test(text),
  )
  expect(impure.map(({ file }) => file)).toEqual([])
})

test('only the CLI prints', () => {
  expect(
    files
      .filter(({ area, text }) => area !== 'cli' && /process\.std(?:out|err)|'consola/.test(text))
      .map(({ file }) => file),
  ).toEqual([])
})
