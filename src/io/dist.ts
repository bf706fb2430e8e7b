import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

/** A built entry point of this package, wherever the bundler has put the caller. */
export function distFile(name: string): string {
  return join(dirname(createRequire(import.meta.url).resolve('squadkit/package.json')), 'dist', name)
}
