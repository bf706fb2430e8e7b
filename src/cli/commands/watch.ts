import type { ArgsDef } from 'citty'
import type { WatcherHealth } from '../../app/health'
import { watchAsAsked, watchIssues } from '../../app/watch'
import { DISPATCH_MODES, NOTIFY_LEVELS, STATE_BACKENDS } from '../../model'
import { formatCost } from '../../runtime/session/cost'
import { formatDuration, UsageError } from '../../text'
import { command } from '../command'
import { indent, print, printJson, printResult, reserveStdout } from '../print'
import { BASE_ARG, interruptible, progress, RUN_ARGS } from '../progress'
import { createWatchLog, describeHealth } from '../watch-log'

const WATCH_ARGS = {
  execute: { type: 'boolean', description: 'Work on issues too; spends tokens' },
  interval: { type: 'string', valueHint: 'minutes', description: 'The time between rounds (10)' },
  'max-concurrent': { type: 'string', valueHint: 'n', description: 'How many runs at once (1)' },
  'dispatch-mode': {
    type: 'enum',
    options: [...DISPATCH_MODES],
    valueHint: 'mode',
    description: 'task, fleet (read-only) or hybrid',
  },
  ...BASE_ARG,
  ...RUN_ARGS,
  'auth-user': { type: 'string', valueHint: 'login', description: 'The gh or az account to use' },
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

const ROUND_ARGS = {
  once: { type: 'boolean', description: 'Do one round, wait for its runs, and exit' },
  'dry-run': { type: 'boolean', description: 'Show one round, and write nothing' },
  plan: { type: 'boolean', description: 'Triage, and list the issues with work' },
} as const

export default command({
  args: {
    ...WATCH_ARGS,
    ...ROUND_ARGS,
    health: { type: 'boolean', description: 'Say whether a watcher is running, and exit' },
  },
  examples: {
    'squad watch --execute --dry-run': 'See what it would work on',
    'squad watch --execute': 'Work on issues until Ctrl+C',
    'squad watch --health': 'Ask whether a watcher is running',
  },
  async run({ args }) {
    const { once, json, dryRun } = args
    if (args.health || args.plan) {
      if (args.plan) reserveStdout()
      const result = await watchAsAsked({ ...args, ...interruptible(progress(args)) })
      if (json) return printResult(result)
      if ('running' in result) return printHealth(result)
      printJson(result.issues, 'one line')
      return true
    }
    if (json && !once && !dryRun)
      throw new UsageError(
        '--json needs --once, --dry-run, --plan or --health.',
        'For a record of a watcher that goes on, use --log-file.',
      )

    const { listener, clearStatus } = createWatchLog(args)
    const result = await watchIssues({ ...args, ...interruptible(listener) }).finally(clearStatus)
    return json ? printResult(result) : result.ok
  },
})

function printHealth({ running, activity, cost, detail: health }: WatcherHealth): true {
  if (!health) print('Ralph is not running, and has not run here.')
  else if (running) {
    const uptime = formatDuration(Date.now() - health.startedAt)
    print(
      `Ralph is watching ${health.repo}: process ${health.owner.pid}, up ${uptime}.\n${indent(describeHealth(health))}`,
    )
  } else {
    const ended = activity === 'stopped' ? 'stopped' : 'died'
    print(`Ralph is not running. Process ${health.owner.pid} ${ended} after round ${health.round}.`)
  }
  if (cost) print(indent(`Cost: ${formatCost(cost)}`))
  if (health?.lastError) print(indent(`The last failure: ${health.lastError}`))
  return true
}
