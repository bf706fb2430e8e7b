import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import * as api from '../dist/api.mjs'
import { build, compile, ConfigError, load, resolve, route } from '../dist/api.mjs'
import { isRunning, repoWithAgent } from './support/agent'
import { config, folder, PACKAGE_ROOT, repo, start } from './support/repo'
import { FIXES, onGitHub } from './support/watch'

test('a tool can load, route, compile and build', async () => {
  const project = repo({ 'squad.config.ts': config(`{ extends: ['squadkit/presets/library'] }`) })
  const { squad } = await load({ cwd: project.root })
  expect(route(squad, { title: 'Update the README' }).agents).toEqual(['docs'])
  expect(await build({ cwd: project.root, check: true })).toMatchObject({ ok: false, written: false })
  expect(await build({ cwd: project.root })).toMatchObject({ ok: true, written: true })
  expect(project.read('.squad/team.md')).toBe(compile(squad).find(({ path }) => path === '.squad/team.md').content)

  project.write('squad.config.ts', config('{}'))
  await expect(load({ cwd: project.root })).rejects.toBeInstanceOf(ConfigError)
})

test('a second call in one process sees an edit to any module', async () => {
  const project = repo({ 'squad.config.mjs': `export { default } from './team.mjs'` })
  const cwd = project.root
  for (const role of ['First', 'Second']) {
    project.write('team.mjs', `export default { agents: { dev: { role: '${role}' } } }`)
    const [{ squad }, { text }] = await Promise.all([
      load({ cwd }),
      api.context({ cwd, agent: 'dev', task: 'x' }),
      build({ cwd }),
    ])
    expect([squad.agents[0].role, text, project.read('.squad/team.md')]).toEqual([
      role,
      expect.stringContaining(role),
      expect.stringContaining(role),
    ])
  }
})

test('resolve makes a team in memory, and checks its examples', async () => {
  const home = folder({ 'dev.md': 'Small diffs.' })
  const preset = { extends: ['squadkit/presets/library'], agents: { core: { charter: './dev.md' } } }
  const squads = await Promise.all([
    resolve({ config: preset, cwd: home.root }),
    resolve(() => ({ ...preset, root: home.root })),
  ])
  expect(squads.map(({ agents }) => agents.find(({ id }) => id === 'core').charter)).toEqual([
    'Small diffs.',
    'Small diffs.',
  ])
  const wrong = { ...preset, root: home.root, routing: { examples: { 'Update the README': 'core' } } }
  await expect(resolve(wrong)).rejects.toThrow('goes to docs, not core')
  expect(home.list('.')).toEqual(['dev.md'])
})

test('each function resolves to what --json prints', async () => {
  const hub = await onGitHub(FIXES, { ceremonies: { sync: { participants: ['dev'] } } })
  const { project } = hub
  const cwd = project.root
  for (const [name, value] of Object.entries(project.env)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
  for (const title of ['One', 'Two']) await hub.file(title)

  expect(await api.decide({ cwd, title: 'Use cents', by: 'dev', rule: true })).toMatchObject({
    ok: true,
    member: 'dev',
  })
  expect(await api.recall({ cwd, query: 'cents', limit: 1 })).toStrictEqual(
    await project.json('recall', 'cents', '--limit', '1'),
  )
  expect(await api.context({ cwd, agent: 'dev', task: 'x' })).toStrictEqual(await project.json('context', 'dev', 'x'))
  expect(await api.ceremony({ cwd })).toStrictEqual(await project.json('ceremony'))
  expect(await api.ceremony({ cwd, id: 'sync' })).toMatchObject({ ok: true, held: true })
  expect(await api.run({ cwd, issue: 1, timeout: 5 })).toMatchObject({ ok: true, status: 'delivered' })
  expect(await api.watch({ cwd, plan: true, dryRun: true })).toEqual({ ok: true, issues: [2] })

  const controller = new AbortController()
  const onEvent = ({ type }) => type === 'issue-ended' && controller.abort()
  await api.watch({ cwd, maxConcurrent: 2, signal: controller.signal, onEvent })
  expect(hub.worked()).toEqual([1, 2])
  expect(await api.watch({ cwd, health: true })).toStrictEqual(await project.json('watch', '--health'))
})

test('a wrong call, or one that is cancelled already, starts no agent', async () => {
  const { project, agent } = await repoWithAgent(FIXES)
  const cwd = project.root
  await expect(api.run({ cwd, task: 'x', dryrun: true })).rejects.toMatchObject({ hint: 'Did you mean "dryRun"?' })
  await expect(api.run({ cwd, task: 'x', issue: 1 })).rejects.toThrow('not both')
  await expect(api.watch({ cwd, dispatchMode: 'all' })).rejects.toBeInstanceOf(api.SquadError)
  await expect(api.recall({ cwd })).rejects.toThrow('recall(): query is missing.')
  expect(await api.run({ cwd, task: 'x', signal: AbortSignal.abort() })).toMatchObject({
    ok: false,
    outcome: 'cancelled',
  })
  expect(agent.calls()).toEqual([])
})

test('a listener that fails cancels the work, and the call throws its error', async () => {
  const { project } = await repoWithAgent(FIXES)
  const fail = ({ type }) => {
    if (type === 'call-started') throw new Error('boom')
  }
  for (const onEvent of [fail, async event => fail(event)]) {
    await expect(api.run({ cwd: project.root, task: 'x', onEvent })).rejects.toThrow('boom')
    expect((await project.json('sessions')).sessions).toMatchObject([{ outcome: 'cancelled' }])
  }
})

test('of two calls at once with one task, one does it', async () => {
  const { project, agent } = await repoWithAgent(FIXES)
  const both = await Promise.allSettled([1, 2].map(() => api.run({ cwd: project.root, task: 'x' })))
  expect(both.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected'])
  expect(agent.calls('work')).toHaveLength(1)
})

test('a program that is given on the command line can load a config', () => {
  const project = repo({ 'squad.config.ts': config(`{ team: { name: 'Inline' }, agents: { a: { role: 'A' } } }`) })
  const program = `import { load } from '${join(PACKAGE_ROOT, 'dist/api.mjs')}'; console.log((await load()).squad.team.name)`
  const options = { cwd: project.root, env: project.env, encoding: 'utf8' } as const
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', program], options)).toBe('Inline\n')
})

test("the manual's program shows the events of a run, cancels it, and goes on with it", async () => {
  const [, program] = /```js\n([^]*?)```/.exec(readFileSync(join(PACKAGE_ROOT, 'docs/reference/api.md'), 'utf8'))
  expect(program.trimEnd().split('\n').length).toBeLessThanOrEqual(20)
  const { project, agent } = await repoWithAgent(`write('a', 'a'); if (turn === 1) await hang()`, {
    run: { verify: 'true' },
  })
  const home = folder({ 'task.mjs': program })
  mkdirSync(home.path('node_modules'))
  symlinkSync(PACKAGE_ROOT, home.path('node_modules/squadkit'))
  const begin = () => start(process.execPath, [home.path('task.mjs'), 'Fix it'], { cwd: project.root })

  const first = begin()
  await expect.poll(agent.calls).toHaveLength(1)
  first.child.kill('SIGINT')
  expect(await first.done).toMatchObject({
    code: 1,
    stderr: '',
    stdout: expect.stringMatching(/^Dee has it.*\nDee: work\ncancelled/),
  })
  expect(isRunning(agent.calls()[0].pid)).toBe(false)
  expect(await begin().done).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Dee: work\nverify passed\ndone: squad\//),
  })
})
