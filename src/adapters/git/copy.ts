import { existsSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { isInside } from '../../io/files'
import { orUndefined } from '../../text'
import { createGit } from './git'

/**
 * Calls `use` with a scratch folder that has the files of a commit, and links to what the checkout has installed or
 * ignores. Neither the checkout nor its `.git` is changed.
 */
export async function withCopyOf<T>(top: string, commit: string, use: (folder: string) => Promise<T>): Promise<T> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'squadkit-ref-')))
  const folder = join(scratch, 'files')
  try {
    const git = createGit(top, { GIT_INDEX_FILE: join(scratch, 'index'), GIT_LFS_SKIP_SMUDGE: '1' })
    const whole = ['-c', 'core.sparseCheckout=false', '-c', 'core.splitIndex=false']
    await git([...whole, 'read-tree', commit])
    await git([...whole, 'checkout-index', '--all', `--prefix=${folder}/`])
    const ignored = ['--others', '--ignored', '--exclude-standard', '--exclude=node_modules', '--directory']
    for (const path of (await git(['ls-files', '-z', ...ignored])).split('\0').filter(Boolean)) {
      const link = join(folder, path.replace(/\/$/, ''))
      const hasPlace = existsSync(dirname(link)) && isInside(folder, realpathSync(dirname(link)))
      if (hasPlace) orUndefined(() => symlinkSync(join(top, path), link, 'junction'))
    }
    return await use(folder)
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}
