import { execFile } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { SquadError } from '../../text'

/** One line for each process: its id, its parent's, and when it began. */
export const PROCESS_QUERY =
  "Get-CimInstance Win32_Process | ForEach-Object { '{0} {1} {2:o}' -f $_.ProcessId, $_.ParentProcessId, $_.CreationDate }"

/** Windows dates a process by a clock that moves in steps of 16 ms. */
const CLOCK_STEP_MS = 20

/** How the batch files of npm, pnpm and Yarn start a package's script, or its program. */
const STARTS_SCRIPT = /IF EXIST "%~?dp0%?\\node\.exe"[^]*(?:"%_prog%"|\bnode) +"%~?dp0%?\\([^"]+)" +%\*/
const STARTS_PROGRAM = /^@?"%~?dp0%?\\([^"]+\.(?:exe|cmd))" {2,}%\*/m

/**
 * A batch file reads its arguments as part of a command line, so `|` inside quotes would be a pipe. Where a package
 * manager wrote the file, this is the command that it would start.
 */
export function withoutShim([program = '', ...args]: readonly string[]): string[] {
  if (!/\.(?:cmd|bat)$/i.test(program)) return [program, ...args]
  const text = readFileSync(program, 'utf8')
  const [script, native] = [STARTS_SCRIPT, STARTS_PROGRAM].map(pattern => pattern.exec(text)?.[1])
  const beside = (path: string): string => join(program, '..', ...path.split('\\'))
  if (script) return [process.execPath, beside(script), ...args]
  if (native) return withoutShim([beside(native), ...args])
  if (args.some(word => /[\r\n]/.test(word)))
    throw new SquadError(
      `${program} is a batch file, which cannot be given text with a line break.`,
      'In run.agentCmd, use {file} in place of {prompt}, or name the program that the batch file starts.',
    )
  return [program, ...args]
}

/** Rewrites the forms of sh that are common in `setup` and `verify`, so that one config serves every system. */
export function forCmd(command: string): string {
  return (
    command
      // In cmd.exe, a `cd` holds beyond its parentheses.
      .replace(/\(cd ((?:"[^"]*"|[^"()])+)\)/g, '(pushd $1 && popd)')
      // At the start of each command, and not inside quotes: a variable, and a program whose slash would begin an option.
      .replace(
        /"[^"]*"|(?<=(?:^|&&|\|)[ (]*)(?:(\w+=[^\s"']*) +)?([\w./-]+)/g,
        (all, variable?: string, program?: string) =>
          program ? `${variable ? `set "${variable}" && ` : ''}${program.replaceAll('/', '\\')}` : all,
      )
  )
}

/** Ends a running process and its descendants. Windows has no polite way for a program without a window. */
export async function endTree(pid: number): Promise<void> {
  await outputOf('taskkill', ['/pid', String(pid), '/T', '/F'])
}

/** Ends what a process has left running. It began at `since`, and has ended. */
export async function endChildrenOf(pid: number, since: number): Promise<void> {
  const listing = await outputOf('powershell', ['-NoProfile', '-NonInteractive', '-Command', PROCESS_QUERY])
  await Promise.all(childrenOf(listing, pid, since).map(endTree))
}

/** A child keeps the id of its dead parent. Ids are soon given out again, so the times tell whose child it is. */
export function childrenOf(listing: string, pid: number, since: number): number[] {
  const all = [...listing.matchAll(/^(\d+) (\d+) (\S+)/gm)].map(([, id, parent, began = '']) => ({
    id: Number(id),
    parent: Number(parent),
    began: Date.parse(began),
  }))
  const until = all.find(({ id }) => id === pid)?.began ?? Infinity
  return all
    .filter(({ parent, began }) => parent === pid && began >= since - CLOCK_STEP_MS && began < until)
    .map(({ id }) => id)
}

/** Whatever the exit code: a process may be gone before it is ended. */
function outputOf(program: string, args: string[]): Promise<string> {
  // With the PSModulePath of PowerShell 7, Windows' own PowerShell loads modules that it cannot use.
  const options = { env: { ...process.env, PSModulePath: undefined }, timeout: 30_000, windowsHide: true }
  return new Promise(resolve => execFile(program, args, options, (_, stdout) => resolve(stdout)).stdin?.end())
}
