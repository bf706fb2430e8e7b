import { expect, test } from 'vitest'
import { builtRepo } from '../support/repo'

const TEAM = `{
  casting: { allowlistUniverses: ['Alien'] },
  agents: {
    // first
    lead: { role: 'Lead' },
    api: { role: 'Backend' },
    ui: { role: 'Frontend' },
    // last
  },
}`

/** Both branches add a tester, so both cast Lambert. Only theirs has Kane, who would not be cast for that role now. */
async function divergedRepo() {
  const project = await builtRepo(TEAM)
  const change = async (...edits: [string, string][]) => {
    for (const [from, to] of edits) {
      project.edit('squad.config.ts', from, to)
      await project.squad('build')
    }
    project.commit()
  }
  project.git('switch', '--create', 'theirs')
  await change(['// last', `writer: { role: 'Writer' }, e2e: { role: 'Tester' },`], [`'Writer'`, `'Poet'`])
  project.git('switch', 'main')
  await change(['// first', `qa: { role: 'Tester' },`])
  return project
}

async function expectOneBuildMends(project) {
  const { code, output } = await project.squad('build')
  expect(code, output).toBe(0)
  expect((await project.squad('build', '--check')).code).toBe(0)
  const { agents } = await project.json('cast')
  expect(agents).toMatchObject({ lead: { name: 'Ripley' }, writer: { name: 'Kane' } })
  expect([agents.qa.name, agents.e2e.name].sort()).toEqual(['Bishop', 'Lambert'])
}

test.each(['merge', 'rebase', 'merge --squash', '-c merge.conflictStyle=diff3 merge'])(
  'conflicts from git %s',
  async command => {
    const project = await divergedRepo()
    expect(() => project.git(...command.split(' '), 'theirs')).toThrow(/git/)
    expect(project.read('.squad/manifest.json')).toContain('<<<<<<<')
    await expectOneBuildMends(project)
    expect(JSON.stringify(project.snapshot('.squad/backup'))).toContain('<<<<<<<')
  },
)

test('a merge that was committed after picking our side of each conflict', async () => {
  const project = await divergedRepo()
  expect(() => project.git('merge', 'theirs')).toThrow(/git/)
  project.git('checkout', '--ours', '--', ...project.git('diff', '--name-only', '--diff-filter=U').split('\n'))
  project.commit()
  await expectOneBuildMends(project)
})

test('an edit to a file that the merge did not touch is still refused', async () => {
  const project = await divergedRepo()
  expect(() => project.git('merge', 'theirs')).toThrow(/git/)
  project.edit('.squad/agents/lead/charter.md', 'Lead', 'Boss')
  expect(await project.squad('build')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('lead/charter.md was edited'),
  })
})

test.each([false, true])('an edit after the merge is refused (merge committed: %s)', async committed => {
  const project = await divergedRepo()
  expect(() => project.git('merge', 'theirs')).toThrow(/git/)
  if (committed) project.commit()
  project.edit('.github/agents/qa.agent.md', 'Tester', 'Edited')
  expect(await project.squad('build')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('qa.agent.md was edited'),
  })
})
