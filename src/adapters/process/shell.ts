import type { Owner } from '../../io/owner'
import { findProgram } from '../../io/programs'
import type { Shell } from '../../runtime/ports'
import { paragraphs } from '../../text'
import type { Sandbox } from '../sandbox/sandbox'
import { runProcess, type ProcessResult } from './process'
import { endProcesses } from './process-tree'
import { withoutTokens } from './tokens'
import { forCmd } from './windows'

const MAY_BE_CONFINED = /read-only file system|EROFS|: not found|no such file|could not find/i
const CONFINED =
  'This ran in the sandbox, which hides the home folder and keeps `.git` read-only. `run.sandbox: { read, write }` lets folders in.'

const BUILT_INTO_CMD =
  /^(?:call|cd|chdir|copy|del|dir|echo|exit|for|if|md|mkdir|move|pushd|rd|ren|rmdir|set|start|type)$/i

/** Runs the user's `setup` and `verify`. */
export function createShell(owner: Owner, sandbox?: Sandbox): Shell {
  return {
    async run(command, cwd, signal) {
      // With CI set, test runners neither watch nor ask.
      const env = { CI: 'true', ...withoutTokens(process.env) }
      const [shell, line] =
        process.platform === 'win32' ? [['cmd.exe', '/d', '/s', '/c'], forCmd(command)] : [['/bin/sh', '-c'], command]
      const job = sandbox?.confine({ argv: [...shell, line], cwd, env }) ?? { argv: [line], shell: true, env }
      const result = await runProcess({ owner, cwd, signal, ...job })
      const { code, output } = result
      const [program] = /^[\w.-]+(?=\s|$)/.exec(command.trim()) ?? []
      const silence = `It printed nothing, and ended with ${code === null ? 'a signal' : `exit code ${code}`}.`
      const hint = code !== 0 && sandbox?.isBubblewrap && MAY_BE_CONFINED.test(output) && CONFINED
      return {
        ok: code === 0,
        missing: program && wasNotFound(program, result, cwd) ? program : undefined,
        output: paragraphs(output.trim() || silence, hint),
      }
    },
    endOrphans: dead => endProcesses(`${dead.id}/`),
  }
}

function wasNotFound(program: string, { code, output }: ProcessResult, cwd: string): boolean {
  if (process.platform !== 'win32')
    return code === 127 && ['not found', 'command not found'].some(end => output.includes(`: ${program}: ${end}`))
  // cmd.exe has no exit code for it, and its message is translated. In every language, it quotes the name.
  const isQuoted = [`'${program}`, `"${program}`].some(name => output.includes(name))
  return (
    code !== 0 &&
    isQuoted &&
    !BUILT_INTO_CMD.test(program) &&
    ![program, `./${program}`].some(name => findProgram(name, cwd))
  )
}
