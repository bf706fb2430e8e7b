import type { Preset } from 'squadkit'

export interface Options {
  /** Globs. A task that names a path under one is reviewed for security. */
  sensitivePaths?: string[]
}

export default function secure(options?: Options): Preset<'lead' | 'dev' | 'security', 'threat-check'>
