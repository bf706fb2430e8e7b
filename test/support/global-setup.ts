import { mkdtempSync, realpathSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** One scratch folder for the whole run. */
export default function setup({ provide }) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'squadkit-test-')))
  provide('scratch', scratch)
  return () => rm(scratch, { recursive: true, force: true, maxRetries: 5 })
}
