import { appendFileSync, mkdirSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { wallTime } from '../model/schedule'
import type { Squad } from '../model/squad'
import type { Level, Report } from '../runtime/ports'
import type { Health } from '../runtime/watch/health'
import { formatDuration } from '../text/duration'
import { messageOf, SquadError } from '../text/errors'
import { redact } from '../text/secrets'
import { clip, count } from '../text/strings'
import { log, paint, printProse } from './print'

export interface WatchLog {
  report: Report
  /** On a terminal, keeps one line of status below the log. */
  showStatus(health: Health | undefined): void
}

const SHOWN: Record<Squad['watch']['notifyLevel'], Level[]> = {
  all: ['info', 'notice', 'success', 'warning', 'error'],
  important: ['notice', 'success', 'warning', 'error'],
  none: ['error'],
}

/** `squad` is asked each time, since the config can change while watch runs. */
export function createWatchLog(
  root: string,
  squad: () => Squad,
  { dryRun, json }: { dryRun?: boolean; json?: boolean },
): WatchLog {
  const { stdout } = process
  const isLive = stdout.isTTY && process.env.TERM !== 'dumb' && !json
  let status = ''
  let fileFailed = false
  const redraw = (line: string): void =>
    void (isLive && stdout.write(`\r\u001B[2K${paint('dim', clip(line, (stdout.columns || 80) - 1))}`))

  function mirror(text: string): void {
    const { logFile } = squad().watch
    if (!logFile || dryRun) return
    mkdirSync(dirname(resolve(root, logFile)), { recursive: true })
    appendFileSync(resolve(root, logFile), text)
  }
  try {
    mirror('')
  } catch (error) {
    throw new SquadError(`The log file cannot be written: ${messageOf(error)}.`, 'Check --log-file or watch.logFile.')
  }

  return {
    report(level, raw) {
      const { watch, hooks } = squad()
      // Titles come from anyone, and a control character could rewrite the screen.
      const message = redact(raw, hooks).replace(/(?!\n)\p{Cc}/gu, ' ')
      if (level === 'detail' && !watch.verbose) return
      try {
        mirror(`${new Date().toISOString()} ${level} ${message}\n`)
      } catch (error) {
        if (!fileFailed) log.warn(`The log file cannot be written: ${messageOf(error)}`)
        fileFailed = true
      }
      if (!watch.verbose && !SHOWN[watch.notifyLevel].includes(level)) return
      const line = `${paint('dim', wallTime(Date.now(), watch.timezone).slice(-5))} ${message}`
      if (status) redraw('')
      if (level === 'warning') log.warn(line)
      else if (level === 'error' || level === 'success') log[level](line)
      else printProse(`  ${line}`)
      if (status) redraw(status)
    },
    showStatus(health) {
      const next =
        health && health.activity !== 'stopped' && squad().watch.notifyLevel !== 'none' ? describeHealth(health) : ''
      if (next !== status) redraw((status = next))
    },
  }
}

export function describeHealth({ activity, round, issues, working, nextPoll }: Health): string {
  const wait =
    nextPoll === undefined || activity === 'polling'
      ? undefined
      : `next round in ${formatDuration(Math.max(1000, nextPoll - Date.now()))}`
  const busy = working.length > 0 ? `working on ${working.map(number => `#${number}`).join(', ')}` : undefined
  return [`round ${round}`, count(issues, 'issue'), busy, activity === 'waiting' ? undefined : activity, wait]
    .filter(Boolean)
    .join(' · ')
}
