export interface Claim {
  wants: number
  weight: number
}

/** Divides `total` by weight. What one claim does not need goes to the others. */
export function share(total: number, claims: readonly Claim[]): number[] {
  const granted = new Map<Claim, number>()
  let left = Math.max(0, total)
  let weights = claims.reduce((sum, { weight }) => sum + weight, 0)
  for (const claim of claims.toSorted((a, b) => a.wants / a.weight - b.wants / b.weight)) {
    const amount = Math.min(claim.wants, Math.floor((left * claim.weight) / weights))
    granted.set(claim, amount)
    left -= amount
    weights -= claim.weight
  }
  return claims.map(claim => granted.get(claim) ?? 0)
}
