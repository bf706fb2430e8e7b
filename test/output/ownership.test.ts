import { statSync, symlinkSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { buildProject } from '../../src/project/build'
import { builtRepo, config, folder, KILLED, isWindows, repo } from '../support/repo'

const TEAM = `{
  agents: {
    lead: { role: 'Lead' },
    api: { role: 'Backend' },
  },
  skills: { ship: { description: 'Releasing', content: 'Tag it.' } },
}`

test('property: one config gives the same bytes in any folder, and a second build writes nothing', async () => {
  const agent = fc.record({
    role: fc.constantFrom('Lead', 'QA'),
    charter: fc.string({ unit: 'binary' }).map(text => `x ${text}`),
    status: fc.constantFrom('active', 'retired'),
  })
  await fc.assert(
    fc.asyncProperty(fc.dictionary(fc.constantFrom('a', 'B', 'c-1', '7'), agent, { minKeys: 1 }), async agents => {
      const [one, two] = [repo, folder].map(create => create({ 'squad.config.ts': config(JSON.stringify({ agents })) }))
      one.git('remote', 'add', 'origin', 'git@example.com:acme/one.git')
      for (const { root } of [one, two]) await buildProject({ cwd: root })
      expect(two.snapshot()).toEqual(one.snapshot())
      expect((await buildProject({ cwd: one.root })).changes).toEqual([])
    }),
    { numRuns: 15 },
  )
})

test('a build with nothing to do touches no file', async () => {
  const project = await builtRepo(TEAM)
  const times = () => Object.keys(project.snapshot()).map(path => statSync(project.path(path)).mtimeMs)
  const before = times()
  expect((await project.squad('build')).stdout).toContain('is up to date')
  expect(times()).toEqual(before)
})

test('--check, --dry-run and a build share one plan, and only the build writes', async () => {
  const project = await builtRepo(TEAM)
  project.edit('squad.config.ts', 'Backend', 'Platform')
  const before = project.snapshot()
  const [check, dryRun] = [await project.squad('build', '--check'), await project.squad('build', '--dry-run')]
  const planned = await project.json('build', '--dry-run')

  expect([check.code, dryRun.code]).toEqual([1, 0])
  for (const { stdout } of [check, dryRun]) expect(stdout).toMatch(/^ +-\|.*Backend.*\n +\+\|.*Platform/m)
  expect(project.snapshot()).toEqual(before)
  expect(await project.json('build')).toMatchObject({ ok: true, written: true, changes: planned.changes })
  expect((await project.squad('build', '--check')).code).toBe(0)
})

describe('what people wrote', () => {
  test('a hand-written agent of the same name is refused and untouched', async () => {
    const project = repo({ 'squad.config.ts': config(TEAM), '.github/agents/lead.agent.md': 'Mine.' })
    const before = project.snapshot()
    expect(await project.squad('build')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('lead.agent.md is in the way'),
    })
    expect(project.snapshot()).toEqual(before)
  })

  test('a roster row added by hand is refused with the diff and the key to use, even once committed', async () => {
    const project = await builtRepo(TEAM)
    project.edit('.squad/team.md', '| Scribe', '| Kim | Designer |\n| Scribe')
    project.commit()
    const { code, stderr } = await project.squad('build')
    expect(code).toBe(1)
    expect(stderr).toMatch(/squad\.config\.ts, under agents[^]*-\| Kim \| Designer \|/)
    expect(project.git('status', '--short')).toBe('')
  })

  test('--force twice keeps both backups', async () => {
    const project = await builtRepo(TEAM)
    const backups = []
    for (const edit of ['First edit', 'Second edit']) {
      project.write('.squad/team.md', edit)
      backups.push((await project.json('build', '--force')).backup)
    }
    expect(backups.map(backup => project.read(`${backup}/.squad/team.md`))).toEqual(['First edit', 'Second edit'])
    expect(project.git('status', '--short')).toBe('')
  })

  test('the rest of .gitignore is kept to the byte, and an edit inside the block is refused', async () => {
    const own = Buffer.from('\xEF\xBB\xBFcaf\xE9\r\ndist', 'latin1')
    const project = await builtRepo(TEAM, { '.gitignore': own })
    expect(project.snapshot()['.gitignore']).toMatch(
      new RegExp(`^${own.toString('latin1')}\r\n\r\n# >>> squadkit[^]*\\.squad/log/\r\n`),
    )
    project.write('.gitignore', `${project.read('.gitignore')}after\n`)
    expect((await project.squad('build', '--check')).code).toBe(0)
    project.edit('.gitignore', '.squad/log/', '.squad/log/\r\n.env')
    expect((await project.squad('build')).stderr).toContain('block in .gitignore was edited')
    project.edit('.gitignore', '# <<< squadkit', '')
    expect((await project.squad('build', '--force')).stderr).toContain('only one of the two lines')
  })
})

describe('what goes and what stays', () => {
  test('a removed agent or skill loses its generated files and keeps its history', async () => {
    const project = await builtRepo(TEAM, {
      '.squad/skills/learned/SKILL.md': 'Ours.',
      '.squad/agents/api/history.md': 'Learned.',
    })
    project.write('squad.config.ts', config(`{ agents: { lead: { role: 'Lead' } } }`))
    expect((await project.squad('build', '--check')).code).toBe(1)
    await project.squad('build')
    expect(project.snapshot('.squad/agents/api')).toEqual({ 'history.md': 'Learned.' })
    expect(project.exists('.github/agents/api.agent.md')).toBe(false)
    expect([project.list('.squad/skills'), project.list('.github/skills')]).toEqual([['learned'], []])
  })

  test('a stale file that was edited is not removed', async () => {
    const project = await builtRepo(TEAM)
    project.write('.github/agents/api.agent.md', 'Edited.')
    project.edit('squad.config.ts', /api: .*/, '')
    expect((await project.squad('build')).stderr).toContain('no longer in the config, but it was edited')
    expect(project.read('.github/agents/api.agent.md')).toBe('Edited.')
  })

  test.each([
    ['no', undefined, 'Old.\n'],
    ['a', 'New.\n', 'Old.\n\nNew.\n'],
  ])('renamedFrom carries memory to an id with %s history of its own', async (_, own, expected) => {
    const project = await builtRepo(TEAM, {
      '.squad/agents/api/history.md': 'Old.\n',
      '.squad/agents/api/notes/a.md': 'Note.',
    })
    if (own) project.write('.squad/agents/server/history.md', own)
    project.edit('squad.config.ts', 'api: {', `server: { renamedFrom: 'api',`)
    await project.squad('build')
    expect(project.snapshot('.squad/agents/server')).toMatchObject({ 'history.md': expected, 'notes/a.md': 'Note.' })
    expect(project.exists('.squad/agents/api')).toBe(false)
    expect((await project.squad('build', '--check')).code).toBe(0)
  })

  test.each(['.github/agents/api.agent.md', '.squad/manifest.json', '.squad/casting/registry.json'])(
    '%s, emptied or deleted, fails --check and is mended',
    async path => {
      const project = await builtRepo(TEAM)
      for (const damage of [() => project.write(path, ''), () => project.remove(path)]) {
        damage()
        expect((await project.squad('build', '--check')).code).toBe(1)
        expect((await project.squad('build')).code).toBe(0)
        expect(project.git('status', '--short')).toBe('')
      }
    },
  )

  test.each([
    [1, '.github/hooks/squad.json', 'utf8'],
    [1, '.github/agents/api.agent.md', 'utf16le'],
    [0, '.github/agents/api.agent.md', 'utf8'],
  ] as const)('--check exits with %i for a byte order mark in %s as %s', async (code, path, encoding) => {
    const project = await builtRepo(TEAM.replace('skills:', 'hooks: { maxAskUser: 1 }, skills:'))
    project.write(path, Buffer.from(`\uFEFF${project.read(path)}`, encoding))
    expect((await project.squad('build', '--check')).code).toBe(code)
    expect((await project.squad('build')).code).toBe(0)
    expect(project.git('status', '--short')).toBe(code === 1 ? '' : `M ${path}`)
  })

  test('a checkout with autocrlf passes --check, and builds', async () => {
    const copy = (await builtRepo(TEAM)).clone('--config', 'core.autocrlf=true')
    expect(copy.read('.squad/team.md')).toContain('\r\n')
    expect((await copy.squad('build', '--check')).code).toBe(0)
    copy.edit('squad.config.ts', 'Backend', 'Platform')
    expect((await copy.squad('build')).code).toBe(0)
  })
})

describe('files that cannot be trusted', () => {
  test.each([
    ['.squad/manifest.json', '"version": 1', '"version": 2', 'Upgrade squadkit'],
    ['.squad/casting/registry.json', '"version": 1', '"version": 2', 'Upgrade squadkit'],
    ...[
      '../x',
      'README.md',
      '.squad/decisions.md',
      '.squad/agents/../../x/charter.md',
      '.github/skills/a/../../../x',
    ].map(path => ['.squad/manifest.json', '"files": {', `"files": { "${path}": "0",`, 'which build never writes']),
  ])('%s with %s as %s is refused, even with --force', async (path, from, to, message) => {
    const project = await builtRepo(TEAM)
    project.edit(path, from, to)
    const before = project.snapshot()
    expect(await project.squad('build', '--force')).toMatchObject({ code: 1, stderr: expect.stringContaining(message) })
    expect(project.snapshot()).toEqual(before)
  })

  test('a damaged registry that was never committed does not recast the team', async () => {
    const project = repo({ 'squad.config.ts': config(TEAM), '.squad/casting/registry.json': '{ "agents": {}, }' })
    expect(await project.squad('cast')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('registry.json is not valid JSON'),
    })
  })

  test.skipIf(isWindows)('a link out of the project is not followed', async () => {
    const outside = folder()
    const project = repo({ 'squad.config.ts': config(TEAM) })
    symlinkSync(outside.root, project.path('.github'))
    expect((await project.squad('build')).stderr).toContain('.github is a link that leads out of the project')
    expect([outside.list('.'), project.exists('.squad')]).toEqual([[], false])
  })
})

test.each([1, 4, 9])(
  'a build that is killed at write %i is mended by the next, even if the config changes in between',
  async step => {
    const project = await builtRepo(TEAM)
    const killer = folder({
      'kill.mjs': `
      import fs from 'node:fs'
      import { syncBuiltinESMExports } from 'node:module'
      const rename = fs.renameSync
      let left = ${step}
      fs.renameSync = (...paths) => (--left === 0 ? process.kill(process.pid, 'SIGKILL') : rename(...paths))
      syncBuiltinESMExports()`,
    })
    project.edit('squad.config.ts', 'agents: {', `team: { name: 'Killed' }, agents: { extra: { role: 'Extra' },`)
    project.env.NODE_OPTIONS = `--import=${pathToFileURL(killer.path('kill.mjs'))}`
    expect((await project.spawn('build')).code).toBe(KILLED)
    expect(project.list('.github/agents').filter(name => !name.endsWith('.agent.md'))).toEqual([])

    project.env = {}
    project.write('squad.config.ts', config(TEAM.replace('agents: {', `team: { name: 'Next' }, agents: {`)))
    expect((await project.squad('build')).code).toBe(0)
    expect(project.exists('.github/agents/extra.agent.md')).toBe(false)
    expect((await project.squad('build', '--check')).code).toBe(0)
  },
)
