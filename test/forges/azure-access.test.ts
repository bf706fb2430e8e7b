import { readFileSync } from 'node:fs'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { parse } from 'yaml'
import { findAddress } from '../../src/forges/azure/address'
import { createCredentials } from '../../src/forges/azure/token'
import { forgeOf } from '../../src/forges/list'
import { CLI, config, PACKAGE_ROOT, program, putOnPath, repo, start } from '../support/repo'
import { FIXES, onAzure } from '../support/watch'

const CLOUD = 'https://dev.azure.com'
const ORIGIN = `${CLOUD}/acme/Web%20Shop/_git/repo`

describe('the address', () => {
  test.each([
    ['https://acme@dev.azure.com/acme/Web%20Shop/_git/repo', `${CLOUD}/acme`, 'Web Shop', CLOUD],
    ['https://dev.azure.com/acme/_git/repo/', `${CLOUD}/acme`, 'repo', CLOUD],
    [
      'https://acme.visualstudio.com/DefaultCollection/Shop/_git/repo',
      'https://acme.visualstudio.com',
      'Shop',
      'https://acme.visualstudio.com',
    ],
    ['git@ssh.dev.azure.com:v3/acme/Web%20Shop/repo', `${CLOUD}/acme`, 'Web Shop', undefined],
    ['acme@vs-ssh.visualstudio.com:v3/acme/Shop/repo', `${CLOUD}/acme`, 'Shop', undefined],
    ['ssh://acme@acme.visualstudio.com:22/Shop/_ssh/repo', 'https://acme.visualstudio.com', 'Shop', undefined],
    ['git@work:v3/acme/Shop/repo', `${CLOUD}/acme`, 'Shop', undefined],
  ])('%s is at %s', (remote, url, project, gitServer) => {
    expect(forgeOf({}, remote).name).toBe('Azure DevOps')
    const identityUrl = url.includes('visualstudio')
      ? 'https://acme.vssps.visualstudio.com'
      : 'https://vssps.dev.azure.com/acme'
    expect(findAddress({}, remote)).toEqual({
      organization: 'acme',
      project,
      repo: 'repo',
      url,
      identityUrl,
      gitServer,
    })
  })

  test('a server that only the remote names gets no token, until watch.apiUrl names it', () => {
    const remote = 'https://dev.azure.com.example.com/tfs/Main/Shop/_git/repo'
    expect(() => findAddress({}, remote)).toThrow('is not Azure DevOps Services')
    expect(findAddress({ repo: 'acme/Shop/repo' }, remote)).toMatchObject({
      url: `${CLOUD}/acme`,
      gitServer: undefined,
    })
    const server = 'https://dev.azure.com.example.com'
    const url = `${server}/tfs/Main`
    expect(findAddress({ apiUrl: `${server}/tfs/` }, remote)).toMatchObject({
      url,
      identityUrl: url,
      gitServer: server,
    })
  })

  test.each([
    [{ repo: 'owner/name' }, ORIGIN, 'GitHub'],
    [{ forge: 'github' }, ORIGIN, 'GitHub'],
    [{ forge: 'azure' }, '/srv/repo', 'Azure DevOps'],
    [{}, 'git@github.com:v3/repo.git', 'GitHub'],
  ])('with %j and the remote %s, the forge is %s', (watch, remote, name) => {
    expect(forgeOf(watch, remote).name).toBe(name)
  })
})

describe('the config', () => {
  function onAzureOrigin(settings: object) {
    const project = repo({
      'squad.config.ts': config(JSON.stringify({ agents: { dev: { role: 'Dev' } }, ...settings })),
    })
    project.git('remote', 'add', 'origin', ORIGIN)
    return project
  }

  test.each([
    [{ watch: { actions: true } }, /watch\.actions.*Azure DevOps[^]*scheduled pipeline/],
    [{ routing: { defaultAgent: 'copilot' } }, /routing\.defaultAgent.*cloud agent/],
    [{ routing: { rules: [{ pattern: 'a', agents: ['Copilot'] }] } }, /routing\.rules\[0\]\.agents\[0\].*cloud agent/],
    [{ watch: { repo: 'github.com/owner/name' } }, /watch\.repo[^]*"owner\/name" for GitHub/],
    [{ watch: { labels: ['a;b'] } }, /"a;b", which cannot be a tag/],
    [{ watch: { forge: 'azure', repo: 'owner/name' } }, /watch\.repo[^]*"org\/project\/repo"/],
    [{ watch: { repo: 'owner/name', authUser: 'me@example.com' } }, /watch\.authUser.*not a GitHub login/],
  ])('%j is an error', async (settings, message) => {
    expect(await onAzureOrigin(settings).squad('build')).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(message),
    })
  })

  test.each([{ repo: 'owner/name', actions: true }, { authUser: 'me@example.com' }])(
    'watch: %j builds',
    async watch => {
      expect((await onAzureOrigin({ watch }).squad('build')).code).toBe(0)
    },
  )

  test('doctor says where the work items are, and what is missing', async () => {
    const project = onAzureOrigin({})
    const row = async () => (await project.json('doctor')).checks.find(({ name }) => name === 'forge')
    project.env.AZURE_DEVOPS_EXT_PAT = 'a-token'
    expect(await row()).toMatchObject({ status: 'ok', message: expect.stringMatching(/Web Shop at .*acme.*EXT_PAT/) })
    project.git('remote', 'set-url', 'origin', 'https://example.com/Main/Shop/_git/repo')
    expect(await row()).toMatchObject({ status: 'warning', fix: expect.stringContaining('watch.apiUrl') })
  })
})

describe('the token', () => {
  test.each([
    ['a sign-in page', undefined],
    ['a redirect', { status: 302, headers: { location: '/sign-in' } }],
    ['a 401', { status: 401 }],
  ])('one that has expired gets %s, which is an error that does not show it', async (_, answer) => {
    const hub = await onAzure()
    hub.project.env.AZURE_DEVOPS_EXT_PAT = 'long-expired'
    hub.azure.intercept = () => answer
    const { code, output } = await hub.project.squad('watch', '--once', '--verbose')
    expect([code, hub.azure.requests.length]).toEqual([1, 1])
    expect(output).toMatch(/refused the token[^]*AZURE_DEVOPS_EXT_PAT has expired/)
    expect(output).not.toContain('long-expired')
  })

  test('az gives that of the account that is named, and another before it expires', () => {
    const accounts = [
      { id: 'one', user: { name: 'first@example.com' }, isDefault: true },
      { id: 'two', user: { name: 'Second@example.com' } },
    ]
    const bin = program(
      'az',
      `#!${process.execPath}
      const args = process.argv.slice(2), at = args.indexOf('--subscription'), file = __filename + '.calls'
      if (args[1] === 'list') return console.log(${JSON.stringify(JSON.stringify(accounts))})
      require('fs').appendFileSync(file, '1')
      const calls = require('fs').readFileSync(file).length
      const accessToken = [at < 0 ? 'one' : args[at + 1], calls, args[args.indexOf('--resource') + 1].slice(0, 8)].join('-')
      console.log(JSON.stringify({ accessToken, expires_on: Math.round(Date.now() / 1000) + 3600 }))`,
    )
    const env = { PATH: bin.root, AZURE_DEVOPS_EXT_PAT: '$(unset)' }
    expect(createCredentials(undefined, env).header()).toBe('Bearer one-1-499b84ac')
    const named = createCredentials('second@example.com', { ...env, AZURE_DEVOPS_EXT_PAT: 'other' })
    expect([named.header(), named.header()]).toEqual(Array(2).fill('Bearer two-2-499b84ac'))
    const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 57 * 60_000)
    onTestFinished(() => later.mockRestore())
    expect(named.header()).toBe('Bearer two-3-499b84ac')
    expect(() => createCredentials('third@example.com', env).header()).toThrow('az has no token for third@example.com')
    expect(() => createCredentials(undefined, { PATH: '' }).header()).toThrow('There is no Azure DevOps token')
  })

  test('--auth-user is the account that asks, whatever token is set', async () => {
    const hub = await onAzure()
    const [accounts, token] = [[{ id: 'one', user: { name: 'mate@example.com' } }], { accessToken: 'mate-bearer' }].map(
      answer => JSON.stringify(answer),
    )
    putOnPath(hub.project, 'az', `#!/bin/sh\nif [ "$2" = list ]; then echo '${accounts}'; else echo '${token}'; fi`)
    expect((await hub.project.squad('watch', '--dry-run', '--auth-user', 'mate@example.com')).code).toBe(0)
    expect(new Set(hub.azure.requests.map(({ user }) => user))).toEqual(new Set(['mate']))
  })

  test("the manual's pipeline step works from a shallow checkout, with a token that git gets and no agent does", async () => {
    const [, pipeline] = /```yaml\n([^]*?)```/.exec(readFileSync(`${PACKAGE_ROOT}/docs/guides/azure-devops.md`, 'utf8'))
    const { script, env } = parse(pipeline).steps.at(-1)
    const hub = await onAzure(FIXES, { watch: { repo: undefined, execute: false } })
    await hub.file('Fix it')
    const job = hub.checkout('--no-local', '--depth=1')
    job.git('checkout', '--quiet', '--detach')
    job.git('remote', 'set-url', 'origin', hub.azure.cloneUrl)
    const [name] = Object.entries(env).find(([, value]) => value === '$(System.AccessToken)')
    const { code, output } = await start(process.execPath, [CLI, ...script.split(' squad ')[1].split(' ')], {
      cwd: job.root,
      env: { [name]: 'pipeline-bearer' },
    }).done

    expect([code, (await hub.pulls()).length]).toEqual([0, 1])
    expect(new Set(hub.azure.requests.map(({ user }) => user))).toEqual(new Set(['pipeline']))
    expect(JSON.stringify([hub.agent.calls(), output, job.read('.git/config')])).not.toContain('pipeline-bearer')
  })
})
