import { existsSync, realpathSync } from 'node:fs'
import { homedir, tmpdir, userInfo } from 'node:os'
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path'
import { ancestors, isFile, isInside, listFolder, makeFolder, readText } from '../../io/files'
import { askGit } from '../../io/git'
import { clearWay } from '../../runtime/agent/workplace'
import { GITLINK } from '../../runtime/ports'
import { orUndefined, unique } from '../../text'
import { fields } from '../git/git'
import { homeOf, type HostHome } from './homes'
import type { Job } from './sandbox'

// What a program under bubblewrap sees: the system read-only, nothing that is the user's, and then what it needs.

export interface Surroundings {
  root: string
  /** The top of the user's checkout, and the git folder that its worktrees share. */
  checkout: string
  gitDir: string
  homes: readonly HostHome[]
}

interface Places extends Surroundings {
  worktree: string
  state: string
  read: readonly string[]
  write: readonly string[]
}

/** A flag, its source if it has one, and last where it is mounted. */
type Mount = ['--tmpfs', string] | ['--bind' | '--ro-bind', string, string]

export const NAMESPACES =
  '--ro-bind / / --dev /dev --proc /proc --unshare-user --unshare-pid --unshare-ipc --cap-drop ALL --die-with-parent --new-session'.split(
    ' ',
  )

const USER_FOLDERS = [
  'XDG_CONFIG_HOME',
  'XDG_DATA_HOME',
  'XDG_STATE_HOME',
  'XDG_CACHE_HOME',
  'XDG_RUNTIME_DIR',
  'GH_CONFIG_DIR',
]

const CERTIFICATES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE', 'SSL_CERT_DIR']

export function bubblewrapFlags(places: Places, job: Job): Pick<Job, 'argv' | 'env'> & { flags: string[] } {
  const { checkout, gitDir, worktree, state } = places
  const { env, cwd, command = [] } = job
  const home = real(env.HOME ?? homedir())
  const privateHome = newHome(join(state, 'home'), places.root)
  const hidden = hiddenFolders(places, env, home)
  const path = (env.PATH ?? '').split(delimiter).filter(isAbsolute).map(real)
  const isHidden = (file: string): boolean => [home, ...hidden].some(folder => isInside(folder, file))
  // What is hidden below a mount stays so, but its neighbours would show. In node_modules those are only packages.
  const uncovers = (folder: string): boolean =>
    basename(folder) !== 'node_modules' && [home, ...hidden].some(other => isInside(folder, other))
  const needed = [
    ...programFiles(command, path, home),
    ...CERTIFICATES.flatMap(name => env[name] ?? []),
    real('/etc/resolv.conf'),
  ]
  const chosen = (given: string): string => real(resolve(places.root, given.replace(/^~(?=\/|$)/, home)))
  const mounts: Mount[] = [
    ...hidden.map((folder): Mount => ['--tmpfs', folder]),
    ['--bind', privateHome, home],
    ...readable(needed.filter(file => isHidden(file) && !uncovers(file))),
    ...readable(gitFolders(gitDir)),
    ...(job.home ? hostMounts(job.home, env, state, home) : []),
    ...readable(places.read.map(chosen)),
    ...writable([...places.write.map(chosen), ...(job.scratch ? [job.scratch] : [])]),
    ...(job.readOnly ? readable([worktree]) : [...writable([worktree]), ...pinGit(worktree)]),
  ]
  // What an earlier program has left in its state must not lead a mount elsewhere.
  for (const [, source, target] of mounts.filter(([, from]) => isInside(state, from)))
    for (const inner of mounts.map(targetOf).filter(other => target && other !== target && isInside(target, other)))
      clearWay(source, relative(target ?? '', inner))

  const sorted = mounts.toSorted((a, b) => ancestors(targetOf(a)).length - ancestors(targetOf(b)).length)
  // Otherwise a write to the checkout would seem to succeed.
  const isClosed = sorted.findLast(mount => targetOf(mount) === checkout)?.[0] === '--tmpfs'
  return {
    flags: [...NAMESPACES, ...sorted.flat(), ...(isClosed ? ['--remount-ro', checkout] : []), '--chdir', real(cwd)],
    argv: job.argv.map(word => (command.includes(word) && isAbsolute(word) ? inRealFolder(word) : word)),
    env: { ...env, PATH: path.join(delimiter), TMPDIR: '/tmp', SSH_AUTH_SOCK: undefined },
  }
}

/** A socket connects through a read-only mount too, so the folders that have them go as well. */
function hiddenFolders({ checkout, homes }: Places, env: NodeJS.ProcessEnv, home: string): string[] {
  const own = [
    orUndefined(() => userInfo().homedir),
    ...USER_FOLDERS.map(name => env[name]),
    ...homes.map(host => homeOf(host, env)),
  ]
  const outside = own
    .flatMap(folder => (folder && isAbsolute(folder) && existsSync(folder) ? real(folder) : []))
    .filter(folder => !isInside(home, folder))
  const shared = ['/tmp', '/var/tmp', '/run', tmpdir()].filter(existsSync).map(real)
  return unique([...shared, ...outside, checkout]).filter(folder => folder !== '/' && folder !== home)
}

/** Node, what is on PATH, and the files of a command. Its program and script come with their package, or else their folder. */
function programFiles(command: readonly string[], path: readonly string[], home: string): string[] {
  const filesIn = (words: readonly string[]): string[] =>
    words.filter(word => isAbsolute(word) && isFile(word)).flatMap(word => [inRealFolder(word), real(word)])
  // Not one such as ~/.config, which many programs share.
  const isOwn = (folder: string): boolean => dirname(folder) !== home || !basename(folder).startsWith('.')
  const folders = filesIn(command.filter((_, index) => !command[index - 1]?.startsWith('-')))
    .map(dirname)
    .filter(isOwn)
  const node = ['bin', 'lib/node_modules', 'include/node'].map(folder => join(process.execPath, '../..', folder))
  const packageOf = (place: string): string =>
    ancestors(place).findLast(folder => basename(folder) === 'node_modules') ?? place
  // A link would become a copy, which cannot find the rest of its package.
  const files = [process.execPath, ...filesIn(command)].filter(file => real(file) === file)
  return [...[...node, ...path, ...folders].map(packageOf), ...files]
}

/** With the objects that it borrows from other repositories. */
function gitFolders(gitDir: string): string[] {
  const borrowed = readText(join(gitDir, 'objects/info/alternates'))?.split('\n').filter(Boolean) ?? []
  return [gitDir, ...borrowed.map(folder => resolve(gitDir, 'objects', folder))].map(real)
}

/** It has only the user's name for git, which tests that make commits need. */
function newHome(folder: string, root: string): string {
  if (existsSync(folder)) return folder
  makeFolder(folder)
  for (const key of ['user.name', 'user.email']) {
    const value = askGit(root, ['config', key])?.trim()
    if (value) askGit(root, ['config', '--file', join(folder, '.gitconfig'), key, value])
  }
  return folder
}

/** A folder of its own in place of the user's, with only the files that sign it in. */
function hostMounts(host: HostHome, env: NodeJS.ProcessEnv, state: string, home: string): Mount[] {
  const folder = real(homeOf(host, env))
  const bind = (flag: '--bind' | '--ro-bind', name: string): Mount[] =>
    isFile(join(folder, name)) ? [[flag, join(folder, name), join(folder, name)]] : []
  const inside = (parent: string): string[] =>
    listFolder(parent).flatMap(entry => (entry.isDirectory() ? join(parent, entry.name) : []))
  const unpacked = host.cache
    ? inside(real(join(env.XDG_CACHE_HOME || join(home, '.cache'), host.cache))).flatMap(inside)
    : []
  return [
    ['--bind', ownFolder(join(state, host.variable.toLowerCase())), folder],
    ...host.settings.flatMap(name => bind('--ro-bind', name)),
    ...(host.signIn ? bind('--bind', host.signIn) : []),
    ...readable(unpacked),
  ]
}

/**
 * We run git in the worktree and its submodules, outside the sandbox, and a `.git` can name commands for git to run.
 * A folder that is mounted cannot be renamed, so neither can another be put in its place.
 */
function pinGit(folder: string): Mount[] {
  if (!existsSync(join(folder, '.git'))) return readable([folder])
  const submodules = fields(askGit(folder, ['ls-files', '--stage', '-z']))
    .filter(entry => entry.startsWith(GITLINK))
    .map(entry => join(folder, entry.slice(entry.indexOf('\t') + 1)))
    .filter(path => real(path) === path)
  const steps = unique(submodules.flatMap(ancestors)).filter(step => step !== folder && isInside(folder, step))
  return [...writable(steps), ...readable([join(folder, '.git')]), ...submodules.flatMap(pinGit)]
}

function readable(paths: readonly string[]): Mount[] {
  return unique(paths)
    .filter(existsSync)
    .map(path => ['--ro-bind', path, path])
}

function writable(paths: readonly string[]): Mount[] {
  return paths.map(path => ['--bind', existsSync(path) ? path : ownFolder(path), path])
}

function ownFolder(folder: string): string {
  makeFolder(folder)
  return folder
}

function targetOf(mount: Mount): string {
  return mount.at(-1) ?? ''
}

function real(path: string): string {
  return orUndefined(() => realpathSync(path)) ?? path
}

/** A program may go by the name that it is started with, so a link keeps its own. */
function inRealFolder(file: string): string {
  return join(real(dirname(file)), basename(file))
}
