import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** One scratch folder for the whole run. */
export default function setup({ provide }) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'squadkit-test-')))
  provide('scratch', scratch)
  return () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 })
}
