import type { Node, ObjectExpression } from '@babel/types'

/**
 * A Babel plugin. JavaScript lets the second of two equal keys win in silence, which would drop an agent.
 * jiti runs it only when it compiles a changed file, so an unchanged config pays nothing.
 */
export function refuseDuplicateKeys(): object {
  return {
    visitor: {
      ObjectExpression({ node }: { node: ObjectExpression }, { filename }: { filename?: string }) {
        if (filename?.includes('node_modules')) return
        const seen = new Set<string>()
        for (const property of node.properties) {
          const key = keyOf(property)
          if (key === undefined) continue
          if (seen.has(key)) {
            const error = new SyntaxError(
              `The key "${key}" is there twice, and the first would be lost. Remove or rename one.`,
            )
            throw Object.assign(error, { loc: property.loc?.start })
          }
          seen.add(key)
        }
      },
    },
  }
}

/** The key of an object property, unless it is computed. */
export function keyOf(property: Node): string | undefined {
  if (property.type !== 'ObjectProperty') return undefined
  const { key, computed } = property
  if (key.type === 'StringLiteral' || key.type === 'NumericLiteral') return String(key.value)
  return key.type === 'Identifier' && !computed ? key.name : undefined
}
