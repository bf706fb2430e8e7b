import type { Listener, LongRequest } from '../app/wiring/request'
import { RUNNER_IDS, type RunnerId } from '../model'
import { cancellation } from '../runtime/stop'
import { showWarnings } from './failure'
import { createFooter, createStepBoard } from './live'
import { log, paint } from './print'
import { wordEvent, type Sentence } from './sentences'
import { wrap } from './wrap'

// What the commands that start agents share.

export const RUN_ARGS = {
  host: {
    type: 'enum',
    options: [...RUNNER_IDS] as RunnerId[],
    valueHint: 'name',
    description: 'What runs the agents: copilot, claude or codex',
  },
  'agent-cmd': {
    type: 'string',
    valueHint: 'command',
    description: "The agent's program, in place of a host",
  },
  'copilot-flags': { type: 'string', valueHint: 'flags', description: 'More flags for it' },
  timeout: { type: 'string', valueHint: 'minutes', description: 'Give up on a run after this long' },
} as const

export const BASE_ARG = {
  base: { type: 'string', valueHint: 'branch', description: 'The branch that work starts from and goes to' },
} as const

/** On stderr for a command whose stdout is a result that someone may pipe. */
export function progress(
  { verbose, json }: { verbose?: boolean; json?: boolean },
  stream: 'stdout' | 'stderr' = 'stdout',
): Listener {
  const footer = createFooter(process[stream], json)
  const follow = createStepBoard()
  const write = ([level, message]: Sentence): void => {
    if (level === 'warning') log.warn(message)
    else if (level === 'error') log.error(message)
    else {
      const line = level === 'detail' || level === 'info' ? paint('dim', message) : message
      process[stream].write(`${wrap(line, process[stream].columns)}\n`)
    }
  }
  return event => {
    showWarnings(event)
    const sentence = wordEvent(event)
    const isOnBoard = footer.isLive && event.step !== undefined && sentence?.[0] === 'info'
    if (sentence && (verbose || (sentence[0] !== 'detail' && !isOnBoard))) footer.above(() => write(sentence))
    if (footer.isLive) footer.set(follow(event))
  }
}

/** One Ctrl+C or hang-up can arrive twice: from the terminal, and again from npm or the shell, which pass it on. */
const SIGNAL_ECHO_MS = 1000

/**
 * Once work has begun, Ctrl+C, `kill` or a closed terminal aborts the signal. Another one, after the time for an echo,
 * ends the process at once, as any does before.
 */
export function interruptible(listener: Listener): Pick<LongRequest, 'signal' | 'onEvent'> {
  const controller = new AbortController()
  let firstAt: number | undefined
  const stop = (name: string): void => {
    firstAt ??= performance.now()
    if (performance.now() - firstAt > SIGNAL_ECHO_MS) process.exit(1)
    controller.abort(cancellation(`It was stopped by ${name}.`))
  }
  return {
    signal: controller.signal,
    onEvent(event) {
      if (event.type === 'work-began') for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, stop)
      listener(event)
    },
  }
}
