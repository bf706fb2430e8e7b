import { createHash } from 'node:crypto'

/** The first `length` hexadecimal digits of the SHA-256. Stored keys are made with it, so it cannot change. */
export function hashOf(data: string | Uint8Array, length?: number): string {
  return createHash('sha256').update(data).digest('hex').slice(0, length)
}
