import type { ExportDefaultDeclaration, ExportNamedDeclaration, ImportDeclaration } from '@babel/types'
import { insert, replace, type Edit, type Place } from './edits'

// Imports and exports, written as Babel writes them for jiti.

export interface Import {
  declaration: ImportDeclaration
  /** Holds the module. Each use reads from it, which keeps bindings live and lets modules import each other. */
  variable: string
  /** The expression for each name that it brings in. */
  bindings: Map<string, string>
}

/** The fields in which an identifier can only be read. Anywhere else it might declare a name that hides an import. */
const READS = new Set([
  'ArrayExpression.elements',
  'ArrowFunctionExpression.body',
  'AwaitExpression.argument',
  'BinaryExpression.left',
  'BinaryExpression.right',
  'CallExpression.arguments',
  'ConditionalExpression.alternate',
  'ConditionalExpression.consequent',
  'ConditionalExpression.test',
  'ExportDefaultDeclaration.declaration',
  'LogicalExpression.left',
  'LogicalExpression.right',
  'MemberExpression.object',
  'MemberExpression.property',
  'NewExpression.arguments',
  'NewExpression.callee',
  'ReturnStatement.argument',
  'SpreadElement.argument',
  'TemplateLiteral.expressions',
  'VariableDeclarator.init',
])

/** Undefined for a namespace, for a default beside names, for attributes, and where the variable's name is taken. */
export function readImport(
  declaration: ImportDeclaration,
  source: string,
  earlier: readonly Import[],
): Import | undefined {
  const stem = `_${declaration.source.value.replace(/^.*[/:]|\.\w+$/g, '').replace(/\W/g, '_')}`
  const variable = earlier.some(other => other.variable.startsWith(stem)) ? `${stem}$${earlier.length}` : stem
  if (source.includes(variable) || variable.startsWith('__') || declaration.attributes?.length) return undefined
  const bindings = new Map<string, string>()
  for (const specifier of declaration.importKind === 'type' ? [] : declaration.specifiers) {
    if (specifier.type === 'ImportDefaultSpecifier' && declaration.specifiers.length === 1)
      bindings.set(specifier.local.name, `${variable}.default`)
    else if (
      specifier.type !== 'ImportSpecifier' ||
      specifier.imported.type !== 'Identifier' ||
      specifier.imported.name === 'default'
    )
      return undefined
    else if (specifier.importKind !== 'type')
      bindings.set(specifier.local.name, `${variable}.${specifier.imported.name}`)
  }
  return { declaration, variable, bindings }
}

/** As in TypeScript, an import whose names serve only as types loads nothing. */
export function writeImport({ declaration, variable, bindings }: Import, used: ReadonlySet<string>): Edit {
  const {
    specifiers: [first],
    source,
    importKind,
  } = declaration
  const isNeeded = first ? [...bindings.keys()].some(name => used.has(name)) : importKind !== 'type'
  const load = `await jitiImport(${JSON.stringify(source.value)})`
  const module =
    first?.type === 'ImportDefaultSpecifier' ? `(m => m && m.__esModule ? m : { default: m })(${load})` : load
  return replace(declaration, isNeeded ? `var ${variable} = ${module};` : ';')
}

/** What stands for an imported name where it is used, or undefined if that is not plainly a use. */
export function writeUse({ node, parent, key }: Place, name: string, binding: string): Edit | undefined {
  if (parent.type === 'ObjectProperty') return replace(node, parent.shorthand ? `${name}: ${binding}` : binding)
  if (parent.type === 'CallExpression' && key === 'callee') return replace(node, `(0, ${binding})`)
  return READS.has(`${parent.type}.${key}`) ? replace(node, binding) : undefined
}

/** Only a default expression and constants: their value is set once. */
export function writeExport(
  node: ExportDefaultDeclaration | ExportNamedDeclaration,
): { names: string[]; edits: Edit[] } | undefined {
  const { declaration } = node
  const keywords = { start: node.start, end: declaration?.start }
  if (!declaration) return undefined
  if (node.type === 'ExportDefaultDeclaration') {
    return /Declar/.test(declaration.type)
      ? undefined
      : { names: ['default'], edits: [replace(keywords, 'exports.default = ')] }
  }
  if (declaration.type === 'TSInterfaceDeclaration' || declaration.type === 'TSTypeAliasDeclaration')
    return { names: [], edits: [replace(keywords, '')] }
  if (declaration.type !== 'VariableDeclaration' || declaration.kind !== 'const' || declaration.declarations.length > 1)
    return undefined
  const id = declaration.declarations[0]?.id
  return id?.type === 'Identifier'
    ? { names: [id.name], edits: [replace(keywords, ''), insert(node.end, `; exports.${id.name} = ${id.name};`)] }
    : undefined
}
