import { once } from 'node:events'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { githubForge } from '../../src/forges/github/forge'
import { HOUR, MINUTE } from '../../src/text/duration'
import { FIXES, onGitHub } from '../support/watch'

afterEach(() => void vi.useRealTimers())

async function serve(answer) {
  const server = createServer(answer)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const host = `127.0.0.1:${server.address().port}`
  return { server, host, url: `http://${host}` }
}

/** It reaches loopback only, and notes who was asked for with which password. */
async function startProxy() {
  const proxy = await serve(() => {})
  const seen = []
  proxy.server.on('connect', ({ url, headers }, socket) => {
    seen.push([url, headers['proxy-authorization']].filter(Boolean).join(' '))
    if (url.startsWith('localhost')) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n')
    const target = connect(url.split(':')[1], '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'))
    for (const end of [socket, target]) end.on('error', () => {})
    socket.pipe(target).pipe(socket)
    onTestFinished(() => void target.destroy())
  })
  return { ...proxy, seen }
}

const open = async (url: string, env = {}, stop?: AbortSignal) =>
  (await githubForge.connect({ watch: { repo: 'o/r' }, originUrl: '/', env: { GITHUB_API_URL: url, ...env }, stop }))
    .forge

const json = (response, status = 200, headers = {}) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers })

test.each([
  [{ HTTP_PROXY: 'http://PROXY' }, ['API']],
  [{ http_proxy: 'PROXY' }, ['API']],
  [{ http_proxy: '', HTTP_PROXY: 'http://a:b@PROXY' }, ['API Basic YTpi']],
  [{ HTTPS_PROXY: 'http://PROXY' }, []],
  [{ HTTP_PROXY: 'http://PROXY', NO_PROXY: 'corp, 127.0.0.1' }, []],
  [{ HTTP_PROXY: 'http://PROXY', no_proxy: '*' }, []],
])('with %j, the proxy is asked for %j', async (env, asked) => {
  const [api, proxy] = [await serve((_, response) => json(response).end('[]')), await startProxy()]
  const forge = await open(api.url, JSON.parse(JSON.stringify(env).replace(/(?<=["/@])PROXY/, proxy.host)))
  expect(await forge.pulls.recent()).toEqual([])
  expect(proxy.seen).toEqual(asked.map(line => line.replace('API', api.host)))
})

test.each(['HTTPS_PROXY', 'https_proxy'])('%s is for an API on HTTPS, and its refusal is named', async name => {
  const [api, proxy] = [await serve(() => {}), await startProxy()]
  const host = api.host.replace('127.0.0.1', 'localhost')
  const forge = await open(`https://${host}`, { [name]: proxy.url })
  await expect(forge.issues.comment(1, 'Hello')).rejects.toThrow(/Proxy response \(403\)/)
  expect(proxy.seen).toEqual([host])
})

test('a proxy that is no address is named, and its password is not', async () => {
  await expect(open('http://127.0.0.1', { https_proxy: 'http://a:secret@' })).rejects.toThrow(
    /^https_proxy is not the address of a proxy\.$/,
  )
})

test('the built CLI goes through the proxy, and SIGTERM ends it while the API hangs', async () => {
  const [hub, proxy] = [await onGitHub(FIXES), await startProxy()]
  await hub.file('Waiting')
  hub.project.env.HTTP_PROXY = proxy.url
  let isHanging = false
  hub.github.intercept = ({ path }) => (path === '/issues/1' ? ((isHanging = true), new Promise(() => {})) : undefined)
  const { child, done } = hub.project.start('watch')
  await expect.poll(() => isHanging).toBe(true)
  child.kill('SIGTERM')

  const { code, output } = await done
  expect([code, output]).toEqual([0, expect.stringMatching(/#1 is stopped.*told to stop[^]*Ralph has stopped/)])
  expect(hub.record('issues/1')).not.toHaveProperty('lease')
  expect(proxy.seen).toContain(new URL(hub.github.url).host)
})

test.each([
  ['never answers', () => {}],
  ['stalls halfway', response => json(response).write('[')],
])('an API that %s has one minute, retries included', async (_, answer) => {
  const api = await serve((_request, response) => answer(response))
  const forge = await open(api.url)
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true })
  const failure = forge.issues.comments(1).catch(String)
  await once(api.server, 'request')
  await vi.advanceTimersByTimeAsync(MINUTE)
  expect(await failure).toContain('none came within 1m')
})

test('an answer that breaks off is a failure, and no empty list', async () => {
  const api = await serve((_, response) => json(response).write('[{', () => response.destroy()))
  await expect((await open(api.url)).issues.comments(1)).rejects.toThrow('no usable answer')
})

test('of a huge log only the end is held, and huge data is refused', async () => {
  const filler = Buffer.alloc(33 * 2 ** 20, ' ')
  const api = await serve(({ url }, response) => {
    response.writeHead(200, { 'content-type': url.endsWith('logs') ? 'text/plain' : 'application/json' }).write(filler)
    response.end('\nThe cause')
  })
  const { pulls, issues } = await open(api.url)
  expect(await pulls.checkLog({ job: 1 })).toMatch(/The cause$/)
  await expect(issues.comment(1, 'Hello')).rejects.toThrow('larger than 32 MB')
})

test('a rate limit that asks for a year is waited out for an hour', async () => {
  const api = await serve((_, response) => json(response, 429, { 'retry-after': '31536000' }).end('{}'))
  await expect((await open(api.url)).pulls.recent()).rejects.toMatchObject({ waitMs: HOUR + MINUTE })
})
