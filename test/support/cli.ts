import { runCli } from '../../src/cli/cli'
import { flush } from '../../src/cli/print'

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

let last: Promise<unknown> = Promise.resolve()

/**
 * Runs a command line in this process, with the folder, environment and streams that a process of its own would have.
 * Those are the process's, so commands take turns. Two at once need `spawn`.
 */
export function runInProcess(args: string[], cwd: string, env: Record<string, string | undefined>) {
  const result = last.then(() => run(args, cwd, env))
  last = result.catch(() => {})
  return result
}

async function run(args: string[], cwd: string, env: Record<string, string | undefined>) {
  const seen = { stdout: '', stderr: '', output: '' }
  const before = {
    cwd: process.cwd(),
    env: Object.fromEntries(Object.keys(env).map(name => [name, process.env[name]])),
  }
  const handlers = SIGNALS.flatMap(name => process.listeners(name))
  const streams = (['stdout', 'stderr'] as const).map(name => {
    const { write, _write, _writev } = process[name]
    const keep = (text, _, done) => {
      seen[name] += text
      seen.output += text
      done()
    }
    Object.assign(process[name], { _write: keep, _writev: undefined })
    return [process[name], { write, _write, _writev }] as const
  })
  process.chdir(cwd)
  setEnv(env)
  try {
    const code = await runCli(args)
    await flush()
    return { ...seen, code }
  } finally {
    setEnv(before.env)
    process.chdir(before.cwd)
    for (const [stream, methods] of streams) Object.assign(stream, methods)
    for (const name of SIGNALS)
      for (const handler of process.listeners(name)) if (!handlers.includes(handler)) process.off(name, handler)
  }
}

function setEnv(env: Record<string, string | undefined>) {
  for (const [name, value] of Object.entries(env)) {
    if (value === undefined) delete process.env[name]
    else process.env[name] = value
  }
}
