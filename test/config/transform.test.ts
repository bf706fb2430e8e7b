import { inspect } from 'node:util'
import { createJiti } from 'jiti'
import { expect, test } from 'vitest'
import { transform } from '../../src/config/load/transform'
import { transformLightly } from '../../src/config/transform/light'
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
    exported => inspect({ ...exported }, { depth: 9 }),
    error => `${error.name} at ${/case\.ts:(\d+)/.exec(error.stack)?.[1]}`,
  )
}

test.each([
  ['light', `${LIB}const x = n; const t = bump(); export default { x, n, t, [a]: a, z: [a, \`\${a}\`] }`],
  [
    'light',
    "import f from './lib'\nimport c from './c.cjs'\nimport j from './j.json'\nimport { v } from './late'\nexport default { r: f<string>(1), c: c.k, j: j.k, v }",
  ],
  [
    'light',
    "import { X } from 'nowhere'\nimport type { Y } from 'nowhere'\ninterface I { a: X }\nexport type Q = Y\nconst a: X = [1] as const\nexport default ({ a, b: a![0] } satisfies I)",
  ],
  ['light', 'const a = 1 as number\n[2].length\nexport default { a }'],
  ['light', 'export default { u: import.meta.url, a: await 1, t: typeof this } // end'],
  ['light', 'export const config = { a: `one\r\ntwo` } as X\r\nexport const b: number = 2'],
  ['light', 'type A = {\n a: 1\n}\nconst f = (x: {\n a: 1 }): number => x.b.c\n\nexport default { a: f({}) }'],
  ['Babel', `${LIB}export default { r: [1].map(a => a) }`],
  ['Babel', `${LIB}function g({ a }) { return a }\nexport default { r: g({ a: 1 }) }`],
  ['Babel', `${LIB}const o = {}\nbump()\nexport default { n }`],
  ['Babel', 'const f = (a?: string) => a\nexport default { f: f() }'],
  ['Babel', 'enum E { A }\nexport default { a: E.A }'],
  ['Babel', 'export default { a: (1 + 2 as number) * 3, b: <any>3 }'],
  ['Babel', 'export default { d: import.meta.dirname }'],
])('the %s transform gives what jiti alone gives for %j', async (kind, source) => {
  project.write('case.ts', source)
  const file = project.path('case.ts')
  expect(transformLightly(source, file) ? 'light' : 'Babel').toBe(kind)
  expect(await evaluate(file, { transform })).toBe(await evaluate(file))
})
