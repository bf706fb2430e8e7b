import { spawnSync } from 'node:child_process'
import { mkdtempSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** One scratch folder for the whole run. */
export default function setup({ provide }) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'squadkit-test-')))
  provide('scratch', scratch)
  // Node's own `rm` takes several times as long over this many files.
  return () => void spawnSync('rm', ['-rf', scratch])
}
