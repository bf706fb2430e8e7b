import { createJiti, type TransformOptions, type TransformResult } from 'jiti'
import { transformLightly } from '../transform/light'
import { refuseDuplicateKeys } from './duplicate-keys'

/** What jiti calls for a file that has changed. Loading Babel takes as long as the rest of a build, so it comes second. */
export function transform(options: TransformOptions): TransformResult {
  const { source, filename = '', async } = options
  const code = async && /\.m?ts$/.test(filename) ? transformLightly(source, filename) : undefined
  return {
    code:
      code ??
      createJiti(filename, { fsCache: false }).transform({
        ...options,
        retainLines: true,
        babel: { ...options.babel, plugins: [refuseDuplicateKeys] },
      }),
  }
}
