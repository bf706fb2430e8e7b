import { systemClock } from '../adapters/clock'
import { openRepository } from '../adapters/git/repository'
import { createShell } from '../adapters/process/process'
import type { FindOptions } from '../config/load/find'
import { createAgentHost } from '../hosts/launch'
import { newOwner } from '../io/owner'
import type { RunSettings } from '../model/settings'
import { loadTeam, type LoadedTeam } from '../project/team'
import type { AgentHost, Report, Runtime } from '../runtime/ports'
import { cancellation } from '../runtime/stop'
import { splitWords } from '../text/command-line'
import { DAY, parseDuration } from '../text/duration'
import { UsageError } from './command'
import { reportProblems } from './failure'
import { log, paint } from './print'
import { wrap } from './wrap'

export const RUN_ARGS = {
  'agent-cmd': { type: 'string', valueHint: 'command', description: "The agent's program, in place of Copilot" },
  'copilot-flags': { type: 'string', valueHint: 'flags', description: 'More flags for it' },
  timeout: { type: 'string', valueHint: 'minutes', description: 'Give up on a run after this long' },
} as const

export type RunFlags = FindOptions & Partial<Record<keyof typeof RUN_ARGS, string>> & { verbose?: boolean }

/** The settings that flags give. Read before anything else is done, so that a wrong call changes nothing. */
export function runOverrides(flags: RunFlags): Partial<RunSettings> {
  const words = (flag: 'agent-cmd' | 'copilot-flags'): string[] | undefined => {
    const text = flags[flag]
    const split = text === undefined ? undefined : splitWords(text)
    if (text !== undefined && !split) throw new UsageError(`--${flag} has a quote that is not closed.`)
    if (flag === 'agent-cmd' && split?.length === 0) throw new UsageError('--agent-cmd is empty.')
    return split
  }
  return given({
    agentCmd: words('agent-cmd'),
    copilotFlags: words('copilot-flags'),
    timeoutMs: durationFlag('timeout', flags.timeout),
  })
}

export function durationFlag(flag: string, text: string | undefined): number | undefined {
  const ms = parseDuration(text)
  if (text !== undefined && !(ms && ms <= 20 * DAY))
    throw new UsageError(`--${flag} cannot be "${text}".`, 'Give minutes, or a time such as 30s or 2h.')
  return ms
}

/** Without the values that were not given, so that spreading it overrides only the others. */
export function given<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>
}

export async function useTeam(flags: RunFlags, earlier: Partial<RunSettings> = {}): Promise<LoadedTeam> {
  const overrides = { ...earlier, ...runOverrides(flags) }
  const result = await loadTeam(flags)
  if ('error' in result) throw result.error
  const { team } = result
  reportProblems(team.warnings)
  return { ...team, squad: { ...team.squad, run: { ...team.squad.run, ...overrides } } }
}

/** The real ports. */
export async function createRuntime(team: LoadedTeam, report: Report, host?: AgentHost): Promise<Runtime> {
  const { root, squad } = team
  const owner = newOwner()
  return {
    root,
    team,
    owner,
    report,
    clock: systemClock,
    repository: await openRepository(root),
    shell: createShell(owner),
    host: host ?? createAgentHost(root, squad, owner),
  }
}

/** On stderr for a command whose stdout is a result that someone may pipe. */
export function progress({ verbose }: RunFlags, stream: 'stdout' | 'stderr' = 'stdout'): Report {
  return (level, message) => {
    if (level === 'warning') log.warn(message)
    else if (level === 'error') log.error(message)
    else if (level !== 'detail' || verbose)
      process[stream].write(
        `${wrap(level === 'detail' || level === 'info' ? paint('dim', message) : message, process[stream].columns)}\n`,
      )
  }
}

/** One Ctrl+C or hang-up can arrive twice: from the terminal, and again from npm or the shell, which pass it on. */
const SIGNAL_ECHO_MS = 1000

/** Aborts on Ctrl+C, `kill` or a closed terminal. Another one, after the time for an echo, ends the process at once. */
export function onInterrupt(): AbortSignal {
  const controller = new AbortController()
  let firstAt: number | undefined
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      firstAt ??= performance.now()
      if (performance.now() - firstAt > SIGNAL_ECHO_MS) process.exit(1)
      controller.abort(cancellation(`It was stopped by ${name}.`))
    })
  }
  return controller.signal
}
