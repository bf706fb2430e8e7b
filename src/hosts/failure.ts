import type { AgentFailure } from '../runtime/ports'

/** What the HTTP status of a model's API means for a run. */
export function kindOfStatus(status: number, message: string): AgentFailure['kind'] | undefined {
  if (status === 403 && /\bmodel\b/i.test(message)) return 'model'
  if (status === 401 || status === 403) return 'sign-in'
  if (status === 402 || status === 429) return 'rate-limit'
  if (status === 404) return 'model'
  return status >= 500 ? 'outage' : undefined
}
