import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join, posix, resolve } from 'node:path'
import { isInside } from '../../io/files'
import { createGit, fields, type Git } from './git'

/**
 * Checks out the submodules of `folder`, and resolves to the paths of those that could not be. Each comes from the same
 * place in `source` if it is there, which needs neither the network nor a sign-in.
 */
export async function checkOutSubmodules(
  folder: string,
  source: string,
  signal: AbortSignal,
  only?: readonly string[],
): Promise<string[]> {
  if (!existsSync(join(folder, '.gitmodules'))) return []
  const git = createGit(folder)
  const failed: string[] = []
  const declared = await git.maybe(['config', '-z', '--file=.gitmodules', '--get-regexp', '^submodule\\..*\\.path$'])
  for (const entry of fields(declared)) {
    const [, name = '', path = ''] = /^submodule\.(.*)\.path\n(.*)$/s.exec(entry) ?? []
    if (only && !only.includes(path)) continue
    const [target, twin] = [join(folder, path), join(source, path)]
    // Settings of one command, since `--init` would write to the config that the user's checkout shares.
    const update = async (url: string, ...more: string[]): Promise<boolean> => {
      const settings = [`submodule.${name}.url=${url}`, `submodule.${name}.active=true`, ...more].flatMap(each => [
        '-c',
        each,
      ])
      return (await git.maybe([...settings, 'submodule', '--quiet', 'update', '--', path], { signal })) !== undefined
    }
    // git refuses a path or a name that leads out of its folder, and so must what is removed below.
    const modules = resolve(folder, await git(['rev-parse', '--git-path', 'modules']))
    if (!isInside(folder, target) || target === folder || !isInside(modules, join(modules, name))) continue

    let isThere = false
    if (existsSync(join(twin, '.git'))) {
      isThere = await update(twin, 'protocol.file.allow=always')
      if (!isThere && existsSync(join(modules, name)))
        for (const clone of [target, join(modules, name)]) await rm(clone, { recursive: true, force: true })
    }
    if (isThere || (await update(await urlOf(git, name))))
      failed.push(...(await checkOutSubmodules(target, twin, signal)).map(inner => `${path}/${inner}`))
    else {
      failed.push(path)
      await git.maybe(['checkout-index', '--', path])
    }
  }
  return failed
}

/** The user's own setting comes first. `../` in `.gitmodules` starts from the remote. */
async function urlOf(git: Git, name: string): Promise<string> {
  const key = `submodule.${name}.url`
  const url = (await git.maybe(['config', key])) ?? (await git.maybe(['config', '--file=.gitmodules', key])) ?? ''
  if (!/^\.\.?\//.test(url)) return url
  const origin = (await git.maybe(['config', 'remote.origin.url'])) ?? ''
  const [, host = '', path = ''] = /^(\w+:\/\/[^/]*|[^/]*:)?(.*)$/s.exec(origin) ?? []
  return host + posix.join(path, url)
}
