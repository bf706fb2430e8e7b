import { inspect } from 'node:util'
import type { AppEvent } from '../app/wiring/request'
import { ConfigError, describeProblem, formatPlace, type Problem } from '../config/problems'
import { codeOf, count, messageOf, SquadError } from '../text'
import { indent, log, paint, printExcerpt, printJson } from './print'

const MAX_SHOWN = 50

const SYSTEM_HINTS: Record<string, string> = {
  EACCES: 'Check the permissions of that file and its folder.',
  EPERM: 'Check the permissions of that file, and that no other program has it open.',
  EROFS: 'The disk is read-only.',
  ENOSPC: 'The disk is full. Free some space and run the command again.',
}

export function reportFailure(error: unknown, { json, verbose }: { json?: boolean; verbose?: boolean }): void {
  const hint =
    error instanceof SquadError
      ? error.hint
      : (SYSTEM_HINTS[codeOf(error) ?? ''] ?? 'Run with --verbose for the stack trace.')
  const problems = error instanceof ConfigError ? error.problems : undefined
  if (json) printJson({ ok: false, error: { message: messageOf(error), hint, problems } })
  if (problems) {
    reportProblems(problems)
    process.stderr.write(
      `The config has ${count(problems.filter(({ severity }) => severity === 'error').length, 'error')}. Nothing was written.\n`,
    )
  } else log.error(hint ? `${messageOf(error)}\n${indent(hint)}` : messageOf(error))
  if (verbose) process.stderr.write(`${inspect(error instanceof ConfigError ? (error.cause ?? error.stack) : error)}\n`)
}

export function reportProblems(problems: readonly Problem[]): void {
  const worstFirst =
    problems.length > MAX_SHOWN
      ? problems.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'))
      : problems
  for (const problem of worstFirst.slice(0, MAX_SHOWN)) {
    log[problem.severity === 'error' ? 'error' : 'warn'](
      `${paint('bold', formatPlace(problem))}\n${indent(describeProblem(problem))}`,
    )
    printExcerpt(problem.frame && paint('dim', indent(problem.frame)))
  }
  if (problems.length > MAX_SHOWN) log.warn(`…and ${problems.length - MAX_SHOWN} more. --json lists them all.`)
}

/** All that a short command shows of what happens on the way. */
export function showWarnings(event: AppEvent): void {
  if (event.type === 'config-warned') reportProblems(event.problems)
}
