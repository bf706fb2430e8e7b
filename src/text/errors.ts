/** A failure that the user can mend. The CLI prints its message and hint, and no stack trace. */
export class SquadError extends Error {
  /** What to do next. */
  readonly hint: string | undefined

  constructor(message: string, hint?: string, options?: ErrorOptions) {
    super(message, options)
    this.name = 'SquadError'
    this.hint = hint
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}

/** The message with its hint, for one line of a log. */
export function explain(error: unknown): string {
  return error instanceof SquadError && error.hint ? `${error.message} ${error.hint}` : messageOf(error)
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined
}

/** Rewriting a format that we do not know would lose whatever a later squadkit put there. */
export function refuseNewer(file: string, version: unknown, supported: number): void {
  if (typeof version === 'number' && version > supported) {
    throw new SquadError(
      `${file} has format version ${version}, and this squadkit reads up to ${supported}.`,
      'Upgrade squadkit. The file was left as it is.',
    )
  }
}

/** A wrong call: exit code 2, and nothing is written. */
export class UsageError extends SquadError {}

/** Undefined if `work` throws. */
export function orUndefined<T>(work: () => T): T | undefined {
  try {
    return work()
  } catch {
    return undefined
  }
}
