import { expect, test } from 'vitest'
import { findAddress } from '../../src/forges/github/address'
import { copilotCredentials, findToken } from '../../src/forges/github/token'

test.each([
  ['git@github.com:o/my.repo.git', 'https://api.github.com', 'my.repo'],
  ['https://user:secret@github.com/o/r/', 'https://api.github.com', 'r'],
  ['git@github.com-work:o/r.git', 'https://api.github.com', 'r'],
  ['ssh://git@ssh.github.com:443/o/r.git', 'https://api.github.com', 'r'],
  ['https://git.example.com:8443/o/r.git', 'https://git.example.com:8443/api/v3', 'r'],
  ['git@github.example.com:o/r.git', 'https://github.example.com/api/v3', 'r'],
  ['acme@acme.ghe.com:o/r.git', 'https://api.acme.ghe.com', 'r'],
])('the remote %s has its API at %s', (remote, apiUrl, name) => {
  expect(findAddress({}, remote, {})).toMatchObject({ owner: 'o', repo: name, apiUrl })
})

test.each(['https://dev.azure.com/org/project/_git/r', 'git@gitlab.com:o/r.git', '/srv/git/r.git'])(
  'the remote %s is not GitHub',
  remote => {
    expect(() => findAddress({}, remote, {})).toThrow('is not a GitHub repository')
  },
)

test.each([
  ['github.com', { GH_TOKEN: 'cloud', GH_ENTERPRISE_TOKEN: 'server' }, 'cloud'],
  ['acme.ghe.com', { GITHUB_TOKEN: 'cloud', GH_ENTERPRISE_TOKEN: 'server' }, 'cloud'],
  ['git.example.com', { GH_TOKEN: 'cloud', GH_ENTERPRISE_TOKEN: 'server' }, 'server'],
  ['git.example.com', { GH_TOKEN: 'job', GITHUB_API_URL: 'https://git.example.com/api/v3' }, 'job'],
])('%s, with %j, gets the token %s', (host, env, token) => {
  expect(findToken(findAddress({}, `https://${host}/o/r`, env), undefined, { ...env, PATH: '' })).toBe(token)
})

test('a host that only the remote names does not get the token for github.com', () => {
  const env = { GH_TOKEN: 'cloud', GITHUB_TOKEN: 'cloud', PATH: '' }
  expect(() => findToken(findAddress({}, 'https://git.example.com/o/r', env), undefined, env)).toThrow(
    expect.objectContaining({ hint: expect.stringContaining('Set GH_ENTERPRISE_TOKEN') }),
  )
})

test("Copilot gets a token only together with its host, and never an Enterprise Server's", () => {
  expect(copilotCredentials('acme.ghe.com', 't')).toEqual({
    COPILOT_GITHUB_TOKEN: 't',
    COPILOT_GH_HOST: 'acme.ghe.com',
  })
  expect(copilotCredentials('git.example.com', 't')).toEqual({})
})
