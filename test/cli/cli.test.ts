import { symlinkSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { readArgs } from '../../src/cli/arguments'
import { COMMANDS } from '../../src/cli/commands'
import { splitWords } from '../../src/text/command-line'
import { clipToWidth } from '../../src/cli/width'
import { wrap } from '../../src/cli/wrap'
import { findProgram } from '../../src/io/programs'
import { builtRepo, config, folder, isWindows, onTerminal, program, repo } from '../support/repo'

const TEAM = `{
  agents: { api: { role: 'Backend', name: 'Kim' }, qa: { role: 'Tester', model: 'gpt-5.4' } },
  routing: { rules: [{ pattern: 'endpoint', agents: ['api', 'qa'] }, { labels: ['flaky'], agents: ['qa'] }], fallback: 'ask' },
  casting: { allowlistUniverses: ['Alien'] },
  skills: { http: { description: 'Status codes', content: 'x', triggers: ['endpoint'] } },
}`

test('--help on any command fits 80 columns and writes nothing, in the project or at home', async () => {
  const project = repo({ 'squad.config.ts': config(TEAM) })
  const home = folder()
  project.env = { HOME: home.root, XDG_CACHE_HOME: undefined }
  for (const name of Object.keys(COMMANDS)) {
    const help = await project.squad(name, '--help')
    expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining(`USAGE squad ${name}`) })
    expect(help.stdout.split('\n').filter(line => line.length > 80)).toEqual([])
  }
  expect(project.list('.')).toEqual(['.git', 'squad.config.ts'])
  expect((await project.spawn('build')).code).toBe(0)
  expect(home.list('.')).toEqual([])
})

test.skipIf(isWindows)('--config through a link builds the same files', async () => {
  const project = repo({ 'squad.config.ts': config(TEAM) })
  const link = folder().path('link')
  symlinkSync(project.root, link)
  await project.squad('build', '--config', `${link}/squad.config.ts`)
  expect(await project.json('build', '--check')).toMatchObject({ ok: true })
})

test('--help lists each command once, under what it is for', async () => {
  const { stdout } = await folder().squad('--help')
  expect([...stdout.matchAll(/^ {2}(\w+)/gm)].map(([, name]) => name)).toEqual(Object.keys(COMMANDS))
  expect(stdout).toMatch(/^Give it work\n {2}run .*\n {2}watch /m)
  expect(stdout.split('\n').filter(line => line.length > 80)).toEqual([])
})

test.each(Object.keys(COMMANDS))('the help of %s has examples, which are right calls', async name => {
  const examples = (await folder().squad(name, '--help')).stdout.split('EXAMPLES')[1].match(/^ {2}squad .*/gm)
  const { args } = (await COMMANDS[name].load()).default
  for (const [, called, ...rest] of examples.map(splitWords)) {
    expect(called).toBe(name)
    expect(() => readArgs(args, rest)).not.toThrow()
  }
})

test.each([
  [['build', '--chek'], 'Did you mean --check?'],
  [['biuld'], 'Did you mean `squad build`?'],
  [['cost'], 'Use `squad sessions`.'],
  [['run', 'Fix it', '--model', 'premum'], 'Did you mean "premium"?'],
  [['build', 'now'], 'Unexpected argument "now"'],
  [['build', '--check=false'], 'takes no value'],
  [['build', '--cwd', '--check'], '--cwd needs a value'],
  [['build', '--check', '--force'], 'cannot be used together'],
  [['route'], 'The task is missing'],
  [['decide', 'Short help', '--why', '-h'], '`--why=-h`'],
  [['decide', 'Short help', '--what', '--help'], '`--what=--help`'],
  [['decide', 'Short help', '--why', '--', '--json'], '--why needs a value'],
  [['build', '--config', '-h'], '--config needs a value'],
  [['recall', '--force'], '`-- "--force"`'],
  [['route', '-hover'], 'Unknown flag -hover'],
  [['run', '--verbose=2 is ignored'], '`-- "--verbose=2 is ignored"`'],
  [['run', '--timeout=5 is ignored'], 'after `--`'],
  [['--nope'], 'No command was given'],
])('squad %j is a wrong call, and writes nothing', async (args, message) => {
  const project = repo({ 'squad.config.ts': config(TEAM) })
  expect(await project.squad(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) })
  expect(project.list('.')).toEqual(['.git', 'squad.config.ts'])
})

test('text that looks like a flag is text, where it can be nothing else', async () => {
  const project = await builtRepo(TEAM)
  const decide = async (...args: string[]) =>
    JSON.parse((await project.squad('decide', '--json', '--by', 'qa', ...args)).stdout).entry
  expect(await decide('-h is short', '--why=-h', '--what', '--json is long')).toMatch(
    /-h is short[^]*--json is long[^]*\*\* -h/,
  )
  expect(await decide('--why', '-1', '--', '--help')).toMatch(/--help[^]*\*\* -1/)
  expect((await project.squad('run', '--force is ignored')).stderr).toContain('No rule matches this task')
  expect((await project.squad('decide', 'A', '--why', 'B', '-h')).stdout).toContain('USAGE')
})

test('tables and messages are laid out by the cells that their text takes', async () => {
  const names = ['山田太郎', 'Zoe\u0308', '👩‍🚀 Kim']
  const agents = names.map((name, index) => `a${index}: { role: 'Dev', name: '${name}' }`)
  const { stdout } = await repo({ 'squad.config.ts': config(`{ agents: { ${agents.join()} } }`) }).spawn('cast')
  expect(stdout.normalize().split('\n').slice(1, 4)).toEqual([
    '  a0  山田太郎  Dev   a name that you gave',
    '  a1  Zoë       Dev   a name that you gave',
    '  a2  👩‍🚀 Kim    Dev   a name that you gave',
  ])
  expect(wrap('山田太郎 山田 Zoë', 10)).toBe('山田太郎\n  山田 Zoë')
  expect(clipToWidth('山田太郎です', 8)).toBe('山田太…')
})

test.skipIf(isWindows)('a terminal gets messages broken between words, and a pipe gets them whole', async () => {
  const project = await builtRepo(TEAM)
  const longLine = 'word '.repeat(30).trim()
  project.write('.squad/team.md', `${longLine}\n`)
  const piped = (await project.squad('build')).stderr
  const shown = (await onTerminal(project.root, ['build'], [], { NO_COLOR: '1' }).done).stdout
  const tooLong = (text: string) => text.split(/\r?\n/).filter(line => line.length > 80 && !/^ {4}/.test(line))
  expect(tooLong(piped)).not.toEqual([])
  expect(tooLong(shown)).toEqual([])
  expect(shown).toContain(longLine)
  expect(shown.trim().split(/\s+/)).toEqual(piped.trim().split(/\s+/))
})

test('a command in a message is never broken', () => {
  expect(wrap('Run `squad build --force` now', 12)).toBe('Run\n  `squad build --force`\n  now')
})

test('with --json, stdout holds one value even when the config prints, fails or leaves a timer', async () => {
  const project = repo({ 'squad.config.ts': `console.log('noise'); setInterval(() => {}, 1000)\n${config(TEAM)}` })
  const json = async (name: string) => JSON.parse((await project.spawn(name, '--json')).stdout)
  expect((await json('build')).ok).toBe(true)
  project.edit('squad.config.ts', `'api', 'qa'`, `'apii'`)
  expect(await json('cast')).toMatchObject({ ok: false, error: { problems: [{ line: 5 }] } })
})

describe('finding the project', () => {
  test('from a subfolder, a worktree, --cwd and --config', async () => {
    const project = await builtRepo(TEAM, {
      'src/deep/a.txt': '',
      'teams/other.ts': config(`{ agents: { solo: { role: 'Dev' } } }`),
    })
    const tree = folder()
    project.git('worktree', 'add', tree.root)
    tree.edit('squad.config.ts', 'Kim', 'Lee')

    expect((await folder({}, project.path('src/deep')).squad('build', '--check')).code).toBe(0)
    expect((await tree.json('cast')).agents.api.name).toBe('Lee')
    expect((await folder().json('--cwd', project.root, 'cast')).agents.api.name).toBe('Kim')
    await project.squad('build', '--config', 'teams/other.ts')
    expect(project.exists('.github/agents/solo.agent.md')).toBe(true)
  })

  test('never above the checkout', async () => {
    const inner = folder({ 'a.txt': '' }, repo({ 'squad.config.ts': config(TEAM) }).path('vendor'))
    inner.git('init', '--quiet')
    expect(await inner.squad('build')).toMatchObject({ code: 1, stderr: expect.stringContaining('squad init') })
  })
})

test('route gives the agents, the reason, the skills (learned ones too) and the model', async () => {
  const project = repo({ 'squad.config.ts': config(TEAM), '.squad/skills/invoice-rules/SKILL.md': '# Invoices' })
  expect(await project.json('route', 'The invoices endpoint returns 500')).toEqual({
    ok: true,
    sure: true,
    agents: ['api', 'qa'],
    reason: 'the title matches "endpoint"',
    tier: 'standard',
    skills: ['http', 'invoice-rules'],
    model: 'claude-sonnet-5.5',
  })
  expect(await project.json('route', 'endpoint', '--label', 'flaky', '--label', 'other')).toMatchObject({
    agents: ['qa'],
    model: 'gpt-5.4',
  })
  expect(await project.json('route', 'Hello')).toMatchObject({ agents: [], model: null })
  expect((await project.squad('route', 'endpoint')).stdout).toMatch(
    /Owner +Kim \(api\)\nWhy .*\nConsults +Lambert \(qa\)/,
  )
})

test('route follows an address, and fails when the rules take too long', async () => {
  const routing = "{ rules: Array(40).fill({ pattern: /(a+)+$/, agents: ['qa'] }), defaultAgent: 'qa' }"
  const project = repo({
    'squad.config.ts': config(
      `{ agents: { api: { role: 'Dev', name: 'Bo' }, qa: { role: 'QA' } }, routing: ${routing} }`,
    ),
  })
  expect(await project.json('route', 'Bo, fix the login')).toMatchObject({ ok: true, agents: ['api'] })
  const { code, stdout, stderr } = await project.squad('route', `${'a'.repeat(80)}!`, '--json')
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { ok: false, agents: [], tier: 'standard', model: null }])
  expect(stderr).toContain('The task was not routed: matching ran past its time limit')
})

test('cast shows names before the first build, and says why a new allowlist changes none', async () => {
  const project = repo({ 'squad.config.ts': config(TEAM) })
  expect((await project.squad('cast')).stdout).toMatch(/qa +Lambert +Tester +Alien/)
  await project.squad('build')
  project.edit('squad.config.ts', 'Alien', 'Lost')
  expect((await project.squad('cast')).stdout).toMatch(/Lambert[^]*delete \.squad\/casting\/registry\.json/)
  project.remove('.squad/casting/registry.json')
  await project.squad('build')
  expect(project.read('.squad/team.md')).toContain('Locke')
})

test('build --watch follows everything that the config reads, and survives a broken edit', async () => {
  const project = repo({
    'role.mjs': `export { role } from './deep.mjs'`,
    'deep.mjs': `export const role = 'First'`,
    'voice.txt': 'Calm',
    'charter.md': 'Old charter',
    'squad.config.ts': config(
      `{ agents: { a: { role, voice: readFileSync('voice.txt', 'utf8'), charter: './charter.md' } } }`,
      `import { readFileSync } from 'node:fs'\nimport { role } from './role.mjs'\n`,
    ),
  })
  const { seen } = project.start('build', '--watch')
  const charter = () => (project.exists('.squad/agents/a/charter.md') ? project.read('.squad/agents/a/charter.md') : '')
  await expect.poll(charter).toContain('First')

  for (const [path, from, to] of [
    ['deep.mjs', 'First', 'Second'],
    ['voice.txt', 'Calm', 'Loud'],
    ['charter.md', 'Old', 'New'],
  ]) {
    project.edit(path, from, to)
    await expect.poll(charter).toContain(to)
  }
  project.edit('squad.config.ts', './charter.md', './later.md')
  await expect.poll(() => seen.stderr).toContain('there is no file later.md')
  project.write('later.md', 'Created later')
  await expect.poll(charter).toContain('Created later')

  project.edit('squad.config.ts', './role.mjs', './missing')
  await expect.poll(() => seen.stderr).toContain('cannot import "./missing"')
  project.write('missing.ts', `export const role = 'Third'`)
  await expect.poll(charter).toContain('Third')
})

test.each(['process.exit(0)', 'await new Promise(() => {})'])(
  'a config that does %s fails the check',
  async statement => {
    const project = repo({ 'squad.config.ts': `${statement}\n${config(TEAM)}` })
    expect(await project.spawn('build', '--check')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('ended before it was done'),
    })
  },
)

test.skipIf(isWindows)('a git that is too old is named by doctor, and before a run begins', async () => {
  const project = await builtRepo(TEAM)
  const bin = program(
    'git',
    `#!/bin/sh\n[ "$1" = --version ] && echo 'git version 2.30.2' && exit\nexec '${findProgram('git')}' "$@"`,
  )
  project.env.PATH = bin.root
  expect((await project.squad('doctor')).output).toContain('git 2.30.2 is too old')
  expect(await project.squad('run', 'Fix the endpoint')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Install git 2.34'),
  })
})
