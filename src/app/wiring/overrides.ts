import { resolve } from 'node:path'
import type { FindOptions } from '../../config/load/find'
import type { RunSettings } from '../../config/sections/run'
import type { WatchConfig } from '../../config/sections/watch'
import { runningHost } from '../../hosts/choice'
import { commandFault, takesFlags } from '../../hosts/rules'
import { isBranchName, isSameTime, isTimeOfDay, type RunnerId, type Squad } from '../../model'
import type { LoadedTeam } from '../../project/team'
import { given, LONGEST_WAIT, parseDuration, splitWords, UsageError } from '../../text'
import { keepLocks } from './locks'

// Flags that beat the config's keys. They are read before anything else is done, so that a wrong call changes nothing.

export interface RunFlags {
  host?: RunnerId
  agentCmd?: string
  copilotFlags?: string
  timeout?: string | number
  base?: string
}

type SameAsConfig = 'execute' | 'verbose' | 'dispatchMode' | 'authUser' | 'stateBackend' | 'notifyLevel' | 'logFile'

export interface WatchFlags extends RunFlags, Pick<WatchConfig, SameAsConfig> {
  interval?: string | number
  maxConcurrent?: string | number
  overnightStart?: string
  overnightEnd?: string
}

export function runOverrides({ host, agentCmd, copilotFlags, timeout, base }: RunFlags): Partial<RunSettings> {
  const command = wordsFlag('agent-cmd', agentCmd)
  if (command?.length === 0) throw new UsageError('--agent-cmd is empty.')
  if (base !== undefined && !isBranchName(base))
    throw new UsageError(`--base cannot be "${base}".`, 'Give the name of a branch.')
  return given({
    base,
    host,
    agentCmd: command,
    copilotFlags: wordsFlag('copilot-flags', copilotFlags),
    timeoutMs: durationFlag('timeout', timeout),
  })
}

/** Each set of flags is laid over the one before. Of `--host` and `--agent-cmd`, one alone replaces both keys. */
export async function withRunFlags(team: LoadedTeam, ...sets: Partial<RunSettings>[]): Promise<LoadedTeam> {
  const lay = (squad: Squad, { host, agentCmd, ...others }: Partial<RunSettings>): Squad => {
    const isOther = agentCmd || (host && host !== runningHost(squad)?.id)
    return { ...squad, run: { ...squad.run, ...others, ...(isOther && { host, agentCmd }) } }
  }
  const squad = sets.reduce(lay, team.squad)
  const fault = commandFault(squad)
  if (fault) throw new UsageError(`--agent-cmd ${fault[0]}`, fault[1])
  if (sets.at(-1)?.copilotFlags?.length && !takesFlags(squad))
    throw new UsageError(
      `--copilot-flags is not passed to ${runningHost(squad)?.name}.`,
      'Give --host, and its flags in --agent-cmd.',
    )
  return keepLocks(team, squad, sets.some(({ agentCmd }) => agentCmd) ? 'agent-cmd' : 'host')
}

/** Returns what lays the flags over a config. It is applied again on each reload. */
export function watchOverrides(flags: WatchFlags & FindOptions): (team: LoadedTeam) => Promise<LoadedTeam> {
  const { execute, verbose, dispatchMode, authUser, stateBackend, notifyLevel, logFile, maxConcurrent: slots } = flags
  const [start, end] = [
    timeFlag('overnight-start', flags.overnightStart),
    timeFlag('overnight-end', flags.overnightEnd),
  ]
  if (slots !== undefined && !/^[1-9]\d*$/.test(String(slots)))
    throw new UsageError(`--max-concurrent cannot be "${slots}".`, 'Give a whole number, 1 or more.')
  const run = runOverrides(flags)
  const overrides = given({
    execute,
    verbose,
    dispatchMode,
    authUser,
    stateBackend,
    notifyLevel,
    intervalMs: durationFlag('interval', flags.interval),
    maxConcurrent: slots ? Number(slots) : undefined,
    logFile: logFile && resolve(flags.cwd ?? '.', logFile),
  })

  return async team => {
    const { squad } = team
    const [from, to] = [start ?? squad.watch.overnight?.start, end ?? squad.watch.overnight?.end]
    if (Boolean(from) !== Boolean(to)) throw new UsageError('--overnight-start and --overnight-end go together.')
    if (from && to && isSameTime(from, to))
      throw new UsageError('The overnight pause starts and ends at the same time.')
    const overnight = from && to ? { start: from, end: to } : undefined
    const watch = { ...squad.watch, ...(overrides.intervalMs && { schedule: undefined }), ...overrides, overnight }
    return withRunFlags(await keepLocks(team, { ...squad, watch }), run)
  }
}

function wordsFlag(flag: string, text: string | undefined): string[] | undefined {
  const words = text === undefined ? undefined : splitWords(text)
  if (text !== undefined && !words) throw new UsageError(`--${flag} has a quote that is not closed.`)
  return words
}

function timeFlag(flag: string, text: string | undefined): string | undefined {
  if (text === undefined || isTimeOfDay(text)) return text
  throw new UsageError(`--${flag} cannot be "${text}".`, 'Give a time such as 18:00.')
}

function durationFlag(flag: string, text: string | number | undefined): number | undefined {
  const ms = parseDuration(text)
  if (text !== undefined && !(ms && ms <= LONGEST_WAIT))
    throw new UsageError(`--${flag} cannot be "${text}".`, 'Give minutes, or a time such as 30s or 2h.')
  return ms
}
