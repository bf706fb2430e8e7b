import { digest } from './manifest'
import { codeTokens, hasWording, wordingOf } from './wording'

// A manifest of the first release has no hash of a file's wording. A formatter's work is then told from an edit by
// comparing the file with what that release would write for today's config.

/** From today's text back to that release's. */
const CHANGES: [today: RegExp, then: string][] = [
  [/^include-custom-instructions: true\n/m, ''],
  [/^tools:\n {2}- "\*"\n(?: {2}- .*\n)+/m, ''],
  [/Give `model` by its display name.*then your own\./, 'Leave the model as it is.'],
  [/ If the guard denies the edit, give it to the user\./, ''],
  [/ \|\| exit 2|; if \(\$LASTEXITCODE\) \{ exit 2 \}/g, ''],
  [/@[\da-f]{40} # v5\S*/g, '@v5'],
  [/^ +(?:lfs|GIT_CONFIG_\w+): .*\n/gm, ''],
]

/** The fixed part of that release's guard script, which formatters rewrite from top to bottom. */
const GUARD_SCRIPT = { tokens: 791, digest: 'd51057e13c06d96307f4fe5c8a46d051' }

/** Whether `text` is that release's file, formatted. `content` is what build would write in its place. */
export function isFromFirstRelease(path: string, text: string, content: string): boolean {
  if (!hasWording(path)) return isGuardScript(codeTokens(text), codeTokens(content))
  return wordingOf(text) === wordingOf(CHANGES.reduce((old, [today, then]) => old.replace(today, then), content))
}

/** Today's policy starts as that one did. */
function isGuardScript(tokens: string[], today: string[]): boolean {
  const policy = (script: string[]): string => script.slice(script.indexOf('policy')).join(' ')
  const head = tokens.slice(0, -GUARD_SCRIPT.tokens)
  const fixed = digest(tokens.slice(head.length).join(' '))
  return fixed === GUARD_SCRIPT.digest && policy(today).startsWith(`${policy(head)} guarded`)
}
