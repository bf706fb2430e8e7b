import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url))
export const CLI = join(CHECKOUT, 'dist/cli.mjs')

export interface Workspace {
  folder: string
  runs: number
  /** A folder whose `node_modules` holds `@bradygaster/squad-cli`. */
  peer: string | undefined
  /** A built checkout of the released squadkit. */
  release: string | undefined
  env: NodeJS.ProcessEnv
}

export function createWorkspace(settings: Omit<Workspace, 'env'>): Workspace {
  if (!existsSync(CLI)) throw new Error('There is nothing to measure. Run `npm run build` first.')
  const { folder, release } = settings
  if (release && !existsSync(join(release, 'dist/cli.mjs')))
    throw new Error(`${release} has no dist/cli.mjs. Run \`npm ci\` there, which builds it.`)
  const [home, temp] = [join(folder, 'home'), join(folder, 'tmp')]
  for (const path of [home, temp]) mkdirSync(path)
  // Nothing else is passed on: no credentials, and no NODE_EXTRA_CA_CERTS, which triples Node 20's start.
  return { ...settings, env: { PATH: process.env.PATH, HOME: home, TMPDIR: temp, GIT_CONFIG_NOSYSTEM: '1' } }
}

/** A new git repository with these files. Returns its root. */
export function createRepo({ folder, env }: Workspace, name: string, files: Record<string, string>): string {
  const root = join(folder, name)
  writeFiles(root, files)
  execFileSync('git', ['init', '--quiet'], { cwd: root, env })
  return root
}

export function writeFiles(root: string, files: Record<string, string>): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text)
  }
}
