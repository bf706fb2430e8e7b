export interface Demand {
  wants: number
  weight: number
}

/** Divides `total` by weight. What one demand does not need goes to the others. */
export function share(total: number, demands: readonly Demand[]): number[] {
  const granted = new Map<Demand, number>()
  let left = Math.max(0, total)
  let weights = demands.reduce((sum, { weight }) => sum + weight, 0)
  for (const demand of demands.toSorted((a, b) => a.wants / a.weight - b.wants / b.weight)) {
    const amount = Math.min(demand.wants, Math.floor((left * demand.weight) / weights))
    granted.set(demand, amount)
    left -= amount
    weights -= demand.weight
  }
  return demands.map(demand => granted.get(demand) ?? 0)
}
