import { format, getFileInfo } from 'prettier'
import { expect, test } from 'vitest'
import { wordingOf } from '../../src/output/wording'
import { loadTeam } from '../../src/project/team'
import { builtRepo, type Repo } from '../support/repo'

const TEAM = JSON.stringify({
  team: {
    projectContext: 'Stack\n=====\n\n* __one__\n* *two* 2 * 3\n\n***\n\n```js\nfoo(x=>({a:"b"}))\n```\n\na|b\n-|-\n1|2',
  },
  agents: { api: { role: 'Backend', owns: ['src/*'], tools: ['read', 'edit'] } },
  skills: { ship: { description: 'Releasing', content: '1) Tag it.\n1) Push it.' } },
  hooks: { blockedCommands: ['npm publish'] },
  watch: { actions: true },
})
const STYLES = [{}, { singleQuote: true, semi: false, useTabs: true, tabWidth: 4, proseWrap: 'always' }] as const

/** Does what `prettier --write .` does, and says which files it changed. */
async function prettify(project: Repo, style = {}) {
  const changed = []
  for (const path of Object.keys(project.snapshot())) {
    if (!(await getFileInfo(path)).inferredParser) continue
    const text = await format(project.read(path), { ...style, filepath: path })
    if (text !== project.read(path)) changed.push(path)
    project.write(path, text)
  }
  return changed
}

const refused = async (project: Repo) =>
  (await project.json('build')).changes.filter(change => change.refused).map(({ path }) => path)

test.each(STYLES)('after prettier with %j, build and the format check both have nothing to do', async style => {
  const project = await builtRepo(TEAM)
  expect(await prettify(project, style)).toContain('.squad/team.md')
  expect((await project.squad('build', '--check')).code).toBe(0)
  expect(await project.json('build')).toMatchObject({ ok: true, changes: [] })

  project.edit('squad.config.ts', 'Backend', 'Platform')
  project.edit('squad.config.ts', /skills: \{[^]*?(?=hooks:)/, '')
  expect(await project.json('build')).toMatchObject({ ok: true })
  expect([project.read('.squad/team.md').includes('Platform'), project.list('.github/skills')]).toEqual([true, []])
})

test('an edit to a formatted file is still refused, and a change of layout in the config is still built', async () => {
  const project = await builtRepo(TEAM)
  await prettify(project)
  // What a run lays over its worktree has to pass the project's format check too.
  expect(await loadTeam({ cwd: project.root })).toMatchObject({
    team: { files: expect.arrayContaining([expect.objectContaining({ content: project.read('.squad/team.md') })]) },
  })
  project.edit('squad.config.ts', '* *two*', '  * *two*')
  await project.squad('build')
  expect(project.read('.squad/team.md')).toContain('  * *two*')

  project.edit('.github/agents/api.agent.md', '  - "edit"\n', '')
  project.edit('.github/hooks/squad-guard.cjs', 'npm publish', 'npm  publish')
  project.edit('.squad/routing.md', '`src/*`', '`src/**`')
  expect(await refused(project)).toEqual([
    '.github/agents/api.agent.md',
    '.github/hooks/squad-guard.cjs',
    '.squad/routing.md',
  ])
})

test('a charter that was formatted along with what was built from it is built again', async () => {
  const team = JSON.stringify({ agents: { api: { role: 'Backend', charter: './api.md' } } })
  const project = await builtRepo(team, { 'api.md': '```css\na{color:#FFF;opacity:.50}\n```\n' })
  await prettify(project, { singleQuote: true })
  expect(await refused(project)).toEqual([])
})

test.each([
  ['Keep x > 5.', 'Keep x = 5.'],
  ['Never push.', 'Never push.\n<!-- Ask Bo. -->'],
  ['{"a":"b c"}', '{"a":"b  c"}'],
  ['# Generated\na:\n  b: 1\n  c: 2\n', '# Generated\na:\n  b: 1\nc: 2\n'],
  ['# Generated\na: 1\n', '# Generated\na: 1 # Mine\n'],
])('from %j to %j is an edit', (built, edited) => {
  expect(wordingOf(edited)).not.toBe(wordingOf(built))
})
