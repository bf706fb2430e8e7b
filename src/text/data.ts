import { orUndefined } from './errors'

export type Data = Record<string, unknown>

/** An object literal or module, and not a list, RegExp, URL or promise. */
export function isData(value: unknown): value is Data {
  const tag = Object.prototype.toString.call(value)
  return tag === '[object Object]' || tag === '[object Module]'
}

export function isText(value: unknown): value is string {
  return typeof value === 'string'
}

/** The object that `text` holds as JSON, if it holds one. */
export function parseData(text: string): Data | undefined {
  const value = orUndefined((): unknown => JSON.parse(text))
  return isData(value) ? value : undefined
}

/** A RegExp is written as its literal, where `JSON.stringify` would give `{}`. */
export function formatJson(value: unknown): string {
  return `${JSON.stringify(value, (_, inner: unknown) => (inner instanceof RegExp ? String(inner) : inner), 2)}\n`
}

/** `record[key]`, safe for keys that come from users, such as `toString`. */
export function own<T>(record: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined
}

/** Without the values that were not given, so that spreading it overrides only the others. */
export function given<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>
}

export function byId<Item extends { id: string }>(items: readonly Item[]): Record<string, Omit<Item, 'id'>> {
  return Object.fromEntries(items.map(({ id, ...item }) => [id, item]))
}

export function idsOf(items: readonly { id: string }[]): string[] {
  return items.map(({ id }) => id)
}
