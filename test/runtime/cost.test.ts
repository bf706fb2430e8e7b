import { expect, test } from 'vitest'
import { readUsage } from '../../src/hosts/copilot/usage'
import { costOf, formatCost, usageSince } from '../../src/runtime/session/cost'
import { folder } from '../support/repo'

const paid = (credits: number, tokens = 1000) => ({ tokens, bill: { credits } })

test.each([
  ['unknown', [{}]],
  ['1,000 tokens', [{ tokens: 1000, cachedTokens: 0 }]],
  ['0.3 AI credits, 2,000 tokens (1,200 cached)', [{ ...paid(0.1), cachedTokens: 1200 }, paid(0.2)]],
  ['1,234.57 AI credits, 1,000 tokens', [paid(1234.567)]],
  ['0.00042 AI credits, 1,000 tokens', [paid(0.000_421)]],
  ['0 AI credits, 1,000 tokens', [paid(0)]],
  ['1 AI credit, 1,000 tokens', [{ tokens: 0 }, paid(1)]],
  ['at least 1 AI credit, 2,000 tokens', [{ tokens: 1000 }, paid(1)]],
  ['at least 1 AI credit, at least 1,000 tokens', [{}, paid(1)]],
  ['2,000 tokens', [{ tokens: 1000 }, paid(0)]],
  ['2 AI credits, 3 premium requests, 1,005 tokens', [paid(2), { tokens: 5, bill: { premiumRequests: 3 } }]],
])('the cost is "%s" for %j', (text, calls) => expect(formatCost(costOf(calls))).toBe(text))

test.each([
  [paid(0.1), paid(0.3, 1500), paid(0.2, 500)],
  // The host has lost the conversation.
  [paid(1), paid(2, 400), paid(2, 400)],
  [paid(1), { tokens: 1500, bill: { credits: 1, partial: true } }, { tokens: 500 }],
])('from the totals %j to %j, a call has cost %j', (before, now, added) =>
  expect(usageSince(before, now)).toEqual(added),
)

test.each([
  [{ totalNanoAiu: 0 }, undefined],
  [{ totalNanoAiu: '5', totalPremiumRequestCost: -1 }, undefined],
  [{ totalNanoAiu: 0, aiCreditsStatus: 'complete' }, { credits: 0 }],
  [{ totalNanoAiu: 2e9, totalPremiumRequestCost: 1 }, { credits: 2 }],
  [
    { totalNanoAiu: 2e9, aiCreditsStatus: 'partial' },
    { credits: 2, partial: true },
  ],
  [{ totalNanoAiu: 0, totalPremiumRequestCost: 0.33 }, { premiumRequests: 0.33 }],
])("Copilot's totals %j are the bill %j", (totals, bill) => {
  const modelMetrics = { m: { usage: { inputTokens: 10, outputTokens: 1 } } }
  const home = folder({ 'usage.json': JSON.stringify({ ...totals, modelMetrics }) })
  expect(readUsage(home.path('usage.json'))).toEqual({ tokens: 11, bill })
})
