import { holdsForgeToken } from '../../text'

/** Where each forge's command-line tools and pipelines keep a token. */
const TOKEN_NAMES = [
  /^(?:(?:GH|GITHUB)_(?:\w+_)?(?:TOKEN|PAT)|COPILOT_GITHUB_TOKEN|ACTIONS_\w+_TOKEN)$/i,

  /^(?:AZURE_?DEVOPS|AZDO|ADO|AZP|VSTS)_(?:\w+_)?(?:(?:ACCESS)?TOKEN|PAT)$/i,
  /^(?:(?:SECRET_)?SYSTEM|VSS_NUGET|ARTIFACTS_CREDENTIALPROVIDER)_ACCESS_?TOKEN$/i,
  /^(?:VSS_NUGET|ARTIFACTS_CREDENTIALPROVIDER)_EXTERNAL_FEED_ENDPOINTS$/i,
  /^ENDPOINT_AUTH_(?:SYSTEMVSSCONNECTION|PARAMETER_SYSTEMVSSCONNECTION_ACCESSTOKEN)$/i,

  /^(?:(?:GITLAB|GLAB|GL)_(?:\w+_)?(?:TOKEN|PAT)|OAUTH_TOKEN)$/i,
  /^CI_(?:(?:JOB|BUILD)_TOKEN|JOB_JWT(?:_V\d)?|(?:REGISTRY|DEPLOY|DEPENDENCY_PROXY)_PASSWORD)$/i,
]

/** The issuer of a pipeline's token, and the audience of one from `az account get-access-token`. */
const AZURE_DEVOPS_CLAIM = /vstoken\.visualstudio\.com|499b84ac-1321-427f-aa17-267ca6975798/

/** The variables that hold a token of GitHub, Azure DevOps or GitLab: by name, by shape, or as a copy of one. */
export function tokenVariables(env: NodeJS.ProcessEnv): string[] {
  const entries = Object.entries(env).flatMap(([name, value]) => (value ? [{ name, value: value.trim() }] : []))
  const named = entries.filter(({ name }) => TOKEN_NAMES.some(pattern => pattern.test(name)))
  const tokens = named.map(({ value }) => value).filter(value => value.length >= 16)
  const holdsToken = (value: string): boolean =>
    holdsForgeToken(value) || holdsAzureJwt(value) || tokens.some(token => value.includes(token))
  return entries.filter(entry => named.includes(entry) || holdsToken(entry.value)).map(({ name }) => name)
}

export function withoutTokens(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const secret = tokenVariables(env)
  return Object.fromEntries(Object.entries(env).filter(([name]) => !secret.includes(name)))
}

/** Only its claims tell such a JWT from one that the project's own tests need. */
function holdsAzureJwt(value: string): boolean {
  const payloads = value.match(/(?<=\.)eyJ[\w-]+/g) ?? []
  return payloads.some(payload => AZURE_DEVOPS_CLAIM.test(Buffer.from(payload, 'base64url').toString()))
}
