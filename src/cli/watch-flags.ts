import { resolve } from 'node:path'
import type { ArgsDef } from 'citty'
import { isTimeOfDay } from '../model/schedule'
import type { WatchSettings } from '../model/settings'
import { DISPATCH_MODES, NOTIFY_LEVELS, STATE_BACKENDS } from '../model/vocabulary'
import type { LoadedTeam } from '../project/team'
import { UsageError } from './command'
import { durationFlag, given, RUN_ARGS, runOverrides, type RunFlags } from './runtime'

export const WATCH_ARGS = {
  execute: { type: 'boolean', description: 'Work on issues too; spends tokens' },
  interval: { type: 'string', valueHint: 'minutes', description: 'The time between rounds (10)' },
  'max-concurrent': { type: 'string', valueHint: 'n', description: 'How many runs at once (1)' },
  'dispatch-mode': {
    type: 'enum',
    options: [...DISPATCH_MODES],
    valueHint: 'mode',
    description: 'task, fleet (read-only) or hybrid',
  },
  ...RUN_ARGS,
  'auth-user': { type: 'string', valueHint: 'login', description: 'The gh account to use' },
  'overnight-start': { type: 'string', valueHint: 'HH:MM', description: 'Pause each day at this time' },
  'overnight-end': { type: 'string', valueHint: 'HH:MM', description: 'Go on each day at this time' },
  'state-backend': {
    type: 'enum',
    options: [...STATE_BACKENDS],
    valueHint: 'name',
    description: 'memory, local, orphan, two-layer or external',
  },
  'notify-level': {
    type: 'enum',
    options: [...NOTIFY_LEVELS],
    valueHint: 'level',
    description: 'How much to print: all, important or none',
  },
  'log-file': { type: 'string', valueHint: 'path', description: 'Also write all output here' },
} as const satisfies ArgsDef

export type WatchFlags = RunFlags & Record<string, unknown>

/** Returns what lays the flags over a config. It is applied again on each reload. */
export function watchOverrides(flags: WatchFlags): (team: LoadedTeam) => LoadedTeam {
  const text = (flag: keyof typeof WATCH_ARGS): string | undefined => flags[flag] as string | undefined
  const [start, end] = (['overnight-start', 'overnight-end'] as const).map(flag => {
    if (text(flag) !== undefined && !isTimeOfDay(text(flag)))
      throw new UsageError(`--${flag} cannot be "${text(flag)}".`, 'Give a time such as 18:00.')
    return text(flag)
  })
  const slots = text('max-concurrent')
  if (slots !== undefined && !/^[1-9]\d*$/.test(slots))
    throw new UsageError(`--max-concurrent cannot be "${slots}".`, 'Give a whole number, 1 or more.')
  const logFile = text('log-file')
  const run = runOverrides(flags)
  const overrides = given({
    execute: flags.execute,
    verbose: flags.verbose,
    intervalMs: durationFlag('interval', text('interval')),
    maxConcurrent: slots && Number(slots),
    dispatchMode: text('dispatch-mode'),
    authUser: text('auth-user'),
    stateBackend: text('state-backend'),
    notifyLevel: text('notify-level'),
    logFile: logFile && resolve(flags.cwd ?? '.', logFile),
  }) as Partial<WatchSettings>

  return team => {
    const { squad } = team
    const [from, to] = [start ?? squad.watch.overnight?.start, end ?? squad.watch.overnight?.end]
    if (Boolean(from) !== Boolean(to)) throw new UsageError('--overnight-start and --overnight-end go together.')
    if (from && from.padStart(5, '0') === to?.padStart(5, '0'))
      throw new UsageError('The overnight pause starts and ends at the same time.')
    const watch = {
      ...squad.watch,
      ...(overrides.intervalMs && { schedule: undefined }),
      ...overrides,
      overnight: from && to ? { start: from, end: to } : undefined,
    }
    return { ...team, squad: { ...squad, watch, run: { ...squad.run, ...run } } }
  }
}
