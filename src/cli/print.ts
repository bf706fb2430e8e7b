import { createConsola } from 'consola/core'
import { colors as ansi } from 'consola/utils'
import { formatJson } from '../text'
import { widthOf } from './width'
import { wrap } from './wrap'

const { env, stdout, stderr } = process

export const hasColor =
  !env.NO_COLOR && (env.FORCE_COLOR ? env.FORCE_COLOR !== '0' : stdout.isTTY && env.TERM !== 'dumb')

type Color = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan'

export function paint(color: Color, text: string): string {
  return hasColor ? ansi[color](text) : text
}

export const CHANGE_MARKS = { create: paint('green', '+'), update: paint('yellow', '~'), remove: paint('red', '-') }

const MARKS: Record<string, string> = {
  success: paint('green', '✔ '),
  warn: paint('yellow', '! '),
  error: paint('red', '✖ '),
}

/** consola's own reporters restyle backticks and underscores in users' text, and its default level hides lines under test. */
export const log = createConsola({
  level: 3,
  throttle: 0,
  reporters: [
    {
      log({ type, level, args }) {
        const stream = level < 2 ? stderr : stdout
        stream.write(`${wrap(`${MARKS[type] ?? ''}${args.join(' ')}`, stream.columns)}\n`)
      },
    },
  ],
})

const writeStdout = stdout.write.bind(stdout)

// A reader that has seen enough, as `head` does, is no failure. Nor is a closed terminal: its runs must still be saved.
for (const stream of [stdout, stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && !(error.code === 'EIO' && stream.isTTY)) throw error
  })
}

export function print(text: string = ''): void {
  stdout.write(`${text}\n`)
}

/** Sentences, which a terminal gets broken between words. */
export function printProse(text: string): void {
  print(wrap(text, stdout.columns))
}

/** A code frame or a diff under a message, with its lines as they are. */
export function printExcerpt(text: string | undefined): void {
  stderr.write(text ? `${text}\n\n` : '\n')
}

/** From here on, whatever a config or a command prints goes to stderr, and stdout is for the result alone. */
export function reserveStdout(): void {
  stdout.write = stderr.write.bind(stderr)
}

export function printReserved(text: string): void {
  writeStdout(text)
}

export function printJson(value: unknown, layout?: 'one line'): void {
  printReserved(layout ? `${JSON.stringify(value)}\n` : formatJson(value))
}

/** Prints a use case's result for `--json`, and returns whether it is a success. */
export function printResult({ detail: _detail, ...result }: { ok: boolean; detail?: unknown }): boolean {
  printJson(result)
  return result.ok
}

/** Resolves once all that was printed has left the process. */
export async function flush(): Promise<void> {
  await Promise.all([
    new Promise(resolve => writeStdout('', resolve)),
    new Promise(resolve => stderr.write('', resolve)),
  ])
}

export function indent(text: string, by: number = 2): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(by))
}

/** Rows as aligned columns. */
export function columns(rows: readonly (readonly string[])[]): string {
  // Nothing follows the last cell, so it needs no measuring.
  const width = (row: readonly string[], column: number): number =>
    column < row.length - 1 ? widthOf(row[column] ?? '') : 0
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, width(row, column)), 0),
  )
  const pad = (cell: string, column: number, row: readonly string[]): string =>
    cell + ' '.repeat((widths[column] ?? 0) - width(row, column))
  return rows.map(row => row.map(pad).join('  ').trimEnd()).join('\n')
}

/** Rows under a dim header. */
export function printTable(header: readonly string[], rows: readonly (readonly string[])[]): void {
  print(indent(columns([header.map(title => paint('dim', title)), ...rows])))
}
