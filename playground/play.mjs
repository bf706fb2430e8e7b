import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

// Works on a copy, so that playing leaves this checkout clean.
const home = realpathSync(mkdtempSync(join(tmpdir(), 'squadkit-play-')))
for (const name of ['project', 'preset']) cpSync(join(import.meta.dirname, name), join(home, name), { recursive: true })
const cwd = join(home, 'project')
execFileSync('git', ['init', '--quiet', '--initial-branch=main'], { cwd })

function squad(...args) {
  console.log(`\n$ squad ${args.map(arg => (arg.includes(' ') ? `"${arg}"` : arg)).join(' ')}`)
  execFileSync(process.execPath, [join(import.meta.dirname, '../dist/cli.mjs'), ...args], { cwd, stdio: 'inherit' })
}

squad('build')
squad('cast')
squad('route', 'Totals are a cent off after rounding')
console.log(`\nThe built project is in ${cwd}. To talk to its team, run \`copilot --agent squad\` there.`)
