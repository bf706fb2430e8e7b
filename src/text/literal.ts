/** Any text as a TypeScript string literal. */
export function quote(text: string): string {
  const escaped = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\.|'/g, match => (match === '\\"' ? '"' : match === "'" ? "\\'" : match))
  return `'${escaped}'`
}
