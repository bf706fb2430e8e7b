import { execFile, type ExecFileException } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, MINUTE, redact, SquadError } from '../../text'
import { endProcesses } from '../process/process-tree'
import { gitCeiling } from './home'

export interface GitOptions {
  input?: string
  env?: NodeJS.ProcessEnv
  cwd?: string
  /** Ends the command, with the helpers that it has started. */
  signal?: AbortSignal
}

export interface Git {
  /** Resolves to stdout without its last newline. Throws with git's own message. */
  (args: readonly string[], options?: GitOptions): Promise<string>
  /** For questions where failure means no. */
  maybe(args: readonly string[], options?: GitOptions): Promise<string | undefined>
}

/** Set when squad is called from a git hook. They would aim every command at the user's checkout. */
export const GIT_LOCATION_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_PREFIX']

/** Another git in the same repository has a lock, or is halfway through adding a worktree. */
const BUSY = /\.lock': File exists|cannot lock ref '[^']*': is at|failed to read .*commondir|bad object worktrees\//

/** These wait for a server, which may be the very thing that someone wants to stop. */
const REMOTE_COMMANDS = ['fetch', 'ls-remote', 'pull', 'push']

/** Ctrl+C and a hang-up reach git too, since it shares our terminal for ssh and gpg. They are meant for us. */
function wasHitByTerminal({ signal }: ExecFileException, args: readonly string[]): boolean {
  return (signal === 'SIGINT' || signal === 'SIGHUP') && !args.some(word => REMOTE_COMMANDS.includes(word))
}

const TIME_LIMIT = 10 * MINUTE

/** The user's hooks, and whatever else git does on the side, are for the user's own commands. git knows `/dev/null` on Windows too. */
const SETTINGS = [
  'core.hooksPath=/dev/null',
  'core.quotePath=false',
  'core.useReplaceRefs=false',
  'maintenance.auto=false',
  'submodule.recurse=false',
].flatMap(setting => ['-c', setting])

/** Nobody is there to answer a prompt, so there is none. `place` has the variables that say which repository is meant. */
export function createGit(folder: string, place: NodeJS.ProcessEnv = {}): Git {
  const once = (args: readonly string[], options: GitOptions): Promise<string> =>
    new Promise((resolve, reject) => {
      const { input, cwd = folder, signal } = options
      signal?.throwIfAborted()
      const env = { ...process.env, ...gitCeiling(), GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C', ...place, ...options.env }
      const command = args.find(word => /^[a-z-]+$/.test(word) && word !== '-c')
      const child = execFile(
        'git',
        [...SETTINGS, ...args],
        { cwd, env, maxBuffer: 2 ** 29, windowsHide: true },
        (error, stdout, stderr) => {
          clearTimeout(timer)
          signal?.removeEventListener('abort', cancel)
          if (!error) resolve(stdout.replace(/\n$/, ''))
          else if (wasHitByTerminal(error, args)) resolve(once(args, options))
          else if (codeOf(error) === 'ENOENT') {
            const hint = 'Check that git is installed and the folder is there.'
            reject(new SquadError(`git could not be started in ${cwd}.`, hint))
          } else reject(new SquadError(redact(`git ${command} failed: ${(stderr || stdout).trim() || error.message}`)))
        },
      )
      // git alone would leave its ssh or its HTTP helper waiting for the server.
      const end = (reason: unknown): void => {
        reject(reason)
        void endProcesses(undefined, child.pid)
      }
      const cancel = (): void => end(signal?.reason)
      const timer = setTimeout(() => end(new SquadError(`git ${command} took more than 10 minutes.`)), TIME_LIMIT)
      signal?.addEventListener('abort', cancel)
      child.stdin?.on('error', () => {}).end(input)
    })

  async function git(args: readonly string[], options: GitOptions = {}): Promise<string> {
    for (let tries = 1; ; tries++) {
      try {
        return await once(args, options)
      } catch (error) {
        if (tries === 5 || args[0] === 'push' || !BUSY.test(String(error))) throw error
        await sleep(100 * tries)
      }
    }
  }
  return Object.assign(git, {
    maybe: (args: readonly string[], options?: GitOptions) => git(args, options).catch(() => undefined),
  })
}

export function lines(output: string | undefined): string[] {
  return output?.split('\n').filter(Boolean) ?? []
}

/** The output of a command that was given `-z`. */
export function fields(output: string | undefined): string[] {
  return output?.split('\0').filter(Boolean) ?? []
}

/** The environment for a commit: the user's identity if git has one, else a stand-in, as on a fresh CI runner. */
export async function identity(git: Git): Promise<NodeJS.ProcessEnv> {
  if (await git.maybe(['var', 'GIT_COMMITTER_IDENT'])) return {}
  return anonymous()
}

export function anonymous(): NodeJS.ProcessEnv {
  const [name, email] = ['squadkit', 'squadkit@squadkit.invalid']
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email }
}

/** An index of its own, so that building a commit disturbs no checkout. */
export async function withIndex<T>(use: (env: { GIT_INDEX_FILE: string }) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'squadkit-index-'))
  try {
    return await use({ GIT_INDEX_FILE: join(folder, 'squadkit-index') })
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

/** git for a checkout, which finds it from any other folder too. */
export async function pinned(top: string): Promise<Git> {
  return createGit(top, { GIT_DIR: await createGit(top)(['rev-parse', '--absolute-git-dir']), GIT_WORK_TREE: top })
}
