import { spawnSync } from 'node:child_process'
import { realpathSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import type { SandboxSettings } from '../../config/sections/sandbox'
import { isFile, makeFolder } from '../../io/files'
import { askGit } from '../../io/git'
import { fileNamedBy, findProgram } from '../../io/programs'
import { clip, slug, SquadError } from '../../text'
import { sandboxFolder } from '../git/home'
import type { ProcessRequest } from '../process/process'
import type { HostHome } from './homes'
import { bubblewrapFlags, NAMESPACES, type Surroundings } from './mounts'

/** A program that is to run in a worktree. */
export interface Job {
  argv: readonly string[]
  cwd: string
  env: NodeJS.ProcessEnv
  /** The words of the user's command, whose files have to be seen inside. */
  command?: readonly string[]
  /** The host that it is. */
  home?: HostHome
  /** A folder in `stateOf` that it can write. */
  scratch?: string
  readOnly?: boolean
}

export interface Sandbox {
  /** False for the user's own wrapper, of which we know nothing. */
  isBubblewrap: boolean
  /** The folder for the state of what runs in this worktree. It goes when the worktree does. */
  stateOf(cwd: string): string
  confine(job: Job): Pick<ProcessRequest, 'argv' | 'env' | 'endsLast'>
  /** Notes that a host has a conversation in its state, and returns whether it had so already. */
  noteConversation(cwd: string, id: string): boolean
}

const ELSEWHERE = 'Or give your own wrapper, as `run.sandbox: { command }`.'

/** Throws unless it works on this machine. `homes` are those of every host. */
export function openSandbox(root: string, settings: SandboxSettings, homes: readonly HostHome[]): Sandbox {
  const program = sandboxProgram(root, settings)
  const [commonDir = '', prefix = ''] =
    askGit(root, ['rev-parse', '--git-common-dir', '--show-prefix'])?.split('\n') ?? []
  // Not by asking git or following links there, since an agent has had the worktree.
  const topOf = (folder: string): string => realpathSync(resolve(folder, '../'.repeat(prefix.split('/').length - 1)))
  const stateOf = (cwd: string): string => {
    const folder = sandboxFolder(topOf(cwd))
    makeFolder(folder)
    return folder
  }
  const around: Surroundings = { root, checkout: topOf(root), gitDir: resolve(root, commonDir), homes }
  return {
    isBubblewrap: !('command' in settings),
    stateOf,
    noteConversation(cwd, id) {
      const note = join(stateOf(cwd), `conversation-${slug(id)}`)
      const isKnown = isFile(note)
      if (!isKnown) writeFileSync(note, '', { flag: 'wx' })
      return isKnown
    },
    confine(job) {
      const places = { worktree: topOf(job.cwd), state: stateOf(job.cwd) }
      if (!('command' in settings)) {
        const { flags, argv, env } = bubblewrapFlags({ ...around, ...places, ...settings }, job)
        return { argv: [program, ...flags, '--', ...argv], env, endsLast: true }
      }
      const fill = (word: string): string =>
        word.replace(/\{(worktree|state)\}/g, (_, name: keyof typeof places) => places[name])
      const words = settings.command.slice(1).map(word => fileNamedBy(word, root) ?? fill(word))
      return { argv: [program, ...words, ...job.argv], env: job.env }
    },
  }
}

/** The program that confines. bubblewrap is tried, since a system can have it and forbid it. */
export function sandboxProgram(root: string, settings: SandboxSettings): string {
  if ('command' in settings) {
    const [name = ''] = settings.command
    const wrapper = findProgram(name, root)
    if (wrapper) return wrapper
    throw new SquadError(
      `run.sandbox starts "${name}", which is not there or not executable.`,
      'Install it, or correct the path.',
    )
  }
  if (process.platform !== 'linux')
    throw new SquadError(
      'run.sandbox needs bubblewrap, which only Linux has.',
      'Give your own wrapper, as `run.sandbox: { command }`.',
    )
  const program = findProgram('bwrap')
  if (!program)
    throw new SquadError(
      'run.sandbox needs bubblewrap, which is not installed.',
      `Install it, as with \`sudo apt-get install bubblewrap\`. ${ELSEWHERE}`,
    )
  const { status, stderr } = spawnSync(program, [...NAMESPACES, '--', 'true'], { encoding: 'utf8', timeout: 30_000 })
  if (status === 0) return program
  throw new SquadError(
    `run.sandbox needs bubblewrap, which does not work here: ${clip(stderr?.trim() || 'it gave no reason.', 300)}`,
    `It needs user namespaces. On Ubuntu, allow them with an AppArmor profile for bwrap, or \`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0\`. ${ELSEWHERE}`,
  )
}
