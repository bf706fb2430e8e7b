import { spawn as spawnPlain } from 'node:child_process'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import spawn from 'cross-spawn'
import { distFile } from '../../io/dist'
import type { Owner } from '../../io/owner'
import type { Shell } from '../../runtime/ports'
import { messageOf, paragraphs } from '../../text'
import { gitCeiling } from '../git/home'
import type { Sandbox } from '../sandbox/sandbox'
import { endProcesses, TAG } from './process-tree'
import { withoutTokens } from './tokens'

/** Of each stream, only the end is kept. */
const MAX_OUTPUT_CHARS = 1_000_000

const MAY_BE_CONFINED = /read-only file system|EROFS|: not found|no such file|could not find/i
const CONFINED =
  'This ran in the sandbox, which hides the home folder and keeps `.git` read-only. `run.sandbox: { read, write }` lets folders in.'

export interface ProcessRequest {
  owner: Owner
  argv: readonly string[]
  cwd: string
  env: NodeJS.ProcessEnv
  signal: AbortSignal
  input?: string
  shell?: boolean
  /** Its end would kill its children before they could save anything, so only they are asked to end. */
  endsLast?: boolean
  onLine?(line: string): void
}

export interface ProcessResult {
  /** Null if it was killed or did not start. */
  code: number | null
  stdout: string
  stderr: string
  /** Both, in the order that they came. */
  output: string
}

let started = 0

/** Runs a program to its end. When that comes, or `signal` aborts, everything that it started is ended too. */
export async function runProcess(request: ProcessRequest): Promise<ProcessResult> {
  const { owner, cwd, env, signal, input, shell, onLine } = request
  const [program = '', ...args] = request.argv
  const tag = `${owner.id}/${++started}/`
  const dismissGuard = guardAgainstDeath(tag)
  // In its own group, Ctrl+C reaches only us, and we decide how it ends.
  const detached = process.platform !== 'win32'
  const child = spawn(program, args, {
    cwd,
    shell,
    env: { ...env, ...gitCeiling(), PWD: cwd, [TAG]: tag },
    detached,
    windowsHide: true,
  })
  const seen = { stdout: '', stderr: '', output: '' }
  const keep = (name: keyof typeof seen, text: string): void => {
    seen[name] += text
    if (seen[name].length > 2 * MAX_OUTPUT_CHARS) seen[name] = seen[name].slice(-MAX_OUTPUT_CHARS)
  }
  for (const name of ['stdout', 'stderr'] as const) {
    child[name]
      ?.setEncoding('utf8')
      .on('data', (text: string) => [name, 'output' as const].forEach(stream => keep(stream, text)))
  }
  if (onLine && child.stdout) createInterface({ input: child.stdout }).on('line', onLine)
  // A program that exits without reading its input is judged by its exit code.
  child.stdin?.on('error', () => {}).end(input)

  const closed = new Promise(resolve => child.once('close', resolve))
  let ending: Promise<void> | undefined
  const end = (): void => void (ending ??= endProcesses(tag, child.pid, request.endsLast))
  signal.addEventListener('abort', end)
  if (signal.aborted) end()
  const code = await new Promise<number | null>(resolve => {
    child.once('exit', resolve).once('error', error => {
      for (const name of ['stderr', 'output'] as const) keep(name, `${program} did not start: ${messageOf(error)}`)
      resolve(null)
    })
  })
  signal.removeEventListener('abort', end)
  if (process.platform !== 'win32') end()
  await ending
  dismissGuard()
  // A survivor that we could not find may hold the pipes open for ever.
  await Promise.race([closed, sleep(2000, undefined, { ref: false })])
  return {
    code,
    stdout: stripVTControlCharacters(seen.stdout),
    stderr: stripVTControlCharacters(seen.stderr),
    output: stripVTControlCharacters(seen.output),
  }
}

export function createShell(owner: Owner, sandbox?: Sandbox): Shell {
  return {
    async run(command, cwd, signal) {
      // With CI set, test runners neither watch nor ask.
      const env = { CI: 'true', ...withoutTokens(process.env) }
      const shell = process.platform === 'win32' ? ['cmd.exe', '/d', '/s', '/c'] : ['/bin/sh', '-c']
      const job = sandbox?.confine({ argv: [...shell, command], cwd, env }) ?? { argv: [command], shell: true, env }
      const { code, output } = await runProcess({ owner, cwd, signal, ...job })
      const [program] = /^[\w.-]+(?=\s|$)/.exec(command.trim()) ?? []
      const isMissing =
        code === 127 && ['not found', 'command not found'].some(end => output.includes(`: ${program}: ${end}`))
      const silence = `It printed nothing, and ended with ${code === null ? 'a signal' : `exit code ${code}`}.`
      const hint = code !== 0 && sandbox?.isBubblewrap && MAY_BE_CONFINED.test(output) && CONFINED
      return {
        ok: code === 0,
        missing: isMissing ? program : undefined,
        output: paragraphs(output.trim() || silence, hint),
      }
    },
    endOrphans: dead => endProcesses(`${dead.id}/`),
  }
}

/**
 * Starts a shell that waits for a line from us. If the pipe closes first we are dead, and it ends what has the tag.
 * Returns what sends that line. On Windows, children die with their parent.
 */
function guardAgainstDeath(tag: string): () => void {
  if (process.platform === 'win32') return () => {}
  const script = ['-c', 'read line || exec "$0" "$@"', process.execPath, distFile('reaper.mjs'), tag]
  const { stdin } = spawnPlain('/bin/sh', script, {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    cwd: '/',
    env: { PATH: process.env.PATH },
  }).on('error', () => {})
  return () => void stdin.on('error', () => {}).end('\n')
}
