import { expect, test } from 'vitest'
import { titleFor } from '../../../src/runtime/run/titles'
import { AGENTS, repoWithAgent } from '../../support/agent'
import { onFakes } from '../../support/fake-watch'
import { team } from '../../support/team'

const RULES = [
  { pattern: 'typo', agents: ['dev'], tier: 'direct' },
  { paths: ['auth.*'], agents: ['security', 'dev'], tier: 'full' },
  { paths: ['api.*'], agents: ['qa'] },
]

test.each([
  ['README.md', []],
  ['api.ts', ['lead']],
  ['auth.ts', ['lead', 'security']],
])('a typo that is fixed in %s is reviewed by %j', async (path, reviewers) => {
  const world = onFakes(({ write, readOnly }) => (write(path, 'Fixed'), { outcome: readOnly ? 'approved' : 'done' }), {
    agents: { ...AGENTS, security: { role: 'Security' } },
    routing: { rules: RULES },
    run: { reviewer: 'lead' },
  })
  world.forge.file('Fix a typo')
  expect((await world.start().round()).results).toMatchObject([{ status: 'delivered' }])
  expect(world.turns.slice(1).map(({ agent }) => agent.id)).toEqual(reviewers)
})

test("a teammate stands in for a full rule's agent who made the change", async () => {
  const world = onFakes(({ write, readOnly }) => (write('auth.ts', ''), { outcome: readOnly ? 'approved' : 'done' }), {
    routing: { defaultAgent: 'dev', rules: [{ paths: ['auth.*'], agents: ['dev'], tier: 'full' }] },
  })
  world.forge.file('Fix it')
  await world.start().round()
  expect(world.turns.map(({ agent }) => agent.id)).toEqual(['dev', 'lead'])
})

test('each verify command runs if the change touches its paths, or always without any', async () => {
  const verify = ['true', { run: 'test -f web/b.txt', paths: ['web/**'] }, { run: 'exit 1', paths: ['api/**'] }]
  const { project, agent } = await repoWithAgent(`write(turn === 1 ? 'web/a.txt' : 'web/b.txt', '')`, {
    run: { verify },
  })
  expect(project.read('.github/agents/squad.agent.md')).toContain('Changes to `api/**` have to pass `exit 1`.')
  const { stdout, code } = await project.squad('run', 'Do it')
  expect([code, stdout.match(/(?<=Verifying: ).*/g)]).toEqual([
    0,
    ['true', 'test -f web/b.txt', 'true', 'test -f web/b.txt'],
  ])
  expect(agent.calls()[1].brief).toMatch(/`exit 1` if it touches api\/\*\*[^]*fails `test -f web\/b\.txt`/)
})

test('a run starts from --base, and says when that fails verify by itself', async () => {
  const { project } = await repoWithAgent(`write('a.txt', '')`, { run: { verify: 'test ! -f broken' } })
  project.git('checkout', '--quiet', '-b', 'develop')
  project.write('broken', '')
  project.commit()
  project.git('checkout', '--quiet', 'main')
  const { reason } = await project.json('run', 'Do it', '--base', 'develop')
  expect(reason).toContain(`It also fails on the base, ${project.git('rev-parse', '--short=7', 'develop')}`)
  expect(project.git('worktree', 'list')).not.toContain('scratch')
  expect((await project.squad('run', 'Do it', '--base', 'nope')).output).toContain('There is no branch nope')
  expect((await project.squad('run', 'Do it', '--base', 'a..b')).code).toBe(2)
})

test.each([
  ['Add a fix-it button', ['a.ts'], 'feat: add a fix-it button'],
  ['Fix the login', ['a.ts'], 'fix: the login'],
  ['API calls crash.', ['a.ts'], 'fix: API calls crash'],
  ['Explain paging', ['README.md', 'docs/a.png'], 'docs: explain paging'],
  ['Cover paging', ['src/a.test.ts'], 'test: cover paging'],
  ['Fix(ui)!: drop the menu', ['a.ts'], 'fix(ui)!: drop the menu'],
  ['Test it', ['a.test.ts'], 'test: test it'],
  ['Bump vite', ['package.json'], 'chore: bump vite'],
  ['x'.repeat(100), ['a.ts'], `feat: ${'x'.repeat(65)}…`],
])('in the conventional style, %j is titled by its words and files', (title, files, expected) => {
  expect(titleFor(team({ agents: AGENTS, run: { commitStyle: 'conventional' } }), { title }, files)).toBe(expected)
})
