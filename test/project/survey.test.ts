import { execSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { starterConfig } from '../../src/project/starter'
import { surveyRepository } from '../../src/project/survey'
import { pathMatcher } from '../../src/text'
import { folder, isWindows, repo, type Repo } from '../support/repo'
import { code, json, REPOSITORIES } from './repositories'

/** What the starter says, without loading its preset. */
function proposed({ root }: Repo) {
  const survey = surveyRepository(root)
  const body = starterConfig(survey).replace(/^[^]*?defineSquad\(|extends: .*/g, '')
  const { agents, run } = new Function(`return (${body}`)()
  const owns = Object.fromEntries(Object.keys(agents).map(id => [id, agents[id].owns]))
  return { preset: survey.preset, owns, run }
}

test.each(REPOSITORIES)('%s', (_, files, preset, owns, run) => {
  expect(proposed(folder(files))).toEqual({ preset, owns, run })
})

test('files saved as UTF-16 with CRLF read the same', () => {
  for (const [name, files, preset, owns, run] of REPOSITORIES) {
    const saved = Object.entries(files).map(([path, text]) => [
      path,
      Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
    ])
    expect(proposed(folder(Object.fromEntries(saved))), name).toEqual({ preset, owns, run })
  }
})

test.each([
  [
    { test: 'vitest', lint: 'eslint .', typecheck: 'tsc', build: 'tsc' },
    'npm run lint && npm run typecheck && npm test',
  ],
  [{ test: 'npm run lint && mocha', lint: 'eslint .' }, 'npm test'],
  [{ test: 'jest --watchAll', 'test:ci': 'jest --watchAll=false' }, 'npm run test:ci'],
  [{ test: 'npm test -w a', lint: 'eslint --fix .', 'lint:check': 'eslint .' }, 'npm run lint:check && npm test'],
  [{ test: 'ava', lint: 'run-s lint:*', 'lint:a': 'prettier -w .' }, 'npm test'],
  [{ test: 'ava', pretest: 'npm run tidy', tidy: 'biome check --write' }, undefined],
  [{ test: 'vitest watch' }, undefined],
  [{ test: 'ng test' }, undefined],
  [{ test: 'playwright test' }, undefined],
  [{ test: 'echo "Error: no test specified" && exit 1' }, undefined],
])('of the scripts %j it verifies with %s', (scripts, verify) => {
  expect(proposed(folder({ 'package.json': json({ scripts }) })).run.verify).toBe(verify)
})

test.each([
  ['package.json', json({ workspaces: ['a'], scripts: { lint: 'turbo run lint', test: 'x' } }), 'npm test'],
  ['Taskfile.yml', 'tasks: { test: x, lint: { cmds: [{ task: fmt }] }, fmt: [cargo fmt] }', 'task test'],
  ['Makefile', 'lint:\n\t$(MAKE) \\\n\t\tfmt\nfmt:\n\n\tblack .\ntest:\n\tx\n', 'make test'],
])('a lint in %s that calls what rewrites files is left out', (file, text, verify) => {
  const member = file === 'package.json' && { 'a/package.json': json({ scripts: { lint: 'eslint --fix' } }) }
  expect(proposed(folder({ [file]: text, ...member })).run.verify).toBe(verify)
})

test('what git ignores is no evidence, since a worktree lacks it', () => {
  const project = repo({
    '.gitignore': 'package-lock.json\nscratch\n',
    'package.json': json({ dependencies: { a: '1' } }),
    'package-lock.json': '',
    'scratch/go.mod': '',
  })
  expect(proposed(project).run).toEqual({ setup: 'npm install --no-package-lock' })
})

test.skipIf(isWindows).each(['my app', `it's "$(x)"`, '[id]', '(a|b)', '{a,b}', '!a', 'a*', '-a', '+(é)'])(
  'a folder called %s',
  name => {
    const project = folder({ [`${name}/go.mod`]: '', [`${name}/main.go`]: '', 'a/notes.md': '' })
    const { owns, run } = proposed(project)
    expect([`${name}/main.go`, 'a/notes.md', 'i/a'].map(pathMatcher(owns.dev))).toEqual([true, false, false])
    const listed = execSync(run.verify.replace('go test ./...', 'ls'), { cwd: project.root, encoding: 'utf8' })
    expect(listed).toBe('go.mod\nmain.go\n')
  },
)

test('many packages give a short config, which says what it leaves out', () => {
  const files = Array.from({ length: 40 }, (_, n) => ({
    [`services/s${n}/go.mod`]: '',
    ...code(`services/s${n}`, 'go'),
  }))
  const project = folder(Object.assign({}, ...files))
  expect(proposed(project)).toMatchObject({ owns: { core: ['services/**'] }, run: { verify: { length: 8 } } })
  expect(starterConfig(surveyRepository(project.root))).toContain('Not listed: 32 more packages.')
})

test('CODEOWNERS gives the people who own the most, and no team, bot or address', () => {
  const project = folder({
    '.github/CODEOWNERS': [
      '# @commented',
      '/api/ @talbot @acme/api a@example.com @dependabot[bot] @release-bot # @noted',
      '/my\\ docs/** @Talbot',
      '*.css @c @d @e @f',
      '* @ada',
    ].join('\n'),
    CODEOWNERS: '* @hidden',
  })
  expect(surveyRepository(project.root).codeOwners).toEqual([
    { login: 'ada', role: 'Code owner of the whole repository' },
    { login: 'talbot', role: 'Code owner of api, my docs' },
    ...[...'cde'].map(login => ({ login, role: 'Code owner of *.css' })),
  ])
})

test.each([
  [{ test: 'ava' }, 'npm run --workspaces --if-present lint && npm run --workspaces --if-present test'],
  [
    { test: 'echo "Error: no test specified" && exit 1', lint: 'eslint --fix' },
    '(cd p/a && npm run lint) && (cd p/a && npm test)',
  ],
])("with no scripts at the top, the members' own are used: %j", (scripts, verify) => {
  const project = folder({
    'package.json': json({ workspaces: ['p/*'] }),
    'p/a/package.json': json({ scripts: { test: 'vitest run', lint: 'eslint .' } }),
    'p/b/package.json': json({ scripts }),
  })
  expect(proposed(project).run.verify).toBe(verify)
})

test.each([
  ['Makefile', 'COMPOSE := docker compose\ntest:\n\t$(COMPOSE) run app go test\n'],
  ['justfile', 'compose := "docker compose"\ntest:\n  {{ compose }} run app go test\n'],
])('a variable in a %s does not hide what a target needs', (file, text) => {
  expect(proposed(folder({ [file]: text })).run.verify).toBeUndefined()
})

test('init names the manifests that do not parse, and keeps a workspace whole', async () => {
  const project = repo({
    'package.json': json({ private: true }),
    'pnpm-lock.yaml': '',
    'pnpm-workspace.yaml': 'packages:\n\t- apps/*\n',
    'apps/w/package.json': json({ dependencies: { lib: 'workspace:*' } }),
    'apps/x/package.json': '{ "name": "x", }',
    'examples/package.json': '{',
    ...code('apps/w', 'ts'),
  })
  expect(proposed(project).run.setup).toBe('pnpm install --frozen-lockfile')
  expect((await project.json('init')).notes).toEqual([
    expect.stringMatching(/^apps\/x\/package\.json.* pnpm-workspace\.yaml could not be parsed/),
  ])
})
