import { once } from 'node:events'
import { createServer, get } from 'node:http'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { repoWithAgent } from '../support/agent'
import { builtRepo, config, isWindows, putOnPath, repo } from '../support/repo'
import { startUi } from '../support/ui'
import { FIXES } from '../support/watch'

const TEAM = `{ agents: { dev: { role: 'Developer' } } }`

/** Not `fetch`, which tidies the path and sets the host itself. */
async function ask({ port }: URL, path: string, headers = {}, method = 'GET') {
  const [response] = await once(get({ host: '127.0.0.1', port, path, headers, method }), 'response')
  return { status: response.statusCode, headers: response.headers, body: await text(response) }
}

test('it answers only at its own address, with its token, and serves no file by its path', async () => {
  const { url } = await startUi(await builtRepo(TEAM))
  const { search, port } = url
  expect(url.hostname).toBe('127.0.0.1')
  const page = await ask(url, `/${search}`)
  expect(page).toMatchObject({
    status: 200,
    headers: { 'content-security-policy': expect.stringMatching(/^default-src 'none'; script-src 'self';/) },
  })
  expect(
    (await ask(url, `/api/team${search}`, { host: `localhost:${port}`, origin: `http://localhost:${port}` })).status,
  ).toBe(200)

  const refused = [
    ...['/', '/page.js', '/api/team', `/api/team?token=${'0'.repeat(32)}`, `/api/team${search.slice(0, -1)}`].map(
      path => ask(url, path),
    ),
    ...[
      { host: `example.com:${port}` },
      { host: '127.0.0.1:1' },
      { origin: 'https://example.com' },
      { origin: 'null' },
    ].map(headers => ask(url, `/api/team${search}`, headers)),
  ]
  for (const { status, body } of await Promise.all(refused))
    expect([status, body.includes(search)]).toEqual([403, false])
  const absent = [
    '/squad.config.ts',
    '/../package.json',
    '/api/..%2F..%2Fsquad.config.ts',
    '/api/toString',
    '/page.js/../cli.mjs',
  ]
  for (const path of absent) expect([400, 404], path).toContain((await ask(url, path + search)).status)
  expect((await ask(url, `/api/team${search}`, {}, 'POST')).status).toBe(404)
  for (const path of ['/api/run?id=../../../squad.config', '/api/memory?entry=squad.config.ts:1'])
    expect((await ask(url, `${path}&${search.slice(1)}`)).body).not.toContain('defineSquad')
})

test.skipIf(isWindows)('a port in use gets the next, the browser is opened, and Ctrl+C is no failure', async () => {
  const taken = createServer().listen(0, '127.0.0.1')
  await once(taken, 'listening')
  onTestFinished(() => void taken.close())
  const { port } = taken.address()
  const project = await builtRepo(TEAM)
  const bin = putOnPath(
    project,
    process.platform === 'darwin' ? 'open' : 'xdg-open',
    '#!/bin/sh\necho "$1" > "$0.tmp"; mv "$0.tmp" "${0%/*}/opened"',
  )
  const { url, child, done } = await startUi(project, '--port', String(port))
  expect(Number(url.port)).toBeGreaterThan(port)
  await expect.poll(() => bin.exists('opened')).toBe(true)
  expect(bin.read('opened').trim()).toBe(url.href)
  child.kill('SIGINT')
  expect((await done).code).toBe(0)
  expect(await project.squad('ui', '--port', '70000')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('65535'),
  })
})

test('no view shows a secret or writes a file, and a run is known by its rule and what it ran on', async () => {
  const [token, own] = [`ghp_${'a1'.repeat(18)}`, 'a-token-of-no-known-shape']
  const { project } = await repoWithAgent(
    `write('a.txt', '${own}'); ${FIXES}`,
    { routing: { rules: [{ pattern: 'fix', agents: ['qa'] }] }, run: { verify: 'echo --password hunter2hunter2' } },
    { '.squad/decisions.md': `# Decisions\n\n### 2026-01-01: Fix with ${token}\nUse ${token}.\n` },
  )
  const { id } = await project.json('run', 'Fix it')
  project.env.AZURE_DEVOPS_EXT_PAT = own
  const before = project.snapshot()
  const { view } = await startUi(project)
  const names = ['today', 'runs', 'run', 'change', 'team', 'preview', 'difference', 'memory', 'results']
  const views = Object.fromEntries(
    await Promise.all(names.map(async name => [name, await view(name, { id, task: 'Fix it' })])),
  )

  expect(Object.values(views).flatMap(({ error }) => error ?? [])).toEqual([])
  expect(JSON.stringify(views)).not.toMatch(new RegExp(`${token}|${own}`))
  expect(JSON.stringify(views.team)).not.toContain('hunter2')
  expect([views.change.diff, views.memory.items[0].text]).toEqual(Array(2).fill(expect.stringContaining('[redacted]')))
  expect(views.results.by).toMatchObject({
    rule: [{ name: 'fix', open: 1, share: null, place: 'squad.config.ts:2' }],
    host: [{ name: 'command' }],
    model: [{ name: null }],
  })
  expect(project.snapshot()).toEqual(before)
})

test('a config that is broken at the start shows its errors, and then the team once it is mended', async () => {
  const project = repo({ 'squad.config.ts': config(TEAM.replace('role', 'rol')) })
  const { view } = await startUi(project)
  expect((await view('pulse')).problems).toContainEqual(expect.objectContaining({ severity: 'error', line: 2 }))
  expect((await view('team')).error).toContain('until the config is valid')
  project.write('squad.config.ts', config(TEAM))
  expect((await view('team')).members[0]).toMatchObject({ id: 'dev' })
})

test('an inbox file that is edited in place is read again', async () => {
  const note = '.squad/decisions/inbox/note.md'
  const project = await builtRepo(TEAM, { [note]: '### Use floats\nYes.\n' })
  const { view } = await startUi(project)
  expect((await view('memory')).items[0].title).toBe('Use floats')
  project.edit(note, 'floats', 'cents')
  expect((await view('memory')).items[0].title).toBe('Use cents')
})

test('a config that never loads is given up on', async () => {
  const { runInThread } = await vi.importActual('../../src/project/thread')
  const { root } = repo({ 'squad.config.ts': 'for (;;);' })
  expect((await runInThread('load', { cwd: root }, 1000)).error.message).toContain('it took more than 1s')
})
