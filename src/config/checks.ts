import * as v from 'valibot'
import { clip, count, isData, redact, suggest, type Data } from '../text'
import { isAppend } from './keys'
import { LIMITS } from './limits'
import type { Finding } from './problems'

// The building blocks of the schema. valibot's own unions report only that no branch matched, and its strict objects
// only the first unknown key, so these choose a branch by the kind of value and report every key.

export type Check<T> = v.GenericSchema<T>

/** One check for each key of `T` and no other, which keeps the schema in step with the types. */
type Shape<T> = { [Key in keyof Required<T>]: Check<T[Key]> }

/** Separates a message from its hint, since a valibot issue has one string. */
const HINT = '\u001F'

export function findingsOf(schema: Check<unknown>, input: unknown): Finding[] {
  return (v.safeParse(schema, input).issues ?? []).map(issue => {
    const [message = '', hint] = issue.message.split(HINT)
    const path = issue.path?.map(step => step.key as string | number) ?? []
    return { path, message, hint: hint || undefined, key: issue.path?.at(-1)?.origin === 'key' }
  })
}

export const flag: Check<boolean> = v.boolean(expected('true or false'))

export const anyText: Check<string> = v.pipe(
  v.string(expected('text')),
  v.maxLength(LIMITS.fileBytes, `is longer than the limit of ${count(LIMITS.fileBytes, 'character')}.`),
)

export const text: Check<string> = refine(anyText, value =>
  value.trim() ? undefined : ['is empty.', 'Fill it in or leave it out.'],
)

export const line: Check<string> = refine(text, value =>
  value.length > LIMITS.lineChars
    ? [`is longer than ${LIMITS.lineChars} characters.`, 'Move the detail to a charter or description.']
    : undefined,
)

export function satisfying<T>(what: string, test: (value: unknown) => boolean): Check<T> {
  return v.custom(test, expected(what))
}

export function number(what: string, test: (value: number) => boolean = () => true): Check<number> {
  return satisfying(what, value => typeof value === 'number' && Number.isFinite(value) && test(value))
}

export function wholeNumber(least: number): Check<number> {
  return number(`a whole number, ${least} or more`, value => Number.isInteger(value) && value >= least)
}

export function choice<const T extends string>(choices: readonly T[]): Check<T> {
  return v.picklist(
    choices,
    issue => `cannot be ${describe(issue.input)}.${HINT}${suggest(String(issue.input), choices)}`,
  )
}

export function list<T>(item: Check<T>): Check<readonly T[]> {
  const schema = v.array(item, ({ input }) => {
    const hint = typeof input === 'string' ? `Write [${describe(input)}].` : ''
    return `must be a list, not ${describe(input)}.${HINT}${hint}`
  })
  return v.lazy(input =>
    Array.isArray(input) && input.length > LIMITS.items ? tooMany(input.length, LIMITS.items) : schema,
  )
}

export function filledList<T>(item: Check<T>, hint: string): Check<readonly T[]> {
  return refine(list(item), items => (items.length > 0 ? undefined : ['is empty.', hint]))
}

/** Every key may be left out, but for the `required` ones. */
export function object<T>(
  shape: Shape<T>,
  ...required: Partial<T> extends T ? [] : [keyof T, ...(keyof T)[]]
): Check<T> {
  const known = Object.keys(shape) as (keyof T & string)[]
  const entries = known.map(key => [key, required.some(name => name === key) ? shape[key] : v.optional(shape[key])])
  const schema = v.pipe(
    v.looseObject(Object.fromEntries(entries) as v.ObjectEntries, 'is missing.'),
    v.rawCheck(({ dataset, addIssue }) => {
      const input = dataset.value as Data
      for (const key of Object.keys(input)) {
        if (Object.hasOwn(shape, key) || input[key] === undefined) continue
        addIssue({
          message: `is not a known key.${HINT}${suggest(key, known)}`,
          path: [{ type: 'object', origin: 'key', input, key, value: input[key] }],
        })
      }
    }),
  )
  return v.lazy(input => (isData(input) ? schema : refuse('an object'))) as Check<unknown> as Check<T>
}

/** Unlike valibot's `record`, this does not pass over keys such as `prototype`. */
export function record<T>(value: Check<T>, limit: number = LIMITS.items): Check<Readonly<Record<string, T>>> {
  const entry = v.optional(value)
  return v.lazy(input => {
    if (!isData(input)) return refuse('an object')
    const keys = Object.keys(input)
    return keys.length > limit
      ? tooMany(keys.length, limit)
      : v.object(Object.fromEntries(keys.map(key => [key, entry])))
  }) as Check<Record<string, T>>
}

/** `first` for values that pass `test`, else `second`, whose message should name both forms. */
export function either<A, B>(test: (input: unknown) => boolean, first: Check<A>, second: Check<B>): Check<A | B> {
  return v.lazy(input => (test(input) ? first : second))
}

export function orFalse<T>(schema: Check<T>): Check<T | false> {
  return either(input => input === false, v.literal(false), schema)
}

export function oneOrMany<T>(item: Check<T>): Check<T | readonly T[]> {
  return either(Array.isArray, list(item), item)
}

export function instance<T>(type: new (...parameters: never[]) => T, what: string): Check<T> {
  return satisfying(what, input => input instanceof type)
}

/** Adds a check that returns a message, and perhaps a hint, for a value that it refuses. */
export function refine<T>(
  schema: Check<T>,
  check: (value: T) => readonly [string, (string | undefined)?] | undefined,
): Check<T> {
  return v.pipe(
    schema,
    v.rawCheck(({ dataset, addIssue }) => {
      const fault = dataset.typed && !dataset.issues ? check(dataset.value) : undefined
      if (fault) addIssue({ message: `${fault[0]}${HINT}${fault[1] ?? ''}` })
    }),
  )
}

export function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(clip(redact(value), 60))
  if (Array.isArray(value)) return 'a list'
  if (typeof value === 'function') return 'a function'
  if (isAppend(value)) return '`{ append }`, which only prose and lists take'
  if (value instanceof Promise) return 'a promise (is an `await` missing?)'
  return typeof value === 'object' && value && !(value instanceof RegExp) ? 'an object' : String(value)
}

function expected(what: string): (issue: { input: unknown }) => string {
  return ({ input }) => `must be ${what}, not ${describe(input)}.`
}

function refuse(what: string): Check<never> {
  return v.never(expected(what))
}

function tooMany(size: number, limit: number): Check<never> {
  return v.never(`has ${count(size, 'entry', 'entries')}, and the limit is ${limit.toLocaleString('en-US')}.`)
}
