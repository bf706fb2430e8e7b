import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { ancestors } from './files'

/** Asks git a question. Undefined means no answer: no git, no repository, or no such thing in it. */
export function askGit(cwd: string, args: readonly string[], input?: string): string | undefined {
  const result = spawnSync('git', args, { cwd, input, encoding: 'utf8', maxBuffer: 256 * 1024 * 1024 })
  return result.status === 0 ? result.stdout : undefined
}

/** Those of `paths` that git ignores. */
export function ignoredAmong(cwd: string, paths: readonly string[]): string[] {
  return askGit(cwd, ['check-ignore', '--stdin'], paths.join('\n'))?.trim().split('\n') ?? []
}

/** What is wrong with the installed git, if it is too old for runs: `add --sparse` came with 2.34. */
export function gitVersionFault(): { message: string; fix: string } | undefined {
  const [version, major, minor] = /(\d+)\.(\d+)\S*/.exec(askGit('.', ['--version']) ?? '') ?? []
  return version && Number(major) * 1000 + Number(minor) < 2034
    ? { message: `git ${version} is too old for runs, watch and ceremonies.`, fix: 'Install git 2.34 or later.' }
    : undefined
}

/** The top of the checkout or worktree that holds `folder`. */
export function findGitRoot(folder: string): string | undefined {
  return ancestors(folder).find(candidate => existsSync(join(candidate, '.git')))
}
