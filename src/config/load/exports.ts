import type { Identifier, Node, StringLiteral } from '@babel/types'

/**
 * Statements that define a module's exports. sucrase would turn an exported variable into a property, which reads as
 * undefined before its line. So it stays a variable, behind a getter. A module lists its exports by name, and
 * `import * as agents` makes that a roster's order.
 */
export function defineExports(body: readonly Node[], id: string): string {
  const values = new Set(body.flatMap(node => variablesOf(('declaration' in node && node.declaration) || node)))
  const properties = new Map<string, string>()
  for (const node of body) {
    const isDefault = node.type === 'ExportDefaultDeclaration'
    if (isDefault) properties.set('default', 'writable: true')
    for (const local of exportedBy(node)) properties.set(isDefault ? 'default' : local, `get: () => ${local}`)
    if (node.type !== 'ExportNamedDeclaration' || node.exportKind === 'type') continue
    for (const item of node.specifiers) {
      const get = (value: string): unknown => properties.set(nameOf(item.exported), `get: () => ${value}`)
      if (item.type !== 'ExportSpecifier') get(aliasOf(node, id))
      else if (item.exportKind === 'type') continue
      else if (node.source) get(`${aliasOf(node, id)}[${JSON.stringify(nameOf(item.local))}]`)
      else if (values.has(nameOf(item.local))) get(nameOf(item.local))
    }
  }
  const listed = [...properties.keys()].sort().map(name => define(JSON.stringify(name), `${properties.get(name)}`))
  return [`globalThis.Object.defineProperty(exports, '__esModule', { value: true })`, ...listed].join(';')
}

/** The statement for `export *`, which yields to every name that is taken. */
export function defineAllOf(alias: string): string {
  const isFree = `key !== 'default' && !globalThis.Object.hasOwn(exports, key)`
  return `for (const key of globalThis.Object.keys(${alias})) if (${isFree}) ${define('key', `get: () => ${alias}[key]`)}`
}

/** The variable that holds the module which a statement exports from. `id` is a name that the file does not use. */
export function aliasOf({ start }: Node, id: string): string {
  return id + start
}

/** The variables that an export declares. */
export function exportedBy(node: Node): string[] {
  return 'declaration' in node && node.declaration?.type.endsWith('Declaration') ? variablesOf(node.declaration) : []
}

/** The variables that a declaration, an import or a pattern makes. A type makes none. */
function variablesOf(node: Node | null | undefined): string[] {
  if (!node || ('declare' in node && node.declare) || ('importKind' in node && node.importKind === 'type')) return []
  switch (node.type) {
    case 'Identifier':
      return [node.name]
    case 'ImportDeclaration':
      return node.specifiers.flatMap(variablesOf)
    case 'VariableDeclaration':
      return node.declarations.flatMap(({ id }) => variablesOf(id))
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
    case 'TSEnumDeclaration':
      return variablesOf(node.id)
    case 'ObjectPattern':
      return node.properties.flatMap(item => variablesOf('value' in item ? item.value : item))
    case 'ArrayPattern':
      return node.elements.flatMap(variablesOf)
    case 'AssignmentPattern':
      return variablesOf(node.left)
    case 'RestElement':
      return variablesOf(node.argument)
    default:
      return 'local' in node ? variablesOf(node.local) : []
  }
}

function define(key: string, as: string): string {
  return `globalThis.Object.defineProperty(exports, ${key}, { enumerable: true, ${as} })`
}

function nameOf(node: Identifier | StringLiteral): string {
  return node.type === 'Identifier' ? node.name : node.value
}
