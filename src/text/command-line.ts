/**
 * Splits a command into words at spaces, with quotes to group. There is no shell, and a backslash is an ordinary
 * character, as Windows paths need. Undefined if a quote is left open.
 */
export function splitWords(command: string): string[] | undefined {
  const word = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g
  if (command.replace(word, '').trim()) return undefined
  return (command.match(word) ?? []).map(text => text.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}
