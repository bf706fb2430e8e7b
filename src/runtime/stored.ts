import type { Owner } from '../io/owner'
import { isData, isText } from '../text/data'
import type { NewFile } from './ports'

/** Whether a value that was read back is safe to use as what was written. */
export type Check = (value: unknown) => boolean

export function isNumber(value: unknown): value is number {
  return Number.isFinite(value)
}

/** A `Date` throws when it is asked to show a time beyond its range. */
export function isTime(value: unknown): value is number {
  return isNumber(value) && !Number.isNaN(new Date(value).getTime())
}

export function optional(check: Check): Check {
  return value => value === undefined || check(value)
}

export function listOf(check: Check): Check {
  return value => Array.isArray(value) && value.every(item => check(item))
}

export function recordOf(check: Check): Check {
  return value => isData(value) && Object.values(value).every(item => check(item))
}

/** Other keys may be there too. */
export function shaped<T>(fields: { [Key in keyof T]?: Check }): (value: unknown) => value is T {
  const checks = Object.entries(fields) as [string, Check][]
  return (value): value is T => isData(value) && checks.every(([key, check]) => check(value[key]))
}

export const isOwner = shaped<Owner>({ id: isText, pid: isNumber, machine: isText })

export const isNewFile = shaped<NewFile>({ path: isText, content: isText })
