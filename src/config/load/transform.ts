import { randomUUID } from 'node:crypto'
import { dirname } from 'node:path'
import { pathToFileURL } from 'node:url'
import { compileFunction } from 'node:vm'
import { parse } from '@babel/parser'
import type { Node } from '@babel/types'
import { createJiti, type TransformOptions, type TransformResult } from 'jiti'
import { transform as sucrase } from 'sucrase'
import { orUndefined } from '../../text'
import { refuseDuplicateKeys, repeatedKey } from './duplicate-keys'

/** A module lists its exports by name, and `import * as agents` makes that the order of a roster. */
const SORT_EXPORTS = `for (const name of Object.keys(exports).sort()) {
  const property = Object.getOwnPropertyDescriptor(exports, name)
  if (delete exports[name]) Object.defineProperty(exports, name, property)
}`

type Edit = [start: number, end: number, text: string]

/**
 * What jiti calls for a file that has changed. Its own Babel takes as long to load as the rest of a build, so that
 * gets only what sucrase cannot compile, and every mistake, which it then words.
 */
export function transform(options: TransformOptions): TransformResult {
  const babel = { ...options.babel, plugins: [refuseDuplicateKeys] }
  const code =
    orUndefined(() => withSucrase(options)) ??
    createJiti(options.filename ?? '', { fsCache: false }).transform({ ...options, retainLines: true, babel })
  return { code }
}

/**
 * sucrase writes CommonJS, where jiti runs a function that can await its imports. So each import is marked in the
 * source, and what sucrase makes of it is moved to the top and awaited. Nothing else changes its line.
 */
export function withSucrase({ source, filename = '', ts, async }: TransformOptions): string | undefined {
  const { program } = parse(source, { sourceType: 'module', plugins: ts ? ['typescript'] : [], attachComment: false })
  const nodes = nodesIn(program)
  const isModule = program.body.some(({ type }) => type.startsWith('Export'))
  if (nodes.some(node => needsBabel(node, isModule))) return undefined

  const id = `_${randomUUID().replaceAll('-', '')}`
  const top = program.body[0]?.start ?? 0
  const marked = edit(source.replace(/^#!/, '//'), [
    [top, top, `;/*${id}*/;`],
    ...nodes.flatMap(node => editsOf(node, id)),
  ])
  const { code } = sucrase(marked, {
    transforms: ts ? ['typescript', 'imports'] : ['imports'],
    disableESTransforms: true,
  })

  const imports: string[] = []
  const body = code.replace(new RegExp(`/\\*<${id}\\*/([^]*?)/\\*${id}>\\*/`, 'g'), (_, written: string) => {
    imports.push(written.replace(/[\r\n]/g, '').replace('require(', async ? 'await jitiImport(' : 'require('))
    return written.replace(/[^\r\n]/g, '')
  })
  const meta = JSON.stringify({ url: pathToFileURL(filename).href, filename, dirname: dirname(filename) })
  const start = `const ${id} = { ...${meta}, env: globalThis.process.env, resolve: jitiESMResolve }; ${imports.join(';')};`
  // In a block, the file can declare a `require` or `__dirname` of its own.
  const result = `'use strict';{${body.replace(`/*${id}*/`, () => start)}\n}${isModule ? SORT_EXPORTS : ''}`
  // Compiled and not run: this throws for syntax that this Node lacks.
  compileFunction(`return async function () {${result}}`)
  return result
}

/** What sucrase would drop or get wrong without a word. */
function needsBabel(node: Node, isModule: boolean): boolean {
  if (node.type === 'TSModuleDeclaration') return !node.declare
  if (node.type === 'ObjectExpression') return repeatedKey(node) !== undefined
  // Without its cast, `a + b as T * c` groups differently.
  if (node.type === 'BinaryExpression')
    return /^TS(?:As|Satisfies)/.test(node.left.type) && !node.left.extra?.parenthesized
  return isModule && node.type === 'Identifier' && node.name === 'exports'
}

function editsOf(node: Node, id: string): Edit[] {
  const [start, end] = [node.start ?? 0, node.end ?? 0]
  if (node.type === 'Import') return [[start, end, 'jitiImport']]
  if (node.type === 'MetaProperty') return node.meta.name === 'import' ? [[start, end, id]] : []
  if ('source' in node && node.source)
    return [
      [start, start, `;/*<${id}*/;`],
      [end, end, `;/*${id}>*/;`],
    ]
  // Once a type is gone from the end of one line, the next could continue it.
  const statements: unknown = node.type === 'SwitchCase' ? node.consequent : 'body' in node && node.body
  return (Array.isArray(statements) ? (statements as Node[]) : []).flatMap((inner): Edit[] =>
    inner.type === 'ExpressionStatement' ? [[inner.start ?? 0, inner.start ?? 0, ';;']] : [],
  )
}

/** Edits at one place are made in the order given. */
function edit(source: string, edits: Edit[]): string {
  let result = ''
  let done = 0
  for (const [start, end, text] of edits.sort((a, b) => a[0] - b[0])) {
    result += source.slice(done, start) + text
    done = end
  }
  return result + source.slice(done)
}

/** Each before what it holds, and otherwise in the order of the source. */
function nodesIn(node: Node, nodes: Node[] = []): Node[] {
  nodes.push(node)
  for (const child of Object.values(node).flat()) if (typeof child?.type === 'string') nodesIn(child, nodes)
  return nodes
}
