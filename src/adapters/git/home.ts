import { homedir } from 'node:os'
import { basename, delimiter, join } from 'node:path'
import { hashOf, slug } from '../../text'

/** Where squadkit keeps a project's files that must not be in its checkout. */
export function stateHome(root: string): string {
  const hash = hashOf(root, 8)
  return join(allProjects(), `${slug(basename(root)).slice(0, 30)}-${hash}`)
}

/** The state of the programs that were confined to a worktree. */
export function sandboxFolder(worktree: string): string {
  return `${worktree}.sandbox`
}

/** In a worktree that has lost its `.git`, git would otherwise find a repository around it, such as a home with dotfiles. */
export function gitCeiling(): NodeJS.ProcessEnv {
  return {
    GIT_CEILING_DIRECTORIES: [allProjects(), process.env.GIT_CEILING_DIRECTORIES].filter(Boolean).join(delimiter),
  }
}

function allProjects(): string {
  const home =
    process.env.XDG_STATE_HOME ||
    (process.platform === 'win32' && process.env.LOCALAPPDATA) ||
    join(homedir(), '.local/state')
  return join(home, 'squadkit')
}
