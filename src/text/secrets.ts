export const REDACTED = '[redacted]'

/** The tokens of GitHub, GitLab and Azure DevOps. Group 1 is empty, as in the list below. */
const FORGE_TOKENS = [
  // An app's installation token is `ghs_<app id>_<JWT>`.
  /()\b(?:ghs_(?:\d+_|[A-Za-z0-9]+_(?=eyJ))[\w.-]{19,}[\w-]|gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})/g,
  // Newer ones go on after a dot, with a version and a checksum or with the rest of a JWT.
  /()\b(?:gl(?:pat|oas|dt|rtr?|cbt|ptt|ft|imt|agent|soat|ffct|wt)-|GR1348941)[\w-]{20,}(?:\.[\w-]+){0,2}/g,
  /()(?<![A-Za-z0-9])(?=[A-Za-z0-9]{70,80}AZDO)[A-Za-z0-9]{84}(?![A-Za-z0-9])/g,
]

/** Secrets that are known by their shape. In each, the part that group 1 matches is kept. */
const SHAPES = [
  /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----BEGIN)[\w\s+/=:,\\-]){40,100000}?(?:-----END [A-Z ]{0,30}-----|$)/g,
  ...FORGE_TOKENS,
  /()\b(?:npm_[A-Za-z0-9]{30,}|hf_[A-Za-z0-9]{30,})/g,
  /()(?<![\w-])(?:sk-(?:ant-|proj-)[\w-]{20,}|sk-[A-Za-z0-9]{20,}|[sr]k_live_[A-Za-z0-9]{16,}|xox[abprs]-[\w-]{10,})/g,
  /()\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{35})/g,
  /()(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g,
  /(hooks\.slack\.com\/services\/)[\w/]{20,}/g,
  /(:\/\/[^\s:/@]{0,100}:)(?![$<{*[])[^\s/]{1,200}(?=@)/g,
  /(\b(?:AccountKey|SharedAccessKey)=|[?&]sig=)[\w+/%=]{16,}/gi,
]

/** Secrets that are known only by what stands before them. */
const LABELLED = [
  /(\b[A-Z_\d]{0,40}(?:SECRET|PASSWORD|TOKEN|API_KEY|_PAT)(?:_(?:KEY|BASE|PROD))*=["']?)(?![$<{*[])[^\s"',;(]{8,}/g,
  /(\b(?:Bearer|Basic) )(?=[\w+/.=-]{0,200}\d)[\w+/.=-]{16,}/g,
  /(; ?(?:password|pwd) ?= ?)(?![$<{*[])[^\s;"']+/gi,
  /((?:password|passwd|secret|token|api[_-]?key|access[_-]?key)["']? ?[:=] ?["']?)(?![$<{*[])(?=[^\s"',;(]{0,200}\d)[^\s"',;(]{8,}/gi,
]

/** Passwords and tokens that a command line gives by their place. */
const LOGINS = [
  /(\s(?:-u|--user)[ =]?["']?[^\s:"']{1,100}:)(?![$`]|\d+\s)[^\s"']+/g,
  /(\blogin\b[^\n;&|]{0,200}\s-p[ =]?["']?)(?![$`])[^\s"']+/g,
  /(:\/\/)(?=[\w-]{0,200}\d)[\w-]{20,}(?=@)/g,
]

const PLAINLY_SECRET =
  /(?:token|secret|password|passwd|authorization|credentials?|cookie|(?:api|access|private|secret|deploy|license|signing|auth)[_-]?key|(?:^|[_-])(?:pat|pwd|pass))$/i

const EMAIL = /()(?<![\w.+-])(?!git@)[\w.+-]{1,64}@[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,8}\.[a-z]{2,24}\b/gi

/** A connection string for a developer's own machine, or with a password that is plainly an example. */
const HARMLESS_LOGIN =
  /:\/\/[^\s:/@]{0,100}:(?:(?:pass(?:word)?|postgres|secret|test|example|x+)@|[^\s/]{1,200}@(?:localhost|127\.0\.0\.1)\b)/gi

/** Whether the text holds something that is a secret by its shape alone, and that `known` does not hold already. */
export function holdsSecret(text: string, known: string = ''): boolean {
  const suspect = text.replace(HARMLESS_LOGIN, '')
  return SHAPES.some(shape => suspect.match(shape)?.some(secret => !known.includes(secret)))
}

export function holdsForgeToken(text: string): boolean {
  return FORGE_TOKENS.some(shape => text.search(shape) >= 0)
}

/** Hides secrets, and with `scrubPii` e-mail addresses too. */
export function redact(text: string, { scrubPii = false }: { scrubPii?: boolean } = {}): string {
  return hideAll(text, [...SHAPES, ...LABELLED, ...(scrubPii ? [EMAIL] : [])])
}

/** A copy of plain data, with every text in it redacted. `known` are secrets that have no telling shape. */
export function redactAll<T>(data: T, options: { scrubPii?: boolean }, known: readonly string[] = []): T {
  const hide = (text: string): string =>
    redact(
      known.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text),
      options,
    )
  return JSON.parse(JSON.stringify(data), (_, value: unknown) => (typeof value === 'string' ? hide(value) : value)) as T
}

function hideAll(text: string, patterns: readonly RegExp[]): string {
  return patterns.reduce((result, pattern) => result.replace(pattern, `$1${REDACTED}`), text)
}

/** Also hides what a flag, variable or parameter with a secret's name is set to. `name` is that of the whole text. */
export function redactCommand(text: string, name: string = ''): string {
  const hide = (key: string, value: string): string => (isLikelySecret(key, value) ? REDACTED : value)
  return redact(hideAll(hide(name, text), LOGINS))
    .replace(
      /((?:^|[?&:\s])-*([\w-]{1,100})=|(?:^|\s)--([\w-]{1,100}) +)("[^"\n]*"|'[^'\n]*'|[^\s&;|"']+)/g,
      (_, start: string, key: string | undefined, flag: string, value: string) => start + hide(key ?? flag, value),
    )
    .replace(
      /((?:-H|--header)[ =]?["']([\w-]{1,100}): *(?:\w+ )?)([^"'\n]+)/g,
      (_, start: string, header: string, value: string) => start + hide(header, value),
    )
}

/** What is hidden cannot be reviewed, so under a name such as `--cache-key` or `--token-budget` only a random value is. */
export function isLikelySecret(name: string, value: string): boolean {
  const isRandom = /(?=[a-z]*\d)(?=\d*[a-z])[a-z\d]{12}/i.test(value.slice(0, 200))
  return isLiteralSecret(name, value) && !value.includes('`') && (isRandom || PLAINLY_SECRET.test(name))
}

/** Whether a value that is given under this name is the secret itself, and not a reference to it. */
export function isLiteralSecret(name: string, value: string): boolean {
  return isSecretName(name) && value !== '' && !/\$\{[^}]+\}|^"?\$(?:\w+"?$|\()|^--/.test(value)
}

/** Whether a variable, header or flag of this name would hold a secret. */
function isSecretName(name: string): boolean {
  const words = name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase()
  const namesSomethingElse =
    /[_-](?:file|path|dir|url|uri|endpoint|name|id|type|header|limit|length|ttl|env|var)$/.test(words)
  return (
    !namesSomethingElse &&
    /(?:token|secret|password|passwd|apikey|authorization|credentials?|cookie)(?:$|[_-])|(?:^|[_-])(?:key|pat|pwd|pass)$|(?:api|access|private)[_-]key/.test(
      words,
    )
  )
}
