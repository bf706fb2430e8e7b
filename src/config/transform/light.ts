import { pathToFileURL } from 'node:url'
import { Script } from 'node:vm'
import { parse } from '@babel/parser'
import type { Node, Program } from '@babel/types'
import { keyOf } from '../load/duplicate-keys'
import { applyEdits, insert, replace, type Edit, type Place } from './edits'
import { readImport, writeExport, writeImport, writeUse, type Import } from './modules'
import { eraseType } from './types'

/** The parameters of the function that jiti wraps a module in. */
const WRAPPER_NAMES = new Set([
  'exports',
  'require',
  'module',
  '__filename',
  '__dirname',
  'jitiImport',
  'jitiESMResolve',
])
const NEEDS_BABEL = /^(?:Class|Import|ExportAll|MetaProperty)/

interface Work {
  file: string
  source: string
  bindings: Map<string, string>
  used: Set<string>
  exported: string[]
  edits: Edit[]
}

/**
 * Turns the TypeScript that most configs are written in into what jiti runs, with a parser alone. Undefined for any
 * other syntax and for any mistake: those are left to Babel, so that it alone words the errors.
 */
export function transformLightly(source: string, file: string): string | undefined {
  try {
    const { program } = parse(source, {
      sourceType: 'module',
      plugins: ['typescript'],
      createParenthesizedExpressions: true,
      attachComment: false,
    })
    const code = rewrite(program, source, file)
    // Compiled and not run. TypeScript that was not noticed, such as `name?: string`, fails here.
    return code && new Script(`(async function () { ${code}\n})`) ? code : undefined
  } catch {
    return undefined
  }
}

function rewrite(program: Program, source: string, file: string): string | undefined {
  const imports: Import[] = []
  // Only imports at the top, which need no hoisting.
  for (const statement of program.body) {
    const found = statement.type === 'ImportDeclaration' && readImport(statement, source, imports)
    if (!found) break
    imports.push(found)
  }
  const work: Work = {
    file,
    source,
    bindings: new Map(imports.flatMap(({ bindings }) => [...bindings])),
    used: new Set(),
    exported: [],
    edits: [],
  }
  if (
    !program.body.slice(imports.length).every(node => visit({ node, parent: program, key: 'body' }, work)) ||
    work.exported.length === 0
  )
    return undefined
  const header = `"use strict"; Object.defineProperty(exports, "__esModule", { value: true }); ${work.exported
    .toSorted()
    .map(name => `exports.${name} = void 0; `)
    .join('')}`
  return header + applyEdits(source, [...imports.map(one => writeImport(one, work.used)), ...work.edits])
}

/** Collects the edits for a node and all that is in it. False if it needs Babel. */
function visit(place: Place, work: Work): boolean {
  const { node } = place
  const edits = editsFor(place, work)
  if (!edits) return false
  work.edits.push(...edits)
  if (isOwnUrl(node)) return true
  for (const [key, value] of Object.entries(node)) {
    if (typeof value !== 'object' || isOnlyAName(node, key) || (node.type.startsWith('TS') && key !== 'expression'))
      continue
    for (const child of Array.isArray(value) ? value : [value]) {
      if (typeof child?.type === 'string' && !visit({ node: child, parent: node, key }, work)) return false
    }
  }
  return true
}

function editsFor(place: Place, work: Work): Edit[] | undefined {
  const { node, parent } = place
  const listed = (edit: Edit | undefined): Edit[] | undefined => edit && [edit]
  // With a cast gone from its end, a statement could run on into the next line.
  const semicolon = (): Edit[] =>
    work.source[(node.end ?? 0) - 1] === ';' || parent.type.startsWith('For') ? [] : [insert(node.end, ';')]
  if (node.type.startsWith('TS')) return listed(eraseType(place))
  if (isOwnUrl(node)) return [replace(node, JSON.stringify(pathToFileURL(work.file).href))]

  switch (node.type) {
    case 'Identifier': {
      const binding = work.bindings.get(node.name)
      if (WRAPPER_NAMES.has(node.name)) return undefined
      if (!binding) return []
      work.used.add(node.name)
      return listed(writeUse(place, node.name, binding))
    }
    case 'ObjectExpression': {
      const keys = node.properties.flatMap(property => keyOf(property) ?? [])
      return new Set(keys).size === keys.length ? [] : undefined
    }
    case 'ObjectPattern':
      return node.properties.some(
        property =>
          property.type === 'ObjectProperty' &&
          property.value.type === 'Identifier' &&
          work.bindings.has(property.value.name),
      )
        ? undefined
        : []
    case 'ExpressionStatement':
      // A call of an import begins with a parenthesis once it is rewritten, and would continue the line above.
      return [...work.bindings.keys()].some(name => work.source.startsWith(name, node.start ?? 0)) ? undefined : []
    case 'VariableDeclaration':
      return node.declare || node.kind.endsWith('using') ? undefined : semicolon()
    case 'ExportDefaultDeclaration':
    case 'ExportNamedDeclaration': {
      const written = writeExport(node)
      work.exported.push(...(written?.names ?? []))
      return written && [...written.edits, ...(node.type === 'ExportDefaultDeclaration' ? semicolon() : [])]
    }
    default:
      return NEEDS_BABEL.test(node.type) ? undefined : []
  }
}

function isOwnUrl(node: Node): boolean {
  return (
    node.type === 'MemberExpression' &&
    node.object.type === 'MetaProperty' &&
    node.object.meta.name === 'import' &&
    !node.computed &&
    node.property.type === 'Identifier' &&
    node.property.name === 'url'
  )
}

/** The `b` of `a.b` and of `{ b: 1 }`, which is no variable. */
function isOnlyAName(parent: Node, key: string): boolean {
  return (key === 'key' || key === 'property') && 'computed' in parent && !parent.computed
}
