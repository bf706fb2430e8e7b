import { copyFileSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { isFile, isInside, listFolder, relativePath } from '../../io/files'
import { askGit } from '../../io/git'
import { orUndefined } from '../../text'
import { createGit, fields } from './git'

/**
 * Calls `use` with a scratch folder that has the files of a commit, and links to what the checkout has installed or
 * ignores. Neither the checkout nor its `.git` is changed.
 */
export async function withCopyOf<T>(top: string, commit: string, use: (folder: string) => Promise<T>): Promise<T> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'squadkit-ref-')))
  const folder = join(scratch, 'files')
  try {
    await copyCommit(realpathSync(top), commit, folder, join(scratch, 'index'))
    return await use(folder)
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

async function copyCommit(top: string, commit: string, folder: string, index: string): Promise<void> {
  const git = createGit(top, { GIT_INDEX_FILE: index, GIT_LFS_SKIP_SMUDGE: '1' })
  const list = async (args: string[]): Promise<string[]> => fields(await git(['ls-files', '-z', ...args]))
  const whole = ['-c', 'core.sparseCheckout=false', '-c', 'core.splitIndex=false']
  await git([...whole, 'read-tree', commit])
  await git([...whole, 'checkout-index', '--all', `--prefix=${folder}/`])
  const ignored = await list(['--others', '--ignored', '--exclude-standard', '--exclude=node_modules', '--directory'])
  for (const path of ignored.map(name => name.replace(/\/$/, ''))) {
    const parent = dirname(join(folder, path))
    if (existsSync(parent) && isInside(folder, realpathSync(parent))) orUndefined(() => link(top, folder, path))
  }
  for (const entry of await list(['--stage'])) {
    const [, pinned, path = ''] = /^160000 (\w+) \d\t(.+)/s.exec(entry) ?? []
    const inner = join(top, path)
    // A submodule whose commit has not been fetched stays empty, which matters only if the config reads from it.
    if (pinned && existsSync(join(inner, '.git')) && askGit(inner, ['cat-file', '-t', pinned]))
      await copyCommit(inner, pinned, join(folder, path), `${index}-${pinned}`)
  }
}

/** An installed package that is a folder of the repository, as in a workspace, is linked to the copy of that folder. */
function link(top: string, folder: string, path: string): void {
  if (/(?:^|\/)node_modules(?:\/@[^/]+)?$/.test(path)) {
    mkdirSync(join(folder, path))
    for (const { name } of listFolder(join(top, path))) orUndefined(() => link(top, folder, `${path}/${name}`))
    return
  }
  const real = relativePath(top, realpathSync(join(top, path)))
  const isCopied = real !== path && isInside(top, join(top, real)) && existsSync(join(folder, real))
  const target = join(isCopied ? folder : top, real)
  // Without special rights, Windows links only to folders.
  if (process.platform === 'win32' && isFile(target)) copyFileSync(target, join(folder, path))
  else symlinkSync(target, join(folder, path), 'junction')
}
