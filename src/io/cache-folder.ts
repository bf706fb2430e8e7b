import { lstatSync, mkdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** Compiled code is cached outside the project, in a folder that no other user can write code into. */
export function cacheFolder(): string | false {
  const user = process.getuid?.()
  const folder = join(tmpdir(), `squadkit-cache-${user ?? 'user'}`)
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
    const stats = lstatSync(folder)
    return user === undefined || (stats.uid === user && (stats.mode & 0o077) === 0) ? folder : false
  } catch {
    return false
  }
}
