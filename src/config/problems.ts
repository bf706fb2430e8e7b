import { SquadError } from '../text'

/** Keys and indexes that lead to a value in a config. */
export type ConfigPath = readonly (string | number)[]

/** A fault, as the rule that found it knows it. */
export interface Finding {
  path: ConfigPath
  message: string
  hint?: string
  /** Reported, but the build goes on. */
  warning?: boolean
  /** The fault is in the key, not in its value. */
  key?: boolean
  /** The value must not be shown. */
  secret?: boolean
}

/** A fault with its place in the source, ready to show. */
export interface Problem {
  severity: 'error' | 'warning'
  message: string
  hint?: string
  /** The config key, such as `routing.rules[0].agents`. */
  key?: string
  /** From the project root. */
  file: string
  line?: number
  column?: number
  frame?: string
}

export class ConfigError extends SquadError {
  readonly problems: Problem[]

  constructor(problems: Problem[], options?: ErrorOptions) {
    super(problems.map(problem => `${formatPlace(problem)} ${describeProblem(problem)}`).join('\n'), undefined, options)
    this.name = 'ConfigError'
    this.problems = problems
  }
}

export function formatPlace({ file, line, column }: Problem): string {
  return [file, line, column].filter(part => part !== undefined).join(':')
}

export function describeProblem({ key, message, hint }: Problem): string {
  return `${key ? `${key}: ` : ''}${message}${hint ? ` ${hint}` : ''}`
}

export function formatPath(path: ConfigPath): string {
  const step = (key: string | number): string =>
    typeof key === 'string' && /^[\w$-]+$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`
  return path.map(step).join('').replace(/^\./, '')
}

export function startsWith(path: ConfigPath, prefix: ConfigPath): boolean {
  return prefix.every((key, index) => path[index] === key)
}

export function valueAt(root: unknown, path: ConfigPath): unknown {
  return path.reduce<unknown>(
    (value, key) =>
      typeof value === 'object' && value && Object.hasOwn(value, key) ? Reflect.get(value, key) : undefined,
    root,
  )
}
