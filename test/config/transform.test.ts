import { inspect } from 'node:util'
import { createJiti } from 'jiti'
import { expect, test } from 'vitest'
import { transform, withSucrase } from '../../src/config/load/transform'
import { orUndefined } from '../../src/text/errors'
import { folder } from '../support/repo'

const project = folder({
  'lib.ts':
    'export let n = 1\nexport function bump() { n++; return this }\nexport const a = 5\nexport default function f(x) { return [x] }\nexport type T = 1',
  'late.ts': 'export const v: number = await Promise.resolve(3)',
  'c.cjs': 'module.exports = { k: 1 }',
  'j.json': '{ "k": 2 }',
})
const LIB = "import { n, bump, a, T } from './lib'\n"

/** What the module exports, or the line on which it throws. */
async function evaluate(file: string, options = {}) {
  const jiti = createJiti(file, { fsCache: false, moduleCache: false, ...options })
  return jiti.import(file).then(
    exported => inspect({ ...exported, lib: { ...exported.lib } }, { depth: 9 }),
    error => `${error.name} at ${/case\.ts:(\d+)/.exec(error.stack)?.[1]}`,
  )
}

test.each([
  ['sucrase', `${LIB}const x = n; const t = bump(); export default { x, n, t, [a]: a, z: [a, \`\${a}\`] }`],
  [
    'sucrase',
    "import f from './lib'\nimport c from './c.cjs'\nimport j from './j.json'\nimport { v } from './late'\nexport default { r: f<string>(1), c: c.k, j: j.k, v }",
  ],
  [
    'sucrase',
    "import { X } from 'nowhere'\nimport type { Y } from 'nowhere'\ninterface I { a: X }\nexport type Q = Y\nconst a: X = [1] as const\nexport default ({ a, b: a![0] } satisfies I)",
  ],
  ['sucrase', 'const a = 1 as number\n[2].length\nexport default { a }'],
  ['sucrase', 'export default { u: import.meta.url, a: await 1, t: typeof this } // end'],
  ['sucrase', 'export const config = { a: `one\r\ntwo` } as X\r\nexport const b: number = 2'],
  ['sucrase', 'type A = {\n a: 1\n}\nconst f = (x: {\n a: 1 }): number => x.b.c\n\nexport default { a: f({}) }'],
  ['sucrase', `${LIB}export default { r: [1].map(a => a) }`],
  ['sucrase', `${LIB}function g({ a }) { return a }\nexport default { r: g({ a: 1 }) }`],
  ['sucrase', `${LIB}const o = {}\nbump()\nexport default { n }`],
  ['sucrase', 'const f = (a?: string) => a\nexport default { f: f() }'],
  ['sucrase', 'enum E { A }\nexport default { a: E.A }'],
  ['sucrase', 'export default { a: (1 + 2 as number) * 3 }'],
  ['Babel', 'const f = () => { return <any>\n3 }\nexport default { b: f() }'],
  ['sucrase', 'export default { d: import.meta.dirname, f: import.meta.filename, e: import.meta.env.HOME }'],
  ['sucrase', "export default { r: import.meta.resolve('./lib') }"],
  ['sucrase', "export default { l: (await import(new URL('./late.ts', import.meta.url))).v }"],
  ['sucrase', "const early = a\nimport {\n a, // five\n} from './lib'\nexport default { early, b: early.b.c }"],
  ['sucrase', "const early = a\nimport { a } from './lib'\nexport default { early }"],
  ['sucrase', "import * as all from './lib'\nimport f, { a as b } from './lib'\nexport default { a: all.a, r: f(b) }"],
  ['sucrase', "export * from './late'\nexport * as lib from './lib'\nexport { a, default as f } from './lib'"],
  ['sucrase', "import './late'\nimport j from './j.json' with { type: 'json' }\nexport default { k: j.k }"],
  [
    'sucrase',
    "import { createRequire } from 'node:module'\nconst require = createRequire(import.meta.url)\nconst __dirname = 'mine'\nexport default { k: require('./c.cjs').k, __dirname }",
  ],
  ['sucrase', "export default { k: require('./c.cjs').k, a: require('./lib').a }"],
  ['sucrase', 'module.exports = { a: 1 as number }'],
  ['sucrase', "export default { t: `\nimport x from 'y'\nvar _y = require('y'); import.meta.url $& $1` }"],
  ['sucrase', '#!/usr/bin/env node\nexport default { a: 1 }'],
  [
    'sucrase',
    'abstract class A { declare z: 1; y?: 2; constructor(private x = 1) {} }\nclass B extends A {}\nexport default { ...new B() }',
  ],
  [
    'sucrase',
    'export const enum E { A = 2, B = A * 2 }\nexport let n = 1\nn++\nexport const { p, q: [r] } = { p: E.B, q: [n] }',
  ],
  ['sucrase', 'const f = <T,>(x: T): T => x\nlet a = f\ntype U = 1\n(a as any).z = 2\nexport default { z: f.z }'],
  ['sucrase', 'declare module "x" { const a: 1 }\nexport default {}'],
  ['sucrase', "export const b = 'y', a = b\nexport let n = 1\nn++\nexport enum E { A = 'a', B = 2, C }"],
  ['sucrase', "export const run = { verify: VERIFY }\nexport const VERIFY = 'npm test'"],
  ['sucrase', 'export const a = 1\n// @ts-ignore\na = 2'],
  [
    'sucrase',
    'const early = f()\nexport default function f() { return 1 }\nexport\nclass A { x = early }\nexport const x = new A().y.z',
  ],
  [
    'sucrase',
    'export function f(a: 1): 1\nexport function f(a) { return a }\nexport declare const d: 1\nexport const r = f(1)',
  ],
  ['sucrase', "export * from './lib'\nexport const z = 1\nexport const a = 99"],
  ['sucrase', "import { X } from 'nowhere'\nexport type { X }\nexport default {}"],
  [
    'sucrase',
    "const c = await import('./c.cjs'), j = await import('./j.json')\nexport default { c: c.default.k, k: c.k, j: j.default.k, keys: Object.keys(j) }",
  ],
  [
    'sucrase',
    "const f = (name: string) => import(`./${name}`)\nexport default { a: (await f('lib')).default(1), e: await f('no').catch(e => e.code) }",
  ],
  [
    'sucrase',
    `${LIB}interface I {}\ntype U = 1\ndeclare const d: 1\nconst c = {}\nexport { c as default, n as count, a as 'a b', I, U, d }\nbump()`,
  ],
  ['sucrase', "import { type A, a } from './lib'\nimport type B from 'nowhere'\nexport { A, B, a }\nexport {}"],
  [
    'sucrase',
    "export { type A } from 'nowhere'\nexport type { B } from 'nowhere'\nexport type * from 'nowhere'\nexport const a = 1",
  ],
  [
    'sucrase',
    "export {\n default as c,\n k } from './c.cjs'\nexport { default as j } from './j.json' with { type: 'json' }",
  ],
  ['sucrase', "export {\n a\n} from './lib'\nexport * from './c.cjs'\nexport const b = a.b"],
  ['sucrase', "import { bump } from './lib'\nexport { n } from './lib'\nexport * from './lib'\nbump()"],
  ['sucrase', 'export { late }\ninterface late {}\nlet late = 1\nlate++'],
  ['sucrase', 'export const { a = 1, b: { c }, ...rest } = { b: { c: 2 }, d: 3 }, [, e, ...more] = [4, 5, 6]'],
  ['sucrase', 'enum F { A = 1 << 1, B = A | 1, C, D = -1 }\nexport default { F }'],
  ['Babel', "import {} from './lib'\nexport default {}"],
  ['Babel', "enum R { A = 'a' }\nenum S { B = R.A, C = `c` }\nexport default { all: Object.values(S) }"],
  ['Babel', 'function f() { return <\nT,\n>(x: T) => x }\nexport default { a: f()(1) }'],
  ['Babel', 'namespace N { export const a = 1 }\nexport default { a: N.a }'],
  ['Babel', 'const mark = (c: any) => void (c.m = 1)\n@mark class A {}\nexport default { m: A.m }'],
  ['Babel', 'const exports = { a: 1 }\nexport default { a: exports.a }'],
  ['Babel', 'export default { a: 1 + 2 as number * 3 }'],
])('the %s transform gives what jiti alone gives for %j', async (kind, source) => {
  project.write('case.ts', source)
  const file = project.path('case.ts')
  expect(orUndefined(() => withSucrase({ source, filename: file, ts: true, async: true })) ? 'sucrase' : 'Babel').toBe(
    kind,
  )
  expect(await evaluate(file, { transform })).toBe(await evaluate(file))
})

test('a module lists its own exports by name, and then those of each `export *`', async () => {
  project.write('team.ts', "export * from './late'\nexport * from './lib'\nexport const z = 1, y = 2")
  const team = await createJiti(project.path('team.ts'), { fsCache: false, transform }).import('./team')
  expect(Object.keys(team)).toEqual(['y', 'z', 'v', 'a', 'bump', 'n'])
})

test('files that import each other can call a function before its line', async () => {
  project.write('one.ts', "import { b } from './two'\nexport function a() { return 1 }\nexport const c = b")
  project.write('two.ts', "import { a } from './one'\nexport const b = a()")
  expect(await createJiti(project.path('one.ts'), { fsCache: false, transform }).import('./one')).toMatchObject({
    c: 1,
  })
})

test('the error for a misspelt import names it', async () => {
  project.write('typo.ts', "import { bmup } from './lib'\nexport default bmup()")
  const loading = createJiti(project.path('typo.ts'), { fsCache: false, transform }).import('./typo')
  await expect(loading).rejects.toThrow('_lib.bmup) is not a function')
})
