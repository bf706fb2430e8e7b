import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { isInside } from '../../io/files'
import { createGit, fields } from './git'

/**
 * Checks out the submodules of `folder`, and resolves to the paths of those that could not be. Each comes from the same
 * place in `source` if it is there, which needs neither the network nor a sign-in.
 */
export async function checkOutSubmodules(folder: string, source: string, signal: AbortSignal): Promise<string[]> {
  if (!existsSync(join(folder, '.gitmodules'))) return []
  const git = createGit(folder)
  const failed: string[] = []
  const declared = await git.maybe(['config', '-z', '--file=.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'])
  for (const entry of fields(declared)) {
    const [, name = '', path = ''] = /^submodule\.(.*)\.path\n(.*)$/s.exec(entry) ?? []
    const [target, twin] = [join(folder, path), join(source, path)]
    const update = async (settings: NodeJS.ProcessEnv, ...flags: string[]): Promise<boolean> => {
      const args = [...Object.entries(settings).flatMap(([key, value]) => ['-c', `${key}=${value}`]), 'submodule']
      return (await git.maybe([...args, '--quiet', 'update', ...flags, '--', path], { signal })) !== undefined
    }
    // git refuses a path or a name that leads out of its folder, and so must what is removed below.
    const modules = resolve(folder, await git(['rev-parse', '--git-path', 'modules']))
    if (!isInside(folder, target) || target === folder || !isInside(modules, join(modules, name))) continue

    let isThere = false
    if (existsSync(join(twin, '.git'))) {
      const key = `submodule.${name}`
      isThere = await update({ [`${key}.url`]: twin, [`${key}.active`]: 'true', 'protocol.file.allow': 'always' })
      if (!isThere && existsSync(join(modules, name)))
        for (const clone of [target, join(modules, name)]) await rm(clone, { recursive: true, force: true })
    }
    if (isThere || (await update({}, '--init')))
      failed.push(...(await checkOutSubmodules(target, twin, signal)).map(inner => `${path}/${inner}`))
    else {
      failed.push(path)
      await git.maybe(['checkout-index', '--', path])
    }
  }
  return failed
}
