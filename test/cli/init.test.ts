import { delimiter, dirname } from 'node:path'
import { describe, expect, test } from 'vitest'
import { COPILOT } from '../support/copilot'
import { builtRepo, folder, onTerminal, putOnPath, repo } from '../support/repo'

describe('init', () => {
  test.each([
    [
      'web-app',
      'Stack: JavaScript, React. Run the tests with `pnpm test`.',
      {
        'package.json': '\uFEFF{ "dependencies": { "react": "1" }, "scripts": { "test": "x" } }',
        'pnpm-lock.yaml': '',
      },
    ],
    [
      'library',
      'Stack: TypeScript, React.',
      { 'package.json': '{ "exports": "./a.js", "devDependencies": { "react": "1", "typescript": "5" } }' },
    ],
    ['library', 'Stack: Rust. Run the tests with `cargo test`.', { 'Cargo.toml': '', 'src/lib.rs': '' }],
    ['web-app', 'Stack: Python, Django.', { 'requirements.txt': 'Django==5' }],
    ['minimal', undefined, { 'package.json': '{ broken' }],
  ])('proposes %s for %s', async (preset, projectContext, files) => {
    const project = repo(files)
    expect(await project.json('init', '--yes')).toMatchObject({ ok: true, preset })
    expect((await project.json('inspect')).team.projectContext).toBe(projectContext)
    expect((await project.squad('build', '--check')).code).toBe(0)
  })

  test('with no package.json it adds none, and says how to get autocomplete', async () => {
    const project = repo({ 'docs/a.md': '' })
    expect((await project.squad('init', '--preset', 'library')).stdout).toContain('For autocomplete')
    expect(project.list('.')).toEqual([
      '.git',
      '.gitattributes',
      '.github',
      '.gitignore',
      '.squad',
      'docs',
      'squad.config.ts',
    ])
    expect((await project.json('route', 'Fix docs/a.md')).reason).toContain('docs/**')
  })

  test('the text of package.json stays text', async () => {
    const description = `It's \\ "a" \${tool}\nfor you`
    const project = repo({ 'package.json': JSON.stringify({ name: '@acme/shop', description }) })
    await project.squad('init', '--yes')
    expect((await project.json('inspect')).team).toMatchObject({ name: 'shop', description })
  })

  test('in a package of a monorepo, or in a worktree, the team lands at the top and no repository is made', async () => {
    const project = repo({ 'apps/a/package.json': '{}' })
    project.commit()
    const tree = folder()
    project.git('worktree', 'add', tree.root)
    expect((await project.squad('init', '--yes', '--cwd', 'apps/a')).stdout).toContain('top of the repository')
    await tree.squad('init', '--yes')
    expect(project.list('apps/a')).toEqual(['package.json'])
    expect([project, tree].map(({ exists }) => exists('.github/agents/squad.agent.md'))).toEqual([true, true])
  })

  test('works around a Copilot agent that the repository already has', async () => {
    const project = repo({ '.github/agents/lead.agent.md': 'Mine.' })
    expect((await project.squad('init', '--yes')).code).toBe(0)
    expect([
      project.read('.github/agents/lead.agent.md'),
      project.exists('.github/agents/squad-lead.agent.md'),
    ]).toEqual(['Mine.', true])
  })

  const agentFile = (fields = '') => `---\ndescription: Ours\n${fields}---\nMine.\n`

  test('ours take another name beside any agent that they would hide, and doctor finds no fault', async () => {
    const project = repo({
      '.github/agents/lead.md': agentFile(),
      '.github/agents/squad-lead.md': agentFile(),
      '.github/agents/coder.agent.md': `\uFEFF${agentFile('name: Dev\n').replaceAll('\n', '\r\n')}`,
      '.claude/agents/scribe.md': agentFile(),
    })
    expect((await project.squad('init', '--yes')).stdout).toContain('knows that member as squad-dev')
    expect((await project.json('inspect')).agents).toMatchObject({
      lead: { copilotName: 'squad-lead-2' },
      dev: { copilotName: 'squad-dev' },
      scribe: { copilotName: 'squad-scribe' },
    })
    project.env.PATH = dirname(COPILOT) + delimiter + process.env.PATH
    expect((await project.json('doctor')).ok).toBe(true)
  })

  test("so do a preset's own members", async () => {
    const project = repo({
      'base.ts': `export default { agents: { 'db-1': { role: 'Dev' } } }`,
      '.github/agents/db-1.agent.md': agentFile(),
    })
    await project.squad('init', '--preset', './base.ts')
    expect(project.exists('.github/agents/squad-db-1.agent.md')).toBe(true)
  })

  test('names an agent that is there already, and what it says to do puts that agent on the team', async () => {
    const path = '.github/agents/db-expert.agent.md'
    const project = repo({ [path]: agentFile('tools: [read]\n') })
    const { stdout } = await project.squad('init', '--yes')
    const [, to, entry] = /db-expert\.agent\.md is not on the team.* move it to (\S+) .* under agents: (.*)/.exec(
      stdout,
    )
    project.write(to, project.read(path))
    project.remove(path)
    project.edit('squad.config.ts', 'agents: {', `agents: { ${entry},`)
    expect(await project.json('build')).toMatchObject({ ok: true, warnings: [] })
    expect(project.read(path)).toMatch(/description: "Ours"\ntools:\n {2}- "read"\n[^]*Mine\./)
    expect(project.read('.github/agents/squad.agent.md')).toContain('`db-expert`')
  })

  test.each([
    ['an empty folder', '.git/refs/.keep'],
    ['a stray file', '.git'],
  ])('%s called .git further up makes no repository', async (_, path) => {
    const project = folder({ [path]: '', 'a/b/c/main.py': '' })
    expect((await project.squad('init', '--yes', '--cwd', 'a/b/c')).stdout).toContain('not a git repository')
    expect([project.exists('a/b/c/squad.config.ts'), project.list('.')]).toEqual([true, ['.git', 'a']])
  })

  test('on a terminal it asks, and writes nothing when cancelled', async () => {
    const project = repo()
    expect((await onTerminal(project.root, ['init'], [['Team name', '\u0003']]).done).code).toBe(1)
    expect(project.snapshot()).toEqual({})
    await onTerminal(
      project.root,
      ['init'],
      [
        ['Team name', 'Crew\r'],
        ['minimal', '\u001B[A\r'],
      ],
    ).done
    expect(await project.json('inspect')).toMatchObject({
      team: { name: 'Crew' },
      layers: ['squad.config.ts', 'squadkit/presets/library'],
    })
  })

  const SHOP = {
    'package.json': '{ "scripts": { "test": "vitest run" } }',
    'package-lock.json': '{}',
    'src/a.js': '',
  }

  test('says what it found and chose, and switches on no reviewer and no person', async () => {
    const project = repo({ ...SHOP, CODEOWNERS: '* @ada' })
    expect((await project.squad('init', '--yes')).stdout).toContain(
      'Found JavaScript. CODEOWNERS suggests ada as humans, in a comment.\n  Runs start with `npm ci`. Work has to pass `npm test`.',
    )
    const { run, humans } = await project.json('inspect')
    expect([run.setup, run.verify, run.reviewer, humans]).toEqual(['npm ci', 'npm test', undefined, {}])
  })

  test('the suggested humans build as they are, whatever their logins', async () => {
    const plain = repo({ 'package.json': '{ "name": "shop" }' })
    await plain.squad('init', '--yes')
    const { name } = (await plain.json('inspect')).agents.lead
    const logins = ['Dev', name, 'all', 'con', '4-a']
    const project = repo({ 'package.json': '{ "name": "shop" }', CODEOWNERS: `it's/ @${logins.join(' @')}` })
    await project.squad('init', '--yes')
    const [comment] = /\/\/ humans: [^]*?\/\/ },/.exec(project.read('squad.config.ts'))
    project.edit('squad.config.ts', comment, comment.replaceAll('// ', ''))
    expect(Object.values((await project.json('inspect')).humans)).toMatchObject(
      logins.map(github => ({ github, role: "Code owner of it's" })),
    )
  })

  test.each([
    ['{}', { setup: 'npm ci', verify: 'npm test' }],
    ["{ verify: 'org-check' }", { setup: 'npm ci', verify: 'org-check' }],
    ["{ setup: 'org-setup', verify: [] }", { setup: 'org-setup', verify: [] }],
  ])("a preset's own run of %s stands", async (run, expected) => {
    const project = repo({ ...SHOP, 'base.ts': `export default { agents: { solo: { role: 'Dev' } }, run: ${run} }` })
    await project.squad('init', '--preset', './base.ts')
    expect((await project.json('inspect')).run).toMatchObject(expected)
    expect(project.read('squad.config.ts')).not.toMatch(/\b(?:lead|dev|core)\b/)
  })

  test('takes a preset by path', async () => {
    const project = repo({ 'base.ts': `export default { agents: { solo: { role: 'Dev' } } }` })
    await project.squad('init', '--preset', './base.ts')
    expect(project.exists('.github/agents/solo.agent.md')).toBe(true)
  })

  test.each([
    [{ 'squad.config.js': '' }, [], 1],
    [{ '.squad/team.md': '# Ours' }, [], 1],
    [{ '.github/agents/squad.agent.md': 'Mine.' }, [], 1],
    [{ 'base.ts': 'export default { agnets: {} }' }, ['--preset', './base.ts'], 1],
    [{}, ['--preset', 'webapp'], 2],
  ])('changes nothing with %j and %j', async (files, flags, code) => {
    const project = repo(files)
    expect((await project.squad('init', '--yes', ...flags)).code).toBe(code)
    expect(project.snapshot()).toEqual(files)
  })
})

describe('doctor', () => {
  const TEAM = `{ agents: { api: { role: 'Backend', model: 'gpt-5.4' } } }`
  const statuses = report =>
    report.checks.filter(({ status }) => status !== 'ok').map(({ name, status }) => `${name} ${status}`)

  async function healthy() {
    const project = await builtRepo(TEAM)
    project.env.PATH = dirname(COPILOT) + delimiter + process.env.PATH
    return project
  }

  test('passes a healthy team, and says what it can do on each client', async () => {
    const project = await healthy()
    const { code, stdout } = await project.squad('doctor')
    expect(code).toBe(0)
    expect(stdout).toMatch(
      /Copilot CLI \d+\.\d+\.\d+ starts[^]*pinned models +yes \(api\)[^]*VS Code[^]*JetBrains[^]*GitHub\.com/,
    )
    expect(stdout).not.toContain('MCP')
  })

  test.each([
    ['config fault', 'squad.config.ts', 'export default {}'],
    ['run fault', 'squad.config.ts', `export default { ...${TEAM}, run: { agentCmd: 'no-such-agent' } }`],
    ['drift fault', '.squad/routing.md', ''],
    ['agents fault', '.github/agents/other.md', '---\nname: api\ndescription: Twin\n---\n'],
    ['agents warning', '.github/agents/README.md', 'Notes'],
    ['git warning', '.git/info/exclude', '.squad/'],
  ])('finds: %s', async (expected, path, content) => {
    const project = await healthy()
    project.git('rm', '-r', '--cached', '--quiet', '.squad')
    project.write(path, content)
    const { code, stdout } = await project.squad('doctor', '--json')
    expect(statuses(JSON.parse(stdout))).toEqual([expected])
    expect(code).toBe(expected.endsWith('fault') ? 1 : 0)
  })

  test.each([
    ['HOME', '.copilot/agents/api.agent.md', ''],
    ['COPILOT_HOME', 'agents/mine.md', 'name: api\n'],
  ])('names a personal agent in %s that Copilot would run in place of a member', async (variable, path, name) => {
    const [project, home] = [await healthy(), folder({ [path]: `---\n${name}description: Mine\n---\n` })]
    Object.assign(project.env, { COPILOT_HOME: undefined }, { [variable]: home.root })
    const { checks } = await project.json('doctor')
    expect(checks.filter(({ status }) => status !== 'ok')).toMatchObject([
      { name: 'agents', message: expect.stringContaining(home.path(path)) },
    ])
  })

  test('finds a guard that Copilot would not run: switched off, or below the top of the repository', async () => {
    const guarded = `export default { ...${TEAM}, hooks: { blockedCommands: ['npm publish'] } }`
    const project = repo({
      'squad.config.ts': guarded,
      'app/squad.config.ts': guarded,
      '.claude/settings.local.json': '{ "disableAllHooks": true }',
    })
    putOnPath(project, 'copilot', '#!/bin/sh\necho 1.0.0')
    expect((await project.squad('doctor')).stdout).toContain('settings.local.json has disableAllHooks')
    expect((await project.squad('doctor', '--cwd', 'app')).stdout).toContain('runs hooks only from the top')
  })

  test('only warns of a memory hook that Copilot would not run', async () => {
    const project = await healthy()
    project.write('.claude/settings.local.json', '{ "disableAllHooks": true }')
    expect(statuses(await project.json('doctor'))).toEqual(['hooks warning'])
  })

  test('finds a Copilot that does not start', async () => {
    const project = await healthy()
    putOnPath(project, 'copilot', '#!/bin/sh\nexit 3')
    expect(statuses(await project.json('doctor'))).toEqual(['copilot fault'])
  })
})
