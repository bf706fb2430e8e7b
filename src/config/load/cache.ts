import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { TransformOptions, TransformResult } from 'jiti'
import { cacheFolder } from '../../io/cache-folder'
import { hashOf, orUndefined } from '../../text'

/** A compiler that remembers the last result for each file. jiti's own cache fails the load when it cannot be written. */
export function withCache(compile: (options: TransformOptions) => TransformResult): typeof compile {
  const folder = cacheFolder()
  if (!folder) return compile
  const hash = (...values: unknown[]): string => hashOf(JSON.stringify(values))
  return options => {
    const file = join(folder, `${hash(options.filename, options.async)}.js`)
    // At the end, so that a file which was only half written does not have it.
    const seal = `\n// ${hash(options.source)}\n`
    const kept = orUndefined(() => readFileSync(file, 'utf8'))
    if (kept?.endsWith(seal)) return { code: kept }
    const result = compile(options)
    if (!result.code.includes('__JITI_ERROR__')) orUndefined(() => writeFileSync(file, result.code + seal))
    return result
  }
}
