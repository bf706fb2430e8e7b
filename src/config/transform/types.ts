import { replace, type Edit, type Place } from './edits'

/** Where taking a cast away cannot regroup the operators around it. */
const CAST_PARENTS = new Set([
  'ArrayExpression',
  'ExportDefaultDeclaration',
  'ObjectProperty',
  'ParenthesizedExpression',
  'TSAsExpression',
  'TSSatisfiesExpression',
  'VariableDeclarator',
])

/** Removes a piece of TypeScript, short of the expression that it may wrap. Undefined if it takes more than removing. */
export function eraseType({ node, parent, key }: Place): Edit | undefined {
  switch (node.type) {
    case 'TSInterfaceDeclaration':
    case 'TSTypeAliasDeclaration':
      return replace(node, ';')
    case 'TSTypeAnnotation':
      return replace(node, '')
    case 'TSTypeParameterInstantiation':
      return parent.type === 'CallExpression' || parent.type === 'NewExpression' ? replace(node, '') : undefined
    case 'TSNonNullExpression':
      return replace({ start: node.expression.end, end: node.end }, '')
    case 'TSAsExpression':
    case 'TSSatisfiesExpression':
      return CAST_PARENTS.has(parent.type) || key === 'arguments'
        ? replace({ start: node.expression.end, end: node.end }, '')
        : undefined
    default:
      return undefined
  }
}
