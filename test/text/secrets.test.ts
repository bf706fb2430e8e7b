import { expect, test } from 'vitest'
import { tokenVariables } from '../../src/adapters/process/tokens'
import { holdsSecret, redact } from '../../src/text'
import { builtRepo } from '../support/repo'

const noise = (length: number) => 'aB3'.repeat(length).slice(0, length)
const jwt = (claims: object) =>
  [
    ...[{ alg: 'RS256' }, claims].map(part => Buffer.from(JSON.stringify(part)).toString('base64url')),
    `${noise(40)}-_x`,
  ].join('.')

const INSTALLATION = ['ghs', 12345, jwt({ iss: 'app' })].join('_')
const TOKENS = {
  'a GitHub app': INSTALLATION,
  'a GitHub app, by its client id': ['ghs', 'Iv23li', jwt({ iss: 'app' })].join('_'),
  'a GitHub user': ['ghp', noise(36)].join('_'),
  'an Azure DevOps user': [noise(76), noise(4)].join('AZDO'),
  'a GitLab user': ['glpat', noise(20)].join('-'),
  'a GitLab user, with a checksum': ['glpat', `${noise(27)}.01.${noise(9)}`].join('-'),
  'a GitLab job': ['glcbt', jwt({ iss: 'gitlab' })].join('-'),
  'a GitLab runner': ['glrt', noise(20)].join('-'),
  'a GitLab deployment': ['gldt', noise(20)].join('-'),
}

test.each(Object.entries(TOKENS))('the token of %s is a secret in a text, a diff and any variable', (_, token) => {
  expect(redact(`Use ${token}. Then go on.`)).toBe('Use [redacted]. Then go on.')
  expect(holdsSecret(`const key = '${token}'`)).toBe(true)
  expect(tokenVariables({ REMOTE: `https://x:${token}@example.com`, HOME: '/home/a' })).toEqual(['REMOTE'])
})

test.each(['ghs_installation_token_for_the_tests', 'glpat-short', noise(84), [noise(90), noise(4)].join('AZDO')])(
  '%s is no token',
  text => expect([holdsSecret(text), redact(text), tokenVariables({ A: text })]).toEqual([false, text, []]),
)

test.each([
  'AZURE_DEVOPS_EXT_PAT',
  'AZDO_PERSONAL_ACCESS_TOKEN',
  'SYSTEM_ACCESSTOKEN',
  'System_AccessToken',
  'VSS_NUGET_ACCESSTOKEN',
  'GITLAB_TOKEN',
  'GITLAB_ACCESS_TOKEN',
  'OAUTH_TOKEN',
  'CI_JOB_TOKEN',
  'CI_REGISTRY_PASSWORD',
])('%s holds a token by its name, and so does a variable with a copy', name => {
  const token = noise(52)
  expect(tokenVariables({ [name]: `${token}\n`, COPY: `Basic ${token}`, OTHER: noise(20) })).toEqual([name, 'COPY'])
  expect(redact(`${name}=${token}`)).toBe(`${name}=[redacted]`)
})

test("the forges' other variables stay, and so do other programs' keys", () => {
  const names = ['GITLAB_HOST', 'GITLAB_CI', 'SYSTEM_TEAMPROJECT', 'AZDO_ORG_SERVICE_URL', 'CLAUDE_CODE_OAUTH_TOKEN']
  expect(tokenVariables(Object.fromEntries(names.map(name => [name, noise(30)])))).toEqual([])
})

test('a JWT is a token of Azure DevOps by its claims', () => {
  const env = {
    PIPELINE: jwt({ iss: 'app.vstoken.visualstudio.com' }),
    HEADER: `Bearer ${jwt({ aud: '499b84ac-1321-427f-aa17-267ca6975798' })}`,
    ANON_KEY: jwt({ role: 'anon' }),
  }
  expect(tokenVariables(env)).toEqual(['PIPELINE', 'HEADER'])
})

test('a text that begins a key again and again, and ends none, is read to its end', () => {
  expect(holdsSecret(`${['-----BEGIN', 'PRIVATE KEY-----\n'].join(' ').repeat(40_000)}!`)).toBe(false)
})

test("decide --why stores no part of an app's token", async () => {
  const project = await builtRepo("{ agents: { a: { role: 'Dev' } } }")
  const { path } = await project.json('decide', 'Sign in as the app', '--by', 'a', '--why', `It is ${INSTALLATION} now`)
  expect(project.read(path)).toContain('It is [redacted] now')
})
