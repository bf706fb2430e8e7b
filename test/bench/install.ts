import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, lstatSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CHECKOUT, createRepo, type Workspace } from './workspace'

/** Installs the tarball in an empty project. This part alone needs the registry, and so keeps the caller's environment. */
export function benchInstall(workspace: Workspace): void {
  const project = createRepo(workspace, 'install', { 'package.json': '{ "private": true }' })
  const { status, stderr } = spawnSync(
    'npm',
    ['install', '--no-audit', '--no-fund', '--prefer-offline', '--loglevel=warn', pack(workspace)],
    { cwd: project, encoding: 'utf8' },
  )
  if (status !== 0) throw new Error(`The install failed:\n${stderr}`)
  console.log('\ninstall (target: 50 packages, 25 MiB, no warning)')
  console.table({
    squadkit: { ...sizeOf(project), 'lines of warning': stderr.match(/^npm warn/gim)?.length ?? 0 },
    ...(workspace.peer && { 'the original': sizeOf(workspace.peer) }),
  })
}

/** Packs a copy without scripts, because `prepare` would rebuild `dist` in the middle of the benchmark. */
function pack({ folder }: Workspace): string {
  const copy = join(folder, 'package')
  const manifest = JSON.parse(readFileSync(join(CHECKOUT, 'package.json'), 'utf8')) as { files: string[] }
  for (const path of [...manifest.files, 'README.md', 'LICENSE'])
    cpSync(join(CHECKOUT, path), join(copy, path), { recursive: true })
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: undefined }))
  return join(copy, execFileSync('npm', ['pack', '--silent'], { cwd: copy, encoding: 'utf8' }).trim())
}

function sizeOf(project: string): { packages: number; MiB: number } {
  const modules = join(project, 'node_modules')
  const { packages } = JSON.parse(readFileSync(join(modules, '.package-lock.json'), 'utf8')) as { packages: object }
  const bytes = readdirSync(modules, { recursive: true, encoding: 'utf8' }).reduce(
    (sum, path) => sum + lstatSync(join(modules, path)).blocks * 512,
    0,
  )
  return { packages: Object.keys(packages).length, MiB: Number((bytes / 2 ** 20).toFixed(1)) }
}
