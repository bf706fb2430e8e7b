import { spawnSync } from 'node:child_process'
import { mkdtempSync, realpathSync, rmSync, statfsSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { CHROMIUM } from './chromium'

const MEMORY = '/dev/shm'

/** One scratch folder for the whole run. Thousands of small repositories are made and deleted faster in memory. */
export default function setup({ provide, name }) {
  // Codex's sandbox has a /dev of its own.
  const scratch = realpathSync.native(
    mkdtempSync(join(isUsable(MEMORY) && !process.env.REAL_HOSTS ? MEMORY : tmpdir(), 'squadkit-test-')),
  )
  provide('scratch', scratch)
  // Node's own `rm` takes several times as long over this many files.
  return () => {
    if (process.platform === 'win32') rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
    else spawnSync('rm', ['-rf', scratch])
    if (name !== 'main' || process.env.npm_lifecycle_event !== 'test') return
    console.log(
      'Skipped: the tests that start Claude Code, Codex and OpenCode. `npm run test:hosts` installs and runs them.',
    )
    if (!CHROMIUM)
      console.log('Skipped: the tests that drive the page in a browser. Install Chromium, or set CHROMIUM to its path.')
  }
}

/** A container's is often small, or cannot run the stand-in programs. */
function isUsable(folder) {
  const { status, stdout } = spawnSync('grep', [` ${folder} `, '/proc/mounts'], { encoding: 'utf8' })
  return status === 0 && !stdout.includes('noexec') && statfsSync(folder).bavail * statfsSync(folder).bsize > 2 ** 32
}
