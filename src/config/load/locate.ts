import { codeFrameColumns } from '@babel/code-frame'
import { parse } from '@babel/parser'
import type { Node, Program } from '@babel/types'
import { readText } from '../../io/files'
import { clip, redact } from '../../text'
import type { ConfigPath } from '../problems'
import { keyOf } from './duplicate-keys'
import type { Importer } from './importer'

// Finds where a config value was written, by reading the source. Imported only when there is a problem to show.

export interface Position {
  line?: number
  column?: number
  endColumn?: number
}

/** A node, and the file that it is in. */
interface Spot {
  node: Node
  file: string
}

export type Locator = (file: string, path: ConfigPath, key?: boolean) => Position & { file: string }

/** For a value that is computed, or missing, the locator gives the nearest place above it. */
export function createLocator(importer: Importer): Locator {
  const programs = new Map<string, Program | undefined>()

  function programOf(file: string): Program | undefined {
    if (!programs.has(file)) programs.set(file, parseFile(file))
    return programs.get(file)
  }

  function declared(file: string, name: string): Spot | undefined {
    for (const statement of programOf(file)?.body ?? []) {
      const node = valueDeclaredBy(statement, name)
      if (node) return { node, file }
      if (statement.type !== 'ImportDeclaration' || !statement.source.value.startsWith('.')) continue
      const specifier = statement.specifiers.find(({ local }) => local.name === name)
      const from = specifier && importer.resolve(statement.source.value, file)
      if (!from || from === file) continue
      const imported = specifier.type === 'ImportSpecifier' ? specifier.imported : undefined
      return declared(from, imported?.type === 'Identifier' ? imported.name : 'default')
    }
    return undefined
  }

  /** Follows names, casts, `define*` calls and functions to the literal that they stand for. */
  function literal(spot: Spot | undefined, steps: number = 0): Spot | undefined {
    if (!spot || steps > 32) return undefined
    const { node, file } = spot
    if (node.type === 'ObjectExpression' || node.type === 'ArrayExpression') return spot
    if (node.type === 'Identifier') return literal(declared(file, node.name), steps + 1)
    const inner = innerOf(node)
    return literal(inner && { node: inner, file }, steps + 1)
  }

  function items(spot: Spot | undefined, depth: number = 0): (Spot | undefined)[] {
    if (!spot || depth > 8) return [undefined]
    const { node, file } = spot
    const children =
      node.type === 'ObjectExpression' ? node.properties : node.type === 'ArrayExpression' ? node.elements : []
    return children.flatMap(child =>
      child?.type === 'SpreadElement'
        ? items(literal({ node: child.argument, file }), depth + 1)
        : [child ? { node: child, file } : undefined],
    )
  }

  function child(parent: Spot | undefined, key: string | number): Spot | undefined {
    const children = items(literal(parent))
    if (typeof key === 'string') return children.findLast(spot => spot && keyOf(spot.node) === key)
    // After a spread that we cannot follow, indexes mean nothing.
    return children.slice(0, key).includes(undefined) ? undefined : children[key]
  }

  return (file, path, key) => {
    let spot = declared(file, 'default') ?? declared(file, 'config') ?? declared(file, 'squadConfig')
    let reached = true
    for (const step of path) {
      const next = child(spot, step)
      reached = next !== undefined
      if (!next) break
      spot = next
    }
    if (!spot) return { file }
    const { node } = spot
    const isShort = node.type === 'ObjectProperty' && node.value.loc?.start.line === node.value.loc?.end.line
    const { loc } = node.type === 'ObjectProperty' ? (reached && !key && isShort ? node.value : node.key) : node
    const endColumn = loc && loc.start.line === loc.end.line ? loc.end.column + 1 : undefined
    return { file: spot.file, line: loc?.start.line, column: loc ? loc.start.column + 1 : undefined, endColumn }
  }
}

/** The lines around a position. Secrets are hidden, since errors end up in CI logs. */
export function frameAt(
  file: string,
  { line, column, endColumn }: Position,
  hideValue: boolean = false,
): string | undefined {
  const lines = line ? readText(file)?.split('\n') : undefined
  if (!line || !lines || line > lines.length) return undefined
  const shown = lines.map((text, index) => {
    if (Math.abs(index + 1 - line) > 1) return ''
    const cut = hideValue && index + 1 === line && column ? `${text.slice(0, column - 1)}…` : text
    return clip(redact(cut), 200)
  })
  const marked = column && column <= (shown[line - 1]?.length ?? 0) + 1
  const end = marked && endColumn && !hideValue ? { line, column: Math.min(endColumn, 201) } : undefined
  const context = hideValue ? 0 : 1
  const start = { line, column: marked ? column : undefined }
  return codeFrameColumns(shown.join('\n'), { start, end }, { linesAbove: context, linesBelow: context })
}

function parseFile(file: string): Program | undefined {
  const text = readText(file) ?? ''
  try {
    const source = file.endsWith('.json') ? `module.exports=${text}` : text
    return parse(source, { sourceType: 'module', plugins: ['typescript'], errorRecovery: true }).program
  } catch {
    // The problem is still reported, with its file alone.
    return undefined
  }
}

function valueDeclaredBy(statement: Node, name: string): Node | undefined {
  switch (statement.type) {
    case 'ExportDefaultDeclaration':
      return name === 'default' ? statement.declaration : undefined
    case 'ExpressionStatement': {
      const { expression } = statement
      return name === 'default' &&
        expression.type === 'AssignmentExpression' &&
        expression.left.type === 'MemberExpression'
        ? expression.right
        : undefined
    }
    case 'ExportNamedDeclaration':
      if (statement.declaration) return valueDeclaredBy(statement.declaration, name)
      return statement.specifiers.flatMap(specifier =>
        specifier.type === 'ExportSpecifier' &&
        specifier.exported.type === 'Identifier' &&
        specifier.exported.name === name &&
        specifier.local.name !== name
          ? [specifier.local]
          : [],
      )[0]
    case 'FunctionDeclaration':
      return statement.id?.name === name ? statement : undefined
    case 'VariableDeclaration':
      return statement.declarations.find(({ id }) => id.type === 'Identifier' && id.name === name)?.init ?? undefined
    default:
      return undefined
  }
}

function innerOf(node: Node): Node | undefined {
  switch (node.type) {
    case 'ObjectProperty':
      return node.value
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
    case 'TSNonNullExpression':
      return node.expression
    case 'CallExpression':
      return node.callee.type === 'Identifier' && !node.callee.name.startsWith('define')
        ? node.callee
        : node.arguments[0]
    case 'ArrowFunctionExpression':
    case 'FunctionDeclaration':
    case 'FunctionExpression':
      return node.body
    case 'BlockStatement':
      return node.body.findLast(statement => statement.type === 'ReturnStatement')?.argument ?? undefined
    default:
      return undefined
  }
}
