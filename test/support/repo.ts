import { execFileSync, spawn } from 'node:child_process'
import {
  chmodSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join, sep } from 'node:path'
import { onTestFinished } from 'vitest'
import { runInProcess } from './cli'

export const PACKAGE_ROOT = join(import.meta.dirname, '../..')
export const CLI = join(PACKAGE_ROOT, 'dist/cli.mjs')

/** Tests that need a POSIX shell, links or a terminal are skipped there. */
export const isWindows = process.platform === 'win32'

/** The exit code of a process that was killed. */
export const KILLED = isWindows ? 1 : null

export type Repo = ReturnType<typeof folder>

/** A `squad.config.ts` around the text of an object. */
export function config(body: string, imports = '') {
  return `import { defineSquad } from 'squadkit'\n${imports}export default defineSquad(${body})\n`
}

/** A scratch git repository with these files, uncommitted, and no `node_modules`. */
export function repo(files: Record<string, string | Uint8Array> = {}) {
  const created = folder(files)
  created.git('init', '--quiet', '--initial-branch=main')
  return created
}

/** A repository whose team is built and committed. */
export async function builtRepo(body: string, files: Record<string, string | Uint8Array> = {}) {
  const created = repo({ 'squad.config.ts': config(body), ...files })
  const { code, output } = await created.squad('build')
  if (code !== 0) throw new Error(output)
  created.commit()
  return created
}

export function folder(files: Record<string, string | Uint8Array> = {}, root = mkdtempSync(join(tmpdir(), 'repo-'))) {
  const self = {
    root,
    /** Added to the environment of its commands. */
    env: {} as Record<string, string | undefined>,
    path: (path: string) => join(root, path),
    read: (path: string) => readFileSync(join(root, path), 'utf8'),
    exists: (path: string) => existsSync(join(root, path)),
    list: (path: string) => (self.exists(path) ? readdirSync(join(root, path)).sort() : []),
    remove: (path: string) => rmSync(join(root, path), { recursive: true }),
    write(path: string, content: string | Uint8Array) {
      mkdirSync(dirname(join(root, path)), { recursive: true })
      writeFileSync(join(root, path), content)
    },
    /** Writes a file that can be run. */
    writeProgram(path: string, content: string) {
      self.write(path, content)
      chmodSync(self.path(path), 0o755)
    },
    edit(path: string, from: string | RegExp, to: string) {
      const before = self.read(path)
      const after = before.replace(from, () => to)
      if (after === before) throw new Error(`${path} does not hold ${from}`)
      self.write(path, after)
    },
    /** Every file outside `.git`, as Latin-1, so that equal snapshots mean equal bytes. */
    snapshot(under = '.'): Record<string, string> {
      const paths = readdirSync(join(root, under), { recursive: true, encoding: 'utf8' })
        .map(path => path.replaceAll(sep, '/'))
        .filter(path => !/^\.git(?:\/|$)/.test(path))
      return Object.fromEntries(
        paths
          .filter(path => statSync(join(root, under, path)).isFile())
          .map(path => [path, readFileSync(join(root, under, path), 'latin1')]),
      )
    },
    git: (...args: string[]) => execFileSync('git', args, { cwd: root, encoding: 'utf8', stdio: 'pipe' }).trim(),
    commit(message = 'Save') {
      self.git('add', '--all')
      self.git('commit', '--quiet', '--allow-empty', '--message', message)
    },
    clone(...options: string[]) {
      const copy = folder()
      copy.git('clone', '--quiet', ...options, root, '.')
      return copy
    },
    /** Starts the built CLI, without waiting for it. */
    start: (...args: string[]) => start(process.execPath, [CLI, ...args], { cwd: root, env: self.env }),
    /** Runs the built CLI to its end, for what only a process of its own can show. */
    spawn: (...args: string[]) => self.start(...args).done,
    /** Runs a command in this process. */
    squad: (...args: string[]) => runInProcess(args, root, self.env),
    /** Runs a command with `--json`, and parses all of its stdout. */
    json: async (...args: string[]) => JSON.parse((await self.squad(...args, '--json')).stdout),
  }
  for (const [path, content] of Object.entries(files)) self.write(path, content)
  return self
}

/** A folder with one program in it. */
export function program(name: string, content: string) {
  const bin = folder()
  bin.writeProgram(name, content)
  return bin
}

/** Has the project's commands find this program before any other of its name. */
export function putOnPath(project: Repo, name: string, content: string) {
  const bin = program(name, content)
  project.env.PATH = bin.root + delimiter + process.env.PATH
  return bin
}

/** A child process that is stopped when the test ends. */
export function start(
  command: string,
  args: string[],
  options: { cwd: string; env?: Record<string, string | undefined>; input?: string; keepInput?: boolean },
) {
  const child = spawn(command, args, { cwd: options.cwd, env: { ...process.env, ...options.env } })
  const seen = { stdout: '', stderr: '', output: '' }
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      seen[stream] += text
      seen.output += text
    })
  }
  child.stdin.on('error', () => {})
  if (!options.keepInput) child.stdin.end(options.input)
  const done = new Promise<typeof seen & { code: number | null }>((resolve, reject) => {
    child.on('error', reject).on('close', code => resolve({ ...seen, code }))
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  return { child, seen, done }
}

/** Runs the built CLI on a real terminal, and types each answer once its question is on the screen. */
export function onTerminal(
  cwd: string,
  args: string[],
  answers: [question: string, keys: string][],
  env = {},
  launcher = [process.execPath, CLI],
) {
  // Without `exec`, dash stays as the parent, dies of a Ctrl+C itself, and hides the CLI's exit code.
  const command = `stty cols 80 rows 40; exec ${[...launcher, ...args].map(word => `'${word}'`).join(' ')}`
  const flags =
    process.platform === 'darwin' ? ['-q', '/dev/null', 'sh', '-c', command] : ['-qec', command, '/dev/null']
  const session = start('script', flags, { cwd, env: { TERM: 'xterm', SHELL: '/bin/sh', ...env }, keepInput: true })
  session.child.stdout.on('data', () => {
    if (answers[0] && session.seen.stdout.includes(answers[0][0])) session.child.stdin.write(answers.shift()[1])
  })
  return session
}
