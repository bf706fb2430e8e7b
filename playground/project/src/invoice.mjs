export function total(lines, taxRate) {
  const net = lines.reduce((sum, cents) => sum + cents, 0)
  return Math.floor(net * (1 + taxRate))
}
