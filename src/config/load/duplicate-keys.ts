import type { Node, ObjectExpression } from '@babel/types'

/**
 * A Babel plugin. JavaScript lets the second of two equal keys win in silence, which would drop an agent.
 * jiti runs it only when it compiles a changed file, so an unchanged config pays nothing.
 */
export function refuseDuplicateKeys(): object {
  return {
    visitor: {
      ObjectExpression({ node }: { node: ObjectExpression }, { filename }: { filename?: string }) {
        const repeated = filename?.includes('node_modules') ? undefined : repeatedKey(node)
        if (!repeated) return
        const message = `The key "${keyOf(repeated)}" is there twice, and the first would be lost. Remove or rename one.`
        throw Object.assign(new SyntaxError(message), { loc: repeated.loc?.start })
      },
    },
  }
}

/** The first property whose key an earlier one has. */
export function repeatedKey({ properties }: ObjectExpression): Node | undefined {
  const seen = new Set<string>()
  return properties.find(property => {
    const key = keyOf(property)
    return key !== undefined && seen.size === seen.add(key).size
  })
}

/** The key of an object property, unless it is computed. */
export function keyOf(property: Node): string | undefined {
  if (property.type !== 'ObjectProperty') return undefined
  const { key, computed } = property
  if (key.type === 'StringLiteral' || key.type === 'NumericLiteral') return String(key.value)
  return key.type === 'Identifier' && !computed ? key.name : undefined
}
