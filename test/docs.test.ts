import { existsSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { DEFAULT_TIERS } from '../src/hosts/copilot/facts'
import { listFiles } from '../src/io/files'
import { builtInUniverses } from '../src/model/universes'
import { buildProject } from '../src/project/build'
import { typeErrors } from './support/editor'
import { config, PACKAGE_ROOT, repo } from './support/repo'
import { commandFlags, configFields } from './support/surface'

const pages = Object.fromEntries(
  [
    'README.md',
    'CONTRIBUTING.md',
    ...listFiles(join(PACKAGE_ROOT, 'docs'))
      .filter(name => name.endsWith('.md'))
      .map(name => `docs/${name}`),
  ].map(path => [path, readFileSync(join(PACKAGE_ROOT, path), 'utf8')]),
)
const manual = Object.values(pages).join('\n')
/** The words that the manual sets as code. */
const codeWords = (text: string) =>
  new Set([...text.matchAll(/`[^`\n]+`|^```[^]*?^```/gm)].flatMap(([code]) => code.match(/[\w-]+/g) ?? []))

/** One imports the preset that its guide writes, and guides.test.ts builds that. */
const examples = Object.entries(pages)
  .flatMap(([page, text]) =>
    [...text.matchAll(/^```ts\n([^]*?)^```/gm)].map(([, code], index) => [page, index + 1, code] as const),
  )
  .filter(([, , code]) => !code.includes('@acme/squad'))

test.each(examples)('%s: example %i type-checks and builds', async (_page, _index, code) => {
  expect(typeErrors(code)).toEqual([])
  const files = code.includes('defineSquad')
    ? { 'squad.config.ts': code }
    : { 'preset.ts': code, 'squad.config.ts': config(`{ extends: ['./preset.ts'] }`) }
  expect(await buildProject({ cwd: repo(files).root })).toMatchObject({ ok: true, warnings: [] })
})

test('every key is in the manual, and every dotted key that the manual names exists', () => {
  const keys = new Set(configFields().map(({ name }) => name))
  const words = codeWords(manual)
  expect([...keys].filter(key => !words.has(key))).toEqual([])
  const ours = Object.entries(pages)
    .filter(([page]) => !/coming-from|migration/.test(page))
    .map(([, text]) => text)
    .join('\n')
  const named = [
    ...ours.matchAll(/`(?:team|defaults|coordinator|routing|casting|memory|hooks|telemetry|run|watch)\.([\w.]+)/g),
  ].flatMap(([, path]) => path.split('.'))
  expect(named.filter(key => !keys.has(key) && !['md', 'json'].includes(key))).toEqual([])
})

test('each flag is on a page that shows its command, and each flag in a table exists', async () => {
  const commands = await commandFlags()
  const everywhere = codeWords(pages['docs/reference/commands.md'].split('\n## ')[0])
  const missing = Object.entries(commands).flatMap(([name, flags]) => {
    const words = codeWords(
      Object.values(pages)
        .filter(text => text.includes(`squad ${name}`))
        .join('\n'),
    )
    return flags
      .filter(flag => !words.has(`--${flag}`) && !everywhere.has(`--${flag}`))
      .map(flag => `${name} --${flag}`)
  })
  expect(missing).toEqual([])
  const known = new Set(Object.values(commands).flat())
  expect([...manual.matchAll(/^\| `--([\w-]+)/gm)].map(([, flag]) => flag).filter(flag => !known.has(flag))).toEqual([])
})

test('the lists of models and universes are the real ones', () => {
  const reference = pages['docs/reference/config.md'].replaceAll('\n', ' ')
  for (const [tier, chain] of Object.entries(DEFAULT_TIERS))
    expect(reference).toContain(`| \`${tier}\` | ${chain.map(id => `\`${id}\``).join(', ')} |`)
  expect([...builtInUniverses().keys()].filter(name => !reference.includes(name))).toEqual([])
})

test('each message that the page of symptoms quotes is one that squadkit prints', () => {
  const source = listFiles(join(PACKAGE_ROOT, 'src')).map(path => readFileSync(join(PACKAGE_ROOT, 'src', path), 'utf8'))
  const quoted = [...pages['docs/troubleshooting.md'].matchAll(/^\| "([^"]+)"/gm)].map(([, message]) => message)
  expect(quoted.length).toBeGreaterThan(10)
  expect(quoted.filter(message => !source.some(text => text.includes(message)))).toEqual([])
})

test('every link leads to a file and a heading, and the README lists every page', () => {
  const anchors = (path: string) =>
    [...(pages[path] ?? '').matchAll(/^#+ (.+)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    )
  const broken = Object.entries(pages).flatMap(([page, text]) =>
    [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)]
      .filter(([, file, anchor]) => {
        const target = file ? join(dirname(page), file) : page
        return !existsSync(join(PACKAGE_ROOT, target)) || (anchor && !anchors(target).includes(anchor))
      })
      .map(([link]) => `${page} ${link}`),
  )
  expect(broken).toEqual([])
  expect(Object.keys(pages).filter(page => page !== 'README.md' && !pages['README.md'].includes(`(${page})`))).toEqual(
    [],
  )
})
