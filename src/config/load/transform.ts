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
import { aliasOf, defineAllOf, defineExports, exportedBy } from './exports'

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
  if (nodes.some(node => needsBabel(node, source, isModule))) return undefined

  const id = `_${randomUUID().replaceAll('-', '')}`
  const top = program.body[0]?.start ?? 0
  const specifiers = program.body.flatMap(node => (node.type === 'ImportDeclaration' ? node.specifiers : []))
  const imported = new Set(specifiers.map(({ local }) => local.name))
  const edits = nodes.flatMap(node => editsOf(node, id, imported))
  const exported = isModule ? defineExports(program.body, id) : ''
  const marked = edit(source.replace(/^#!/, '//'), [[top, top, `;${exported};/*${id}*/;`], ...edits])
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
  const asModule = 'globalThis.Object.assign({ default: m }, m, { default: m })'
  const start = [
    `const ${id} = { ...${meta}, env: globalThis.process.env, resolve: jitiESMResolve }`,
    `const ${id}_import = name => jitiImport(String(name)).then(m => m?.__esModule ? m : ${asModule})`,
    ...imports,
  ]
  // In a block, the file can declare a `require` or `__dirname` of its own.
  const result = `'use strict';{${body.replace(`/*${id}*/`, () => `${start.join(';')};`)}\n}`
  // Compiled and not run: this throws for syntax that this Node lacks.
  compileFunction(`return async function () {${result}}`)
  return result
}

/** What sucrase would drop or get wrong without a word. */
function needsBabel(node: Node, source: string, isModule: boolean): boolean {
  switch (node.type) {
    case 'TSModuleDeclaration':
      return !node.declare
    case 'ObjectExpression':
      return repeatedKey(node) !== undefined
    // Without its cast, `a + b as T * c` groups differently.
    case 'BinaryExpression':
      return /^TS(?:As|Satisfies)/.test(node.left.type) && !node.left.extra?.parenthesized
    // Without its `<T>`, a line break could follow a `return`.
    case 'ArrowFunctionExpression':
      return Boolean(node.typeParameters) && node.loc?.start.line !== (node.params[0] ?? node.body).loc?.start.line
    // It takes any other value for a number.
    case 'TSEnumMember':
      return !!node.initializer && node.initializer.type !== 'StringLiteral' && !isNumber(node.initializer)
    case 'ImportDeclaration':
      return node.specifiers.length === 0 && source.slice(node.start ?? 0, node.end ?? 0).includes('{')
    case 'Identifier':
      return isModule && node.name === 'exports'
    default:
      return node.type === 'TSTypeAssertion'
  }
}

function isNumber(node: Node): boolean {
  return (
    node.type === 'NumericLiteral' || ('operator' in node && /^(?:[-~*/%&|^]|\*\*|<<|>>>?)$/.test(node.operator ?? ''))
  )
}

function editsOf(node: Node, id: string, imported: Set<string>): Edit[] {
  const [start, end] = [node.start ?? 0, node.end ?? 0]
  const linesTo = (line: number = 0): string => '\n'.repeat(line - (node.loc?.start.line ?? 0))
  if ('declaration' in node && exportedBy(node).length > 0)
    return [[start, node.declaration?.start ?? 0, `;;${linesTo(node.declaration?.loc?.start.line)}`]]
  if (node.type === 'ExportAllDeclaration' || (node.type === 'ExportNamedDeclaration' && !node.declaration)) {
    const alias = aliasOf(node, id)
    const from = node.source ? `import * as ${alias} from ${JSON.stringify(node.source.value)}` : ''
    const all = node.type === 'ExportAllDeclaration' && node.exportKind !== 'type' ? defineAllOf(alias) : ''
    return [[start, end, `;/*<${id}*/;${from};${all};/*${id}>*/;${linesTo(node.loc?.end.line)}`]]
  }
  if (node.type === 'Import') return [[start, end, `${id}_import`]]
  // Called in this way, an import that is misspelt is named in the error.
  if (node.type === 'CallExpression' && node.callee.type === 'Identifier' && imported.has(node.callee.name))
    return [[node.callee.start ?? 0, node.callee.end ?? 0, `(${node.callee.name})`]]
  if (node.type === 'MetaProperty') return node.meta.name === 'import' ? [[start, end, id]] : []
  if (node.type === 'ImportDeclaration')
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
  for (const value of Object.values(node)) {
    if (Array.isArray(value)) value.forEach(item => item?.type && nodesIn(item, nodes))
    else if (typeof value?.type === 'string') nodesIn(value, nodes)
  }
  return nodes
}
