import { writeFileSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { startFolder } from '../config/load/find'
import { distFile } from '../io/dist'
import { isFile, listFolder, makeFolder, relativePath } from '../io/files'
import { presetPackage } from '../project/preset-package'
import { slug, some, SquadError, UsageError } from '../text'
import type { AppRequest } from './wiring/request'

export interface NewPreset {
  ok: true
  name: string
  folder: string
  /** From that folder. */
  files: string[]
}

/** What npm accepts as the name of a new package. */
const PACKAGE_NAME = /^(?:@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*$/

/** Writes a preset package into a folder. It replaces no file. */
export async function newPreset(request: AppRequest & { folder: string; name?: string }): Promise<NewPreset> {
  if (request.config) throw new UsageError('preset new reads no config.', 'Leave out --config.')
  if (!request.folder.trim())
    throw new UsageError('The folder is empty text.', 'Name a new folder, or "." for this one.')
  const folder = resolve(startFolder(request), request.folder)
  const { name = nameFor(folder) } = request
  if (!PACKAGE_NAME.test(name) || name !== name.toLowerCase() || name.length > 214 || name === 'squadkit')
    throw new UsageError(`"${name}" cannot be the name of the package.`, 'Give one such as --name @acme/squad-preset.')
  if (isFile(folder)) throw new SquadError(`${folder} is a file.`, 'Name a new or empty folder.')
  const there = listFolder(folder).flatMap(entry =>
    /^(?:\.git|\.DS_Store|LICENSE)$/.test(entry.name) ? [] : entry.name,
  )
  if (there.length > 0)
    throw new SquadError(
      `${folder} is not empty: it has ${some(there, 3)}. Nothing was written.`,
      'Name a new or empty folder.',
    )

  // Not by name: squadkit is not on npm, and anyone could publish under that name.
  const files = presetPackage(name, `file:${relativePath(folder, resolve(distFile('..')))}`)
  for (const [path, text] of Object.entries(files)) {
    makeFolder(dirname(join(folder, path)))
    writeFileSync(join(folder, path), text, { flag: 'wx' })
  }
  return { ok: true, name, folder, files: Object.keys(files) }
}

/** A folder such as `@acme/team` gives the scope too. */
function nameFor(folder: string): string {
  const parent = basename(dirname(folder))
  return (parent.startsWith('@') ? `@${slug(parent)}/` : '') + (slug(basename(folder)) || 'squad-preset')
}
