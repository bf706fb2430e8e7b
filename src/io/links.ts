import { existsSync, realpathSync } from 'node:fs'
import { SquadError } from '../text'
import { isInside, relativePath } from './files'

/** Where a link leads. Never out of the project or into `.git`: a repository can hold a link to anywhere. */
export function followLink(realRoot: string, link: string): string {
  const real = existsSync(link) ? realpathSync(link) : undefined
  if (real && isInside(realRoot, real) && !/^\.git(?:\/|$)/i.test(relativePath(realRoot, real))) return real
  const message = `${relativePath(realRoot, link)} is a link that leads ${real ? 'out of the project' : 'nowhere'}.`
  throw new SquadError(message, 'Replace it with a real file or folder.')
}
