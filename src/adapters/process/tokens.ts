const TOKEN_NAME = /^(?:(?:GH|GITHUB)_(?:\w+_)?(?:TOKEN|PAT)|COPILOT_GITHUB_TOKEN|ACTIONS_\w+_TOKEN)$/i
const TOKEN_VALUE = /\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})/

/** The variables that hold a GitHub token: by name, by shape, or as a copy of one. */
export function tokenVariables(env: NodeJS.ProcessEnv): string[] {
  const entries = Object.entries(env).flatMap(([name, value]) => (value ? [{ name, value }] : []))
  const tokens = entries
    .filter(({ name, value }) => TOKEN_NAME.test(name) && value.length >= 16)
    .map(({ value }) => value)
  const holdsToken = (value: string): boolean => TOKEN_VALUE.test(value) || tokens.some(token => value.includes(token))
  return entries.filter(({ name, value }) => TOKEN_NAME.test(name) || holdsToken(value)).map(({ name }) => name)
}

export function withoutTokens(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const secret = tokenVariables(env)
  return Object.fromEntries(Object.entries(env).filter(([name]) => !secret.includes(name)))
}
