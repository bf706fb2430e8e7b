import { isData } from '../../text'
import { either, flag, line, list, object, refine } from '../checks'
import { commandLine, wordsOf } from '../values'

export interface SandboxConfig {
  /** More files and folders that can be read, from the project root or from `~`. @default [] */
  read?: readonly string[]
  /** More folders that can be written. @default [] */
  write?: readonly string[]
  /** Your own wrapper, in place of bubblewrap. Each program is added to it, and `{worktree}` is filled in. @default none */
  command?: string | readonly string[]
}

export type SandboxSettings = { read: string[]; write: string[] } | { command: string[] }

const options = refine(
  object<SandboxConfig>({ read: list(line), write: list(line), command: commandLine('Leave it out for bubblewrap.') }),
  ({ read, write, command }) =>
    command && (read ?? write)
      ? ['cannot let folders into a wrapper of your own.', 'Name them in `command`, or leave that out.']
      : undefined,
)

export const sandboxSchema = either(isData, options, flag)

export function resolveSandbox(sandbox: boolean | SandboxConfig | undefined): SandboxSettings | undefined {
  if (!sandbox) return undefined
  const { read = [], write = [], command } = sandbox === true ? {} : sandbox
  return command ? { command: wordsOf(command) } : { read: [...read], write: [...write] }
}
