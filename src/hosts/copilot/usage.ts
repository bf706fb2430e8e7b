import { readText } from '../../io/files'
import type { Bill, Usage } from '../../runtime/ports'
import { isData, parseData, type Data } from '../../text'

const NANO_PER_CREDIT = 1e9

/** Copilot's `--usage-output-file`, which counts the whole conversation, sub-agents and earlier calls included. */
export function readUsage(file: string): Usage {
  const data = parseData(readText(file) ?? '')
  if (!isData(data?.modelMetrics)) return { tokens: undefined }
  const models = Object.values(data.modelMetrics).map(model =>
    isData(model) && isData(model.usage) ? model.usage : {},
  )
  const total = (...keys: string[]): number | undefined => {
    const counts = models.flatMap(usage => keys.map(key => usage[key]))
    return counts.every(isAmount) ? counts.reduce((sum, count) => sum + count, 0) : undefined
  }
  // `inputTokens` includes those that were read from the cache.
  return { tokens: total('inputTokens', 'outputTokens'), cachedTokens: total('cacheReadTokens'), bill: billIn(data) }
}

/** Copilot writes 0 for what it was not told, as with the user's own provider. Its older plans bill premium requests. */
function billIn({
  totalNanoAiu: nano,
  aiCreditsStatus: status,
  totalPremiumRequestCost: requests,
}: Data): Bill | undefined {
  if (isAmount(nano) && nano > 0) return { credits: nano / NANO_PER_CREDIT, partial: status === 'partial' || undefined }
  if (isAmount(requests) && requests > 0) return { premiumRequests: requests }
  return nano === 0 && status === 'complete' ? { credits: 0 } : undefined
}

function isAmount(value: unknown): value is number {
  return typeof value === 'number' && Number.isFinite(value) && value >= 0
}
