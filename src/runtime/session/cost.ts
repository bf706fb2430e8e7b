import * as v from 'valibot'
import { count, unique } from '../../text'
import type { Bill, BillingUnit, Usage } from '../ports'
import { storedNumber } from '../stored'

const UNIT_NAMES: Record<BillingUnit, string> = {
  credits: 'AI credit',
  premiumRequests: 'premium request',
  dollars: 'US dollar',
}
const UNITS = Object.keys(UNIT_NAMES) as BillingUnit[]

/** The keys of a `Usage`, for the schema of whatever stores one. */
export const storedUsage = {
  tokens: v.optional(storedNumber),
  cachedTokens: v.optional(storedNumber),
  bill: v.optional(v.object(v.entriesFromList(UNITS, v.optional(storedNumber)))),
}

export interface Cost extends Usage {
  tokens: number
  /** Calls whose usage is unknown, and so not in `tokens`. */
  unknownCalls: number
}

/** A cost as `--json` shows it. */
export interface CostReport extends Omit<Cost, 'tokens'> {
  /** Usage that was not reported is never shown as 0. */
  tokens: number | null
}

/** A cost as it is stored. `costsMore` marks one of which some call is unknown. */
export type Spent = Usage & { costsMore?: boolean }

/** Adds up calls, or whole runs. */
export function costOf(parts: readonly Spent[]): Cost {
  const hasGap = parts.some(({ tokens, bill }) => (bill ? bill.partial : tokens !== 0))
  return {
    tokens: sum(parts.map(({ tokens }) => tokens)) ?? 0,
    cachedTokens: sum(parts.map(({ cachedTokens }) => cachedTokens)),
    bill: billOf(unit => sum(parts.map(({ bill }) => bill?.[unit])), hasGap),
    unknownCalls: parts.filter(({ tokens, costsMore }) => tokens === undefined || costsMore).length,
  }
}

/** Calls that an earlier release made name no host, and are left out. */
export function costsByHost(calls: readonly (Spent & { host?: string })[]): Record<string, CostReport> {
  const hosts = unique(calls.flatMap(({ host }) => host ?? []))
  return Object.fromEntries(hosts.map(id => [id, reportCost(costOf(calls.filter(({ host }) => host === id)))]))
}

/** What one call has added to its conversation's totals. */
export function usageSince(before: Usage, now: Usage): Usage {
  // A total below the last means that the host has lost the conversation and counts anew.
  const start = (now.tokens ?? 0) < (before.tokens ?? 0) ? {} : before
  const added = (total: number | undefined, earlier: number = 0): number | undefined =>
    total === undefined ? undefined : rounded(total >= earlier ? total - earlier : total)
  return {
    tokens: added(now.tokens, start.tokens),
    cachedTokens: added(now.cachedTokens, start.cachedTokens),
    bill: billOf(unit => added(now.bill?.[unit], start.bill?.[unit]), now.bill?.partial),
  }
}

export function reportCost(cost: Cost): CostReport {
  return { ...cost, tokens: cost.unknownCalls > 0 && cost.tokens === 0 ? null : cost.tokens }
}

export function asSpent(cost: Cost): Spent {
  const { tokens, unknownCalls, ...usage } = reportCost(cost)
  return { tokens: tokens ?? undefined, ...usage, costsMore: unknownCalls > 0 || undefined }
}

/** Such as "4.5 AI credits, 5,500 tokens (2,000 cached)". */
export function formatCost({ tokens, cachedTokens, bill, unknownCalls }: CostReport): string {
  const atLeast = (isPartial: boolean | undefined): string => (isPartial ? 'at least ' : '')
  const billed = UNITS.flatMap(unit =>
    bill?.[unit] === undefined ? [] : atLeast(bill.partial) + formatAmount(bill[unit], UNIT_NAMES[unit]),
  )
  const cached = cachedTokens ? ` (${count(cachedTokens, 'cached', 'cached')})` : ''
  const used = tokens || unknownCalls === 0 ? [atLeast(unknownCalls > 0) + count(tokens ?? 0, 'token') + cached] : []
  return [...billed, ...used].join(', ') || 'unknown'
}

/** However small, an amount is not rounded to zero. */
function formatAmount(amount: number, unit: string): string {
  const digits = amount.toLocaleString(
    'en-US',
    amount < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 },
  )
  return `${digits} ${unit}${digits === '1' ? '' : 's'}`
}

/** A zero that is only a part of the bill says nothing. */
function billOf(amountIn: (unit: BillingUnit) => number | undefined, partial: boolean | undefined): Bill | undefined {
  const amounts = UNITS.map(unit => [unit, amountIn(unit)] as const).filter(
    ([, amount]) => amount !== undefined && (amount > 0 || !partial),
  )
  return amounts.length > 0 ? { ...Object.fromEntries(amounts), ...(partial && { partial }) } : undefined
}

function sum(amounts: readonly (number | undefined)[]): number | undefined {
  const known = amounts.filter(amount => amount !== undefined)
  return known.length > 0 ? rounded(known.reduce((total, amount) => total + amount, 0)) : undefined
}

/** Otherwise 0.1 and 0.2 would make 0.30000000000000004. */
function rounded(amount: number): number {
  return Number(amount.toFixed(9))
}
