import { spawn as spawnPlain } from 'node:child_process'
import { createInterface } from 'node:readline'
import type { Writable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import spawn from 'cross-spawn'
import { distFile } from '../../io/dist'
import type { Owner } from '../../io/owner'
import { messageOf } from '../../text'
import { gitCeiling } from '../git/home'
import { endLeftovers, endProcesses, TAG } from './process-tree'
import { withoutShim } from './windows'

/** Of each stream, only the end is kept. */
const MAX_OUTPUT_CHARS = 1_000_000

const IS_WINDOWS = process.platform === 'win32'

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
  const tag = `${request.owner.id}/${++started}/`
  const since = Date.now()
  const guard = guardAgainstDeath(tag, since)
  try {
    return await runGuarded(request, tag, since, guard)
  } finally {
    guard.end('\n')
  }
}

async function runGuarded(
  request: ProcessRequest,
  tag: string,
  since: number,
  guard: Writable,
): Promise<ProcessResult> {
  const { cwd, env, signal, input, shell, onLine } = request
  const [program = '', ...args] = IS_WINDOWS && !shell ? withoutShim(request.argv) : request.argv
  // cross-spawn would take a shell's exit code 1 for a program that was not found.
  const child = (shell ? spawnPlain : spawn)(program, args, {
    cwd,
    shell,
    env: { ...env, ...gitCeiling(), PWD: cwd, [TAG]: tag },
    // In its own group, or on Windows with a hidden console of its own, Ctrl+C reaches only us.
    detached: !IS_WINDOWS,
    windowsHide: true,
  })
  guard.write(String(child.pid ?? ''))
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
  const end = (): void => {
    // Where a policy blocks taskkill, the program itself is still ended.
    ending ??= endProcesses(tag, child.pid, request.endsLast).then(() => void child.kill('SIGKILL'))
  }
  signal.addEventListener('abort', end)
  if (signal.aborted) end()
  const code = await new Promise<number | null>(resolve => {
    child.once('exit', resolve).once('error', error => {
      for (const name of ['stderr', 'output'] as const) keep(name, `${program} did not start: ${messageOf(error)}`)
      resolve(null)
    })
  })
  signal.removeEventListener('abort', end)
  await (ending ?? endLeftovers(tag, child.pid, since))
  // A survivor that we could not find may hold the pipes open for ever.
  await Promise.race([closed, sleep(2000, undefined, { ref: false })])
  return {
    code,
    stdout: stripVTControlCharacters(seen.stdout),
    stderr: stripVTControlCharacters(seen.stderr),
    output: stripVTControlCharacters(seen.output),
  }
}

/**
 * Starts a process that waits for a line from us. If the pipe closes first we are dead, and it ends what we started.
 * Where there is a shell, that does the waiting, and Node starts only when it is needed.
 */
function guardAgainstDeath(tag: string, since: number): Writable {
  const reaper = [process.execPath, distFile('reaper.mjs'), tag, String(since)]
  const [program = '', ...args] = IS_WINDOWS ? reaper : ['/bin/sh', '-c', 'read line || exec "$0" "$@"', ...reaper]
  const { stdin } = spawnPlain(program, args, {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    cwd: '/',
    env: { PATH: process.env.PATH },
    windowsHide: true,
  }).on('error', () => {})
  return stdin.on('error', () => {})
}
